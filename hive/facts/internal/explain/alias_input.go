package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

var digits = regexp.MustCompile(`\d+`)

// aliasInput is what one alias of a map stage reads.
type aliasInput struct {
	alias string
	paths []string
	scan  hive.Scan
	taken bool
}

// aliasInputsOf lists a map stage's aliases in the order of its TableScans. Those of
// one name differ only in the numbered subqueries in front, as in "u-subquery1:t".
func aliasInputsOf(work *node) []*aliasInput {
	describedAt := map[string]*described{}
	for _, path := range work.child("Path -> Partition:").all() {
		if partition := path.child("Partition"); partition != nil {
			describedAt[strings.TrimSuffix(path.text, " ")] = partition.described
		}
	}
	var inputs []*aliasInput
	byAlias := map[string]*aliasInput{}
	for _, line := range work.child("Path -> Alias:").all() {
		at := strings.LastIndex(line.text, " [")
		if at < 0 {
			continue
		}
		path := line.text[:at]
		for _, alias := range strings.Split(strings.TrimSuffix(line.text[at+2:], "]"), ", ") {
			if byAlias[alias] == nil {
				byAlias[alias] = &aliasInput{alias: alias}
				inputs = append(inputs, byAlias[alias])
			}
			byAlias[alias].add(path, describedAt[path])
		}
	}
	padded := func(in *aliasInput) string {
		if in.scan.Table == nil {
			return "" // Scratch files are named in order already.
		}
		return digits.ReplaceAllStringFunc(in.alias, func(n string) string { return fmt.Sprintf("%9s", n) })
	}
	slices.SortStableFunc(inputs, func(a, b *aliasInput) int {
		return strings.Compare(padded(a), padded(b))
	})
	return inputs
}

func (in *aliasInput) add(path string, d *described) {
	in.paths = append(in.paths, path)
	if d == nil {
		return
	}
	if in.scan.OneRow = strings.HasPrefix(d.table.Name, "_dummy_database."); in.scan.OneRow {
		return
	}
	in.scan.Table = d.table
	// Hive reads nothing from a path that it has replaced by a null scan.
	if !strings.HasPrefix(path, "nullscan:") {
		partition := d.partition
		partition.Location = path
		in.scan.Partitions = append(in.scan.Partitions, partition)
	}
}

// mapStage adds the stage that runs a Map Operator Tree.
func (b *builder) mapStage(name string, job int, work *node, broadcast func(*node, int) []row) *task {
	t := &task{stage: b.addStage(hive.Stage{Name: name, Job: job}), broadcast: broadcast}
	b.walkScans(t, work)
	return t
}

func (b *builder) walkScans(t *task, work *node) {
	inputs, scans := aliasInputsOf(work), work.child("Map Operator Tree:").operators()
	for i, operator := range scans {
		if operator.attribute("alias") == "" {
			b.walkUnder(t, operator, b.scratch(t.stage, inputs))
		} else {
			b.walkUnder(t, operator, b.read(t.stage, operator, claim(inputs, scans[i:])))
		}
	}
}

// claim returns the input of the first of the scans that are left. A scan that
// was pruned to nothing has none, and keeps its filter on the partition columns.
func claim(inputs []*aliasInput, scans []*node) *aliasInput {
	alias := scans[0].attribute("alias")
	free := slices.DeleteFunc(slices.Clone(inputs), func(in *aliasInput) bool {
		return in.taken || !strings.EqualFold(in.alias[strings.LastIndexByte(in.alias, ':')+1:], alias)
	})
	namesakes := slices.DeleteFunc(slices.Clone(scans), func(n *node) bool { return n.attribute("alias") != alias })
	if len(free) == 0 {
		return &aliasInput{}
	}
	if table := free[0].scan.Table; table != nil && len(free) < len(namesakes) {
		tested := expr.Names(scans[0].child("Filter Operator").attribute("predicate"))
		if slices.ContainsFunc(tested, table.IsPartitionColumn) {
			return &aliasInput{}
		}
	}
	free[0].taken = true
	return free[0]
}

// read returns the rows of a table scan.
func (b *builder) read(stage int, operator *node, from *aliasInput) []row {
	// Hive keeps a CTE that is used several times in a table of the session's own.
	if table := from.scan.Table; table != nil && strings.Contains(table.Location, "/_tmp_space.db/") {
		var rows []row
		for _, earlier := range b.sinks {
			if earlier.table == table.Name && earlier.stage != stage {
				for _, r := range b.spill(stage, earlier) {
					rows = append(rows, r.with(table.Columns, b.padded(r.values(), len(table.Columns))))
				}
			}
		}
		if rows != nil {
			return rows
		}
	}
	index, start := b.scan(operator, from.scan)
	if start.empty = from.scan.Table == nil && !from.scan.OneRow; from.scan.OneRow {
		start.flow.MaxRows = 1
	}
	if stage != noStage {
		b.plan.Stages[stage].Scans = append(b.plan.Stages[stage].Scans, index)
	}
	return []row{start}
}

// scratch returns the rows of the next input that is an earlier stage's output.
func (b *builder) scratch(stage int, inputs []*aliasInput) []row {
	for _, in := range inputs {
		for _, earlier := range b.sinks {
			if !in.taken && earlier.stage != stage && slices.Contains(in.paths, earlier.directory) {
				in.taken = true
				return b.spill(stage, earlier)
			}
		}
	}
	return nil
}

// spill has a stage read what an earlier one wrote.
func (b *builder) spill(stage int, earlier *sink) []row {
	earlier.spilled = true
	spill := hive.Spill{Stage: earlier.stage}
	rows := slices.Clone(earlier.rows)
	for i, r := range rows {
		spill.Flows = append(spill.Flows, r.carrying(r.values()))
		rows[i].keys = nil
	}
	if stage != noStage {
		b.plan.Stages[stage].Spills = append(b.plan.Stages[stage].Spills, spill)
	}
	return rows
}
