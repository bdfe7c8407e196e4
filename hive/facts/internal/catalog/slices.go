package catalog

import (
	"context"
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// mostPartitionsPerPlan bounds an EXPLAIN of ours to about a second, for which
// every other user's statement waits to be compiled.
const mostPartitionsPerPlan = 1000

// sliceFilters returns filters that pass at most so many of the named partitions
// each, and all of the table between them. One slice has the empty filter.
func sliceFilters(names []string, most int) []build.Filter {
	if len(names) <= most {
		return []build.Filter{""}
	}
	rows := make([][]string, len(names))
	for i, name := range names {
		rows[i] = valuesInName(name)
	}
	return slicesBy(columnsInName(names[0]), rows, most)
}

// slicesBy cuts the first column into ranges of text. They are open at both
// ends and meet, so that they cover every value under any type and collation.
func slicesBy(columns []string, rows [][]string, most int) (filters []build.Filter) {
	byValue := map[string][][]string{}
	for _, row := range rows {
		byValue[row[0]] = append(byValue[row[0]], row[1:])
	}
	values := slices.Sorted(maps.Keys(byValue))
	for start := 0; start < len(values); {
		end, count := start+1, len(byValue[values[start]])
		for ; end < len(values) && count+len(byValue[values[end]]) <= most; end++ {
			count += len(byValue[values[end]])
		}
		var filter build.Filter
		if start > 0 {
			filter = build.TextFrom(columns[0], values[start])
		}
		if end < len(values) {
			filter = filter.And(build.TextBelow(columns[0], values[end]))
		}
		if slices.Contains(values[start:end], hive.DefaultPartition) {
			filter = filter.OrNull(columns[0])
		}
		if count <= most || len(columns) == 1 {
			filters = append(filters, filter)
		} else {
			for _, inner := range slicesBy(columns[1:], byValue[values[start]], most) {
				filters = append(filters, filter.And(inner))
			}
		}
		start = end
	}
	return filters
}

// TablePlan is Plan for SELECT * from all of a table or view. A table of many
// partitions is explained in slices, and only the scans of its plan are of use.
func (p *Plans) TablePlan(ctx context.Context, scope Scope, name string) (*hive.Plan, error) {
	sql := build.SelectAll(name, "")
	return remember(p.asker, &p.known.Plans, scope.key(sql), "the plan of "+name, func() (*hive.Plan, error) {
		names, err := p.tables.partitionNames(ctx, name)
		if err != nil {
			return nil, err
		}
		filters := sliceFilters(names, p.planLimit)
		if len(filters) == 1 {
			return p.plan(ctx, scope, sql, explain.Options{})
		}
		whole, seen := &hive.Plan{}, map[string]bool{}
		for _, filter := range filters {
			plan, err := p.plan(ctx, scope, build.SelectAll(name, filter), explain.Options{})
			if err != nil {
				return nil, err
			}
			for _, scan := range slices.DeleteFunc(plan.Scans, func(s hive.Scan) bool { return s.Table == nil }) {
				at := slices.IndexFunc(whole.Scans, func(s hive.Scan) bool { return s.Table.Name == scan.Table.Name })
				if at < 0 {
					at, whole.Scans = len(whole.Scans), append(whole.Scans, hive.Scan{Table: scan.Table, ColumnShare: 1})
				}
				for _, partition := range scan.Partitions {
					if !seen[partition.Location] {
						seen[partition.Location], whole.Scans[at].Partitions = true, append(whole.Scans[at].Partitions, partition)
					}
				}
			}
		}
		return whole, nil
	})
}
