package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// edge leads from one vertex to another.
type edge struct {
	from, to  string
	broadcast bool
	outputs   []*output
}

var edgeSource = regexp.MustCompile(`(\w+ \d+) \(([\w -]+)(?:, \d+)?\)`)

// edgesOf returns a DAG's edges, with each union replaced by its members.
func edgesOf(work *node) []*edge {
	var direct []*edge
	members := map[string][]string{}
	for _, line := range work.child("Edges:").all() {
		to, sources, _ := strings.Cut(line.text, " <- ")
		for _, match := range edgeSource.FindAllStringSubmatch(sources, -1) {
			if match[2] == "CONTAINS" {
				members[match[1]] = append(members[match[1]], to)
				continue
			}
			broadcast := match[2] == "BROADCAST_EDGE" || match[2] == "CUSTOM_EDGE"
			direct = append(direct, &edge{from: match[1], to: to, broadcast: broadcast})
		}
	}
	var edges []*edge
	for _, e := range direct {
		if members[e.from] == nil {
			edges = append(edges, e)
		}
		for _, member := range members[e.from] {
			edges = append(edges, &edge{from: member, to: e.to, broadcast: e.broadcast})
		}
	}
	slices.SortStableFunc(edges, func(a, b *edge) int { return cmp.Compare(vertexNumber(a.to), vertexNumber(b.to)) })
	return edges
}

func vertexNumber(name string) int64 { return count(name[strings.IndexByte(name, ' ')+1:]) }

func (b *builder) tez(work *node) {
	b.jobs++
	vertices, edges := work.child("Vertices:"), edgesOf(work)
	into := func(name string) []*edge {
		return slices.DeleteFunc(slices.Clone(edges), func(e *edge) bool { return e.to != name })
	}
	var names []string
	for _, vertex := range vertices.all() {
		names = append(names, vertex.name())
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(vertexNumber(a), vertexNumber(b)) })
	order := parentsFirst(names, func(name string) (parents []string) {
		for _, e := range into(name) {
			parents = append(parents, e.from)
		}
		return parents
	})
	for _, name := range order {
		if t := b.vertex(name, vertices.child(name), into(name)); t != nil {
			route(b.keepHashTables(t.outputs), name, edges, vertices)
		}
	}
}

func (b *builder) vertex(name string, vertex *node, in []*edge) *task {
	broadcast := func(join *node, position int) (rows []row) {
		if b.onSpark {
			return b.hashTable(join, position)
		}
		for _, e := range in {
			for _, out := range e.outputs {
				from := join.child("input vertices:").after(strconv.Itoa(position) + " ")
				named := from == e.from || strings.HasPrefix(from, "Union ")
				if named && out.operator.attribute("tag") == strconv.Itoa(position) {
					rows = append(rows, out.rows...)
				}
			}
		}
		return rows
	}
	if vertex.child("Map Operator Tree:") != nil {
		return b.mapVertex(name, vertex, broadcast)
	}
	tree := vertex.child("Reduce Operator Tree:")
	if tree == nil {
		return nil
	}
	var inputs []*output
	for _, e := range in {
		if !e.broadcast {
			inputs = append(inputs, e.outputs...)
		}
	}
	return b.reduce(name, b.jobs, tree, inputs, broadcast)
}

// mapVertex adds a map vertex. For a sort-merge join it holds several trees:
// the last makes the tasks, and each task reads its bucket of the others.
func (b *builder) mapVertex(name string, vertex *node, broadcast func(*node, int) []row) *task {
	var sides [][]row
	tree := &node{}
	for _, child := range vertex.all() {
		if child.name() == "Map Operator Tree:" && tree.child(child.name()) != nil {
			side := &task{stage: noStage, broadcast: broadcast}
			b.walkScans(side, tree)
			sides, tree = append(sides, side.ends), &node{}
		}
		tree.children = append(tree.children, child)
	}
	return b.mapStage(name, b.jobs, tree, func(join *node, position int) []row {
		if join.text != "Merge Join Operator" || len(sides) == 0 {
			return broadcast(join, position)
		}
		side := sides[0]
		sides = sides[1:]
		return side
	})
}

// route gives each output of a vertex to an edge. The plan does not say which:
// Hive numbers vertices in the order of the outputs that they read, and tags
// only the outputs that feed a join.
func route(outputs []*output, from string, edges []*edge, vertices *node) {
	leaving := slices.DeleteFunc(slices.Clone(edges), func(e *edge) bool { return e.from != from })
	feedsJoin := func(e *edge) bool {
		return e.broadcast || slices.ContainsFunc(vertices.child(e.to).child("Reduce Operator Tree:").operators(), isShuffleJoin)
	}
	for _, out := range outputs {
		tagged := out.operator.attribute("tag") != "-1"
		misfit := func(e *edge) int {
			if e.broadcast && tagged && !joinsAt(vertices.child(e.to), out.operator.attribute("tag"), from) {
				return len(e.outputs) + 2*len(outputs)
			}
			if feedsJoin(e) != tagged {
				return len(e.outputs) + len(outputs)
			}
			return len(e.outputs)
		}
		if len(leaving) > 0 {
			best := slices.MinFunc(leaving, func(a, b *edge) int { return cmp.Compare(misfit(a), misfit(b)) })
			best.outputs = append(best.outputs, out)
		}
	}
}

// joinsAt reports whether a map join of the vertex takes a broadcast at this position.
func joinsAt(vertex *node, position, from string) (found bool) {
	vertex.visit(func(n *node) {
		if n.name() == "input vertices:" {
			source := n.after(position + " ")
			found = found || source == from || strings.HasPrefix(source, "Union ")
		}
	})
	return found
}

// keepHashTables sets aside what a vertex has hashed for a later job, and returns its other outputs.
func (b *builder) keepHashTables(outputs []*output) (others []*output) {
	for _, out := range outputs {
		if out.operator.text == sparkHashTable {
			b.hashTables = append(b.hashTables, out)
		} else {
			others = append(others, out)
		}
	}
	return others
}

const sparkHashTable = "Spark HashTable Sink Operator"
