package catalog

import (
	"context"
	"fmt"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// tablesPerPlan shares the fixed cost of a statement between tables, yet keeps
// the partitions that the server holds in memory at once to those of a few.
const tablesPerPlan = 20

// planningScope makes EXPLAIN name every partition, and do little else.
func (a *audit) planningScope(scope Scope) Scope {
	filterCheck := PartitionFilterCheck(a.Version().Major())
	scope.ScansOnly = true
	return scope.With(conf.FetchConversion.Name, "none").With(conf.MapredMode.Name, "nonstrict").With(filterCheck, "false").
		With("hive.cbo.enable", "false").With("hive.stats.fetch.column.stats", "false").With(warehouse.Vectorized.Name, "false")
}

// readInPlans reads tables a few to a plan, and one of many partitions in slices.
func (a *audit) readInPlans(ctx context.Context, d *database, database string, names []string) error {
	var waiting []string
	partitions := 0
	flush := func() error {
		batch := waiting
		if waiting, partitions = nil, 0; len(batch) == 0 {
			return nil
		}
		return a.readTables(ctx, d, batch, []build.Filter{""})
	}
	for i, name := range names {
		a.progress(fmt.Sprintf("reading database %s: %d of %d tables", database, i, len(names)))
		own, err := a.Tables.partitionNames(ctx, name)
		if err == nil && (len(waiting) == tablesPerPlan || partitions+len(own) > a.Plans.planLimit) {
			err = flush()
		}
		if err == nil && len(own) > a.Plans.planLimit {
			err = a.readTables(ctx, d, []string{name}, sliceFilters(own, a.Plans.planLimit))
		} else {
			waiting, partitions = append(waiting, name), partitions+len(own)
		}
		if err != nil {
			return err
		}
	}
	return flush()
}

// readTables learns the definitions and partitions of several tables from one
// plan for each filter. If that fails or is ambiguous, each table gets its own.
func (a *audit) readTables(ctx context.Context, d *database, names []string, filters []build.Filter) error {
	plan := explain.NewTablesReader()
	var err error
	for at := 0; at < len(filters) && err == nil; at++ {
		err = a.session.Query(ctx, build.ExplainExtended(build.ScanEach(names, filters[at])), func(row []string) error {
			plan.Line(row[0])
			return nil
		})
	}
	if failed(err) {
		return err
	}
	refusal := Refused(err)
	for _, name := range names {
		switch table, sized := plan.Table(name); {
		case len(names) > 1 && (refusal != nil || plan.Ambiguous()):
			err = a.readTables(ctx, d, []string{name}, filters)
		case refusal != nil:
			err = a.readUnplanned(ctx, d, name, a.secrets.MaskPieces(refusal.Message))
		case table == nil:
			err = a.readUnplanned(ctx, d, name, "its plan names no partition")
		default:
			// Hive 4 leaves each partition's recorded size out. Without estimates, a scan's size still shows whether there is any.
			table.Analyzed = a.Version().Major() >= 4 && sized
			d.Tables = append(d.Tables, table)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *audit) readUnplanned(ctx context.Context, d *database, name, why string) error {
	described, err := a.Tables.Describe(ctx, name)
	var partitions []hive.Partition
	if err == nil && !described.View {
		partitions, err = a.Tables.NamedPartitions(ctx, described)
	}
	if err != nil || described.View {
		return passOver(&d.Unreadable, name, err)
	}
	if described.Location == "" {
		d.Unreadable = append(d.Unreadable, warehouse.Unreadable{Name: name, Reason: why})
		return nil
	}
	table := &warehouse.Table{Table: *described, Unplanned: why}
	for _, partition := range partitions {
		table.Partitions = append(table.Partitions, warehouse.Partition{Partition: partition})
	}
	d.Tables = append(d.Tables, table)
	return nil
}
