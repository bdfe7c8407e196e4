package explain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// maxBranches bounds the UNION ALL branches that are followed through joins.
const maxBranches = 256

func (b *builder) mapJoin(t *task, operator *node, big []row) []row {
	carrier := int(count(operator.attribute("Position of Big Table")))
	sides := make([][]row, len(operator.child("condition map:").all())+1)
	if carrier >= len(sides) {
		carrier = 0
	}
	for position := range sides {
		if position == carrier {
			sides[position] = big
		} else if t.broadcast != nil {
			sides[position] = t.broadcast(operator, position)
		}
	}
	return b.join(operator, sides, carrier)
}

// join returns the rows of a join, one for each combination of branches.
func (b *builder) join(operator *node, sides [][]row, carrier int) []row {
	combinations := [][]row{nil}
	for _, side := range sides {
		if len(side) == 0 || len(side)*len(combinations) > maxBranches {
			side = []row{{}}
		}
		var longer [][]row
		for _, combination := range combinations {
			for _, branch := range side {
				longer = append(longer, append(slices.Clip(combination), branch))
			}
		}
		combinations = longer
	}
	var rows []row
	for _, inputs := range combinations {
		out, slots := b.joinColumns(operator, inputs, inputs[carrier])
		out.slots, out.bounds = slots, b.boundsOfJoin(operator, inputs)
		out.flow.Shrinks, out.flow.Grows, out.flow.MaxRows = true, true, 0
		for i, input := range inputs {
			if i != carrier {
				out.flow.Scans = append(slices.Clip(out.flow.Scans), input.flow.Scans...)
				out.lineage = joined(out.lineage, input.lineage, b.evaluateList(operator.child("keys:").after(strconv.Itoa(i)+" "), input))
			}
		}
		out.estimate, _ = statistics(operator)
		rows = append(rows, out)
	}
	return rows
}

// joinColumns finds where a join's columns come from, which the plan does not
// print. If the numbering is in doubt, none is trusted.
func (b *builder) joinColumns(operator *node, inputs []row, carrier row) (row, []hive.Expr) {
	names := outputNames(operator)
	n := numbering{inputs: inputs, virtual: b.options.virtualColumns(), tries: mostNumberings}
	for _, name := range names {
		n.outputs = append(n.outputs, slotOf(name))
	}
	slices.Sort(n.outputs)
	for side, input := range inputs {
		n.passed = append(n.passed, passedOn(operator, side, input))
	}
	slots, ok := n.layOut(nil, 0)
	values := make([]hive.Expr, len(names))
	for i, name := range names {
		if at := slotOf(name); ok && at >= 0 && at < len(slots) {
			values[i] = slots[at]
		} else {
			values[i] = b.opaque()
		}
	}
	if slices.ContainsFunc(inputs, func(input row) bool { return len(input.slots) == 0 }) {
		slots = nil
	}
	return carrier.with(names, values), slots
}

// passedOn returns the slots of an input that the join must output: Hive would
// have pruned any other column that the join itself does not look at.
func passedOn(join *node, side int, input row) (slots []int) {
	position := strconv.Itoa(side) + " "
	used := expr.Names(join.child("keys:").after(position))
	filtered := join.child("filter predicates:").after(position) != ""
	if input.bareScans > 0 || filtered || side > 0 && strings.Contains(join.child("condition map:").after(""), "Semi") {
		return nil
	}
	for _, name := range input.names {
		if at := slotOf(name); at >= 0 && !slices.Contains(used, name) {
			slots = append(slots, at)
		}
	}
	return slots
}

// mostNumberings bounds the search for one join's numbering.
const mostNumberings = 10_000

// numbering works out how a join numbers its columns. _colN is the Nth of all
// the inputs' columns laid end to end, counting pruned ones, which leave no
// trace when they come last in their input.
type numbering struct {
	inputs  []row
	passed  [][]int
	outputs []int
	virtual int
	tries   int
}

// layOut appends the slots of the inputs from side on, with the fewest pruned
// columns that put every output on a column and every passed column in the output.
func (n *numbering) layOut(slots []hive.Expr, side int) ([]hive.Expr, bool) {
	next, _ := slices.BinarySearch(n.outputs, len(slots))
	if side == len(n.inputs) {
		return slots, next == len(n.outputs)
	}
	input := n.inputs[side]
	if len(input.slots) == 0 {
		return slots, true // Its width is unknown, and so is all that follows.
	}
	last := len(slots)
	if side > 0 && n.inputs[side-1].bareScans == 0 && next < len(n.outputs) {
		last = n.outputs[next]
	}
	for start := len(slots); start <= last && n.tries > 0; start++ {
		n.tries--
		if !n.fits(side, start) {
			continue
		}
		longer := slices.Concat(slots, make([]hive.Expr, start-len(slots)), input.slots)
		for range input.bareScans * n.virtual {
			longer = append(longer, hive.Expr{Text: "«?»", Opaque: true})
		}
		if all, ok := n.layOut(longer, side+1); ok {
			return all, true
		}
	}
	return nil, false
}

func (n *numbering) fits(side, start int) bool {
	own := n.inputs[side].slots
	onGap := func(output int) bool {
		return output >= start && output < start+len(own) && own[output-start].Text == ""
	}
	dropped := func(slot int) bool { return !slices.Contains(n.outputs, start+slot) }
	return !slices.ContainsFunc(n.outputs, onGap) && !slices.ContainsFunc(n.passed[side], dropped)
}

// bounds are the filters and joins that limit the values of a row's columns.
type bounds struct {
	filters []hive.Expr
	matches []hive.Match
}

// mostBounds keeps a feed small under hundreds of joins.
const mostBounds = 64

func (b bounds) with(other bounds) bounds {
	filters, matches := slices.Concat(b.filters, other.filters), slices.Concat(b.matches, other.matches)
	return bounds{filters[:min(len(filters), mostBounds)], matches[:min(len(matches), mostBounds)]}
}

var joinCondition = regexp.MustCompile(`^(Inner|Left Semi|Left Outer|Right Outer) Join ?(\d+) to (\d+)`)

// boundsOfJoin returns those of a join's inputs, and what its keys add.
func (b *builder) boundsOfJoin(operator *node, inputs []row) (all bounds) {
	var scans []int
	keys := make([][]hive.Expr, len(inputs))
	for i, input := range inputs {
		// Tez feeds both sides of a self-join from one scan, whose columns then cannot be told apart.
		if slices.ContainsFunc(input.flow.Scans, func(scan int) bool { return slices.Contains(scans, scan) }) {
			return bounds{}
		}
		scans, all = append(scans, input.flow.Scans...), all.with(input.bounds)
		keys[i] = b.evaluateList(operator.child("keys:").after(strconv.Itoa(i)+" "), input)
	}
	for _, line := range operator.child("condition map:").all() {
		match := joinCondition.FindStringSubmatch(line.text)
		if match == nil || int(max(count(match[2]), count(match[3]))) >= len(keys) {
			continue
		}
		left, right := keys[count(match[2])], keys[count(match[3])]
		for i := range min(len(left), len(right)) {
			if match[1] != "Left Outer" {
				all = all.with(bounds{matches: []hive.Match{{Key: left[i], Among: right[i]}}})
			}
			if match[1] != "Right Outer" {
				all = all.with(bounds{matches: []hive.Match{{Key: right[i], Among: left[i]}}})
			}
		}
	}
	return all
}
