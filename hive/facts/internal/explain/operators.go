package explain

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// noStage is task.stage for work that HiveServer2 does itself.
const noStage = -1

// task collects what the operators of one stage emit.
type task struct {
	stage   int
	outputs []*output
	// ends holds the rows of operators that have none under them.
	ends []row
	// broadcast returns the small side of a map join at the given position.
	broadcast func(join *node, position int) []row
}

// output is a Reduce Output or HashTable Sink operator with the rows reaching it.
type output struct {
	operator *node
	rows     []row
	claimed  bool
}

// walk follows rows, one for each UNION ALL branch, through an operator and
// those under it.
func (b *builder) walk(t *task, operator *node, rows []row) {
	next := operator.operators()
	switch name := operator.text; {
	case name == "File Output Operator":
		if t.stage != noStage {
			b.addSink(t.stage, operator, rows)
		}
		return
	case name == "Reduce Output Operator", name == "HashTable Sink Operator", name == sparkHashTable:
		t.outputs = append(t.outputs, &output{operator: operator, rows: rows})
		return
	case name == "Lateral View Forward":
		// Both of its branches lead to the same operators; the first keeps the columns.
		next = next[:min(len(next), 1)]
	case name != "Lateral View Join Operator" && strings.HasSuffix(name, "Join Operator"):
		rows = b.mapJoin(t, operator, rows)
	default:
		rows = slices.Clone(rows)
		for i := range rows {
			rows[i] = b.pass(operator, rows[i])
		}
	}
	if len(next) == 0 {
		t.ends = append(t.ends, rows...)
	}
	for _, child := range next {
		b.walk(t, child, rows)
	}
}

// walkUnder follows the rows that an operator makes through those under it.
func (b *builder) walkUnder(t *task, operator *node, rows []row) {
	for _, child := range operator.operators() {
		b.walk(t, child, rows)
	}
}

// pass returns what an operator with one input makes of a row.
func (b *builder) pass(operator *node, in row) row {
	out, names := in, outputNames(operator)
	switch operator.text {
	case "Select Operator":
		if values := b.evaluateList(operator.attribute("expressions"), in); len(names) > 0 {
			if len(values) != len(names) {
				values = b.padded(nil, len(names))
			}
			out = in.with(names, values)
		} else if operator.attribute("SELECT * ") == "" {
			out.slots, out.bareScans, out.names = []hive.Expr{{}}, 0, nil // Every column was pruned.
		}
	case "Filter Operator":
		out = in.thinnedBy(operator)
		tests := expr.WithoutNullTests(operator.attribute("predicate"))
		out.dropsNull = out.dropsNull || tests != operator.attribute("predicate")
		for _, test := range b.evaluateList(tests, in) {
			if !test.Constant() {
				out.lineage, out.bounds = filtered(out.lineage, out.flow.Rows/in.flow.Rows), out.bounds.with(bounds{filters: []hive.Expr{test}})
			}
		}
	case "Group By Operator":
		keys := b.evaluateList(operator.attribute("keys"), in)
		out = in.thinnedBy(operator).with(names, b.padded(keys, len(names)))
		out.flow.Grows = out.flow.Grows || operator.attribute("mode") == "hash" && hasGroupingSets(operator)
		out.lineage = grouped(out.lineage, keys, out.flow.Grows && !in.flow.Grows)
		// For a DISTINCT, mappers pass on a row for each value.
		out.thinned = in.thinned || operator.attribute("mode") != "hash" || !strings.Contains(operator.attribute("aggregations"), "(DISTINCT ")
		out.flow.Summarized = out.flow.Summarized || gathersStatistics(operator)
		if len(keys) == 0 && operator.attribute("mode") != "hash" {
			out.flow.MaxRows = 1
		}
	case "Limit":
		out.flow.Shrinks = true
		out.flow.MaxRows = max(count(operator.attribute("Number of rows")), 1)
	case "Lateral View Join Operator":
		out = in.with(names, b.padded(in.values(), len(names)))
		out.flow.Shrinks, out.flow.Grows, out.flow.MaxRows = true, true, 0
		out.lineage = multiplied(out.lineage)
		out.lineage.Exploded = true
	case "Transform Operator", "UDTF Operator", "Demux Operator", "Mux Operator":
		out = in.with(nil, nil)
		out.flow.Shrinks, out.flow.Grows, out.flow.MaxRows = true, true, 0
		out.lineage = multiplied(out.lineage)
		out.lineage.Exploded = out.lineage.Exploded || operator.text == "UDTF Operator"
	}
	if rows, _ := statistics(operator); rows > 0 {
		out.estimate = rows
	}
	return out
}

// hasGroupingSets reports ROLLUP, CUBE or GROUPING SETS, which show as a last key that is the constant 0.
func hasGroupingSets(groupBy *node) bool {
	keys := expr.List(groupBy.attribute("keys"))
	return len(keys) > 1 && slices.Contains([]string{"0", "0L", "'0'"}, keys[len(keys)-1])
}

// scan starts a flow at a TableScan.
func (b *builder) scan(operator *node, scan hive.Scan) (int, row) {
	index := len(b.plan.Scans)
	start := row{flow: hive.Flow{Scans: []int{index}, Rows: 1}, lineage: hive.Lineage{Kept: 1}}
	start.estimate, _ = statistics(operator)
	scan.ColumnShare = 1
	if table := scan.Table; table != nil {
		names := slices.Concat(table.Columns, table.PartitionColumns)
		values := make([]hive.Expr, len(names))
		for i, name := range names {
			values[i] = hive.Column{Scan: index, Name: name}.Expr()
		}
		start = start.with(names, values)
		start.slots, start.bareScans, start.tableWidth = values, 1, len(table.Columns)
		scan.ColumnShare = float64(max(columnsRead(operator, table), 1)) / float64(max(len(table.Columns), 1))
	}
	b.plan.Scans = append(b.plan.Scans, scan)
	return index, start
}

// columnsRead counts the columns of a table that are named under a scan.
func columnsRead(scan *node, table *hive.Table) int {
	named := map[string]bool{}
	scan.visit(func(n *node) {
		if strings.Contains(n.text, expr.TypeMark) {
			for _, token := range expr.Names(n.text) {
				named[token] = true
			}
		}
	})
	read := 0
	for _, column := range table.Columns {
		if named[column] {
			read++
		}
	}
	return read
}

func gathersStatistics(groupBy *node) bool {
	aggregations := groupBy.attribute("aggregations")
	return strings.Contains(aggregations, "compute_stats(") || strings.Contains(aggregations, "compute_bit_vector")
}
