package explain

import (
	"errors"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// Options tell the reader what the plan's text does not.
type Options struct {
	// Major is the server's major version.
	Major int
	// Targets has one entry for each INSERT clause.
	Targets []Target
	// SortBy is true where the statement has SORT BY and no ORDER BY or LIMIT.
	SortBy bool
	// Unpartitioned lists the unpartitioned tables that the statement names. A
	// MapReduce plan gives only the alias of one on the small side of a map join.
	Unpartitioned []*hive.Table
	// Aliases holds the statement's names for those tables, by "database.table".
	Aliases map[string][]string
}

// Target is what an INSERT clause writes.
type Target struct {
	// Table is "database.table", or "" where build.WithoutTargets took the
	// clause's head away.
	Table          string
	DynamicColumns int
}

// virtualColumns counts those that follow a table's own, such as INPUT__FILE__NAME.
func (o Options) virtualColumns() int {
	if o.Major >= 4 {
		return 4
	}
	return 3
}

// ErrNoPlan is returned for text that holds no stages.
var ErrNoPlan = errors.New("the server's answer to EXPLAIN holds no plan")

type builder struct {
	options Options
	plan    hive.Plan
	sinks   []*sink
	jobs    int
	opaques int
	onSpark bool
	// described holds the tables whose paths the plan names.
	described map[string]*hive.Table
	// hashTables are the small sides of MapReduce's and Spark's map joins, not yet joined.
	hashTables []*output
}

// Plan returns the plan that the rows describe.
func (r *Reader) Plan(options Options) (*hive.Plan, error) {
	r.closeFrom(0)
	bodies := r.root.child("STAGE PLANS:")
	if bodies == nil {
		return nil, ErrNoPlan
	}
	b := &builder{options: options, described: r.tables}
	for _, stage := range stagesThatRun(r.root.child("STAGE DEPENDENCIES:"), bodies) {
		body := bodies.child("Stage: " + stage.name)
		b.localWork(body.child("Map Reduce Local Work"))
		if work := body.child("Map Reduce"); work != nil {
			b.mapReduce(stage, work)
		}
		if work := body.child("Tez"); work != nil {
			b.tez(work)
		}
		if work := body.child("Spark"); work != nil {
			// Hive prints it as it does a Tez DAG. The small sides of its map joins are hashed by an earlier job.
			b.onSpark = true
			b.tez(work)
		}
		if fetch := body.child("Fetch Operator"); fetch != nil {
			if scan := fetched(fetch); scan.Table != nil {
				b.scan(fetch, scan)
			}
		}
	}
	b.finishSinks()
	b.plan.StateInMappers = stateInMappers(bodies)
	return &b.plan, nil
}

func (b *builder) addStage(stage hive.Stage) int {
	b.plan.Stages = append(b.plan.Stages, stage)
	return len(b.plan.Stages) - 1
}

// Consistent reports whether every index in a stored plan points to something.
func Consistent(p *hive.Plan) bool {
	for _, scan := range p.Scans {
		for _, partition := range scan.Partitions {
			if scan.Table == nil || len(partition.Values) != len(scan.Table.PartitionColumns) {
				return false
			}
		}
	}
	for i, stage := range p.Stages {
		scans, flows := slices.Clone(stage.Scans), []hive.Flow(nil)
		if stage.Shuffle != nil {
			flows = slices.Clone(stage.Shuffle.Flows)
			if n := len(stage.Shuffle.Routes); n > 0 && n != len(flows) {
				return false
			}
			for _, route := range stage.Shuffle.Routes {
				scans = append(scans, scansOf(route.Keys)...)
			}
		}
		for _, spill := range stage.Spills {
			if flows = append(flows, spill.Flows...); spill.Stage < 0 || spill.Stage >= i {
				return false
			}
		}
		for _, sink := range stage.Sinks {
			for _, feed := range sink.Feeds {
				flows = append(flows, feed.Flow)
				var values []hive.Expr
				for _, value := range expr.OfFeed(feed) {
					values = append(values, *value)
				}
				if l := feed.Lineage; l != nil {
					values = slices.Concat(values, l.GroupKeys, []hive.Expr{{Columns: l.Lookups}, {Columns: slices.DeleteFunc(slices.Clone(l.Stored), func(c hive.Column) bool { return c == hive.Column{} })}})
					for _, length := range l.Computed {
						for _, part := range length.Parts {
							scans = append(scans, part.Scan)
						}
					}
				}
				scans = append(scans, scansOf(values)...)
			}
		}
		for _, flow := range flows {
			scans = append(scans, flow.Scans...)
		}
		if slices.ContainsFunc(scans, func(scan int) bool { return scan < 0 || scan >= len(p.Scans) }) {
			return false
		}
	}
	return true
}

func scansOf(values []hive.Expr) (scans []int) {
	for _, value := range values {
		for _, column := range value.Columns {
			scans = append(scans, column.Scan)
		}
	}
	return scans
}
