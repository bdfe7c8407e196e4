package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Inputs finds the files that tables and plans read, as they will be once the earlier statements have run.
type Inputs struct {
	*state.State
	views *Views
}

// jobOf joins a plan with the files that it reads.
func (in *Inputs) jobOf(ctx context.Context, s *hive.Statement, plan *hive.Plan) (*hive.Job, error) {
	return in.jobOver(ctx, s, plan, in.Tables.ApplyWrites)
}

// jobOver is jobOf with each input, as it is on the server, passed through change.
func (in *Inputs) jobOver(ctx context.Context, s *hive.Statement, plan *hive.Plan, change func(*hive.Input)) (*hive.Job, error) {
	job := &hive.Job{Plan: plan}
	for _, scan := range plan.Scans {
		if scan.Table == nil {
			job.Inputs = append(job.Inputs, &hive.Input{Table: &hive.Table{Format: hive.Text}})
			continue
		}
		// The description has the metastore's totals, which a plan may lack.
		described, err := in.Catalog.Tables.Find(ctx, scan.Table.Name)
		if err != nil {
			return nil, err
		}
		whole := len(scan.Table.PartitionColumns) == 0
		if described != nil {
			scan.Table = described
			if !whole {
				all := described.Recorded.Partitions
				if all == 0 {
					if all, err = in.Catalog.Tables.PartitionCount(ctx, described); err != nil && catalog.Refused(err) == nil {
						return nil, err
					}
				}
				whole = all == int64(len(scan.Partitions))
			}
			// Hive 4 leaves each partition's recorded size out of its plans.
			if whole && !slices.ContainsFunc(scan.Partitions, func(p hive.Partition) bool { return p.Recorded.Bytes > 0 }) {
				if err := in.Catalog.Tables.AddTotals(ctx, described); err != nil {
					return nil, err
				}
			}
		}
		input, err := in.input(ctx, scan, whole, readsNested(s.Untuned))
		if err != nil {
			return nil, err
		}
		change(input)
		if err := in.noteORC(ctx, s, job, input); err != nil {
			return nil, err
		}
		job.Inputs = append(job.Inputs, input)
	}
	return job, in.fillValues(ctx, job)
}

// noteORC adds what decides how Hive cuts ORC files, and how Tez weighs the pieces.
func (in *Inputs) noteORC(ctx context.Context, s *hive.Statement, job *hive.Job, input *hive.Input) error {
	if input.Table.Format != hive.ORC {
		return nil
	}
	job.ORCStrategy = strings.ToUpper(in.Session.Value(ctx, "hive.exec.orc.split.strategy"))
	if s.Untuned.Engine() != conf.Tez {
		return nil
	}
	_, recorded, err := in.Catalog.Statistics.Sample(ctx, input)
	if recorded.Bytes > 0 {
		input.RawRatio = float64(recorded.RawBytes) / float64(recorded.Bytes)
	}
	return err
}

func (in *Inputs) input(ctx context.Context, scan hive.Scan, whole, nested bool) (*hive.Input, error) {
	directories, err := in.Catalog.Files.Directories(ctx, scan, whole)
	for i := range directories {
		if nested {
			directories[i] = directories[i].Flattened()
		}
	}
	return &hive.Input{Table: scan.Table, Partitions: scan.Partitions, Directories: directories, Whole: whole}, err
}

// Read returns the inputs of a query on one table or view.
func (in *Inputs) Read(ctx context.Context, name, where string) ([]*hive.Input, error) {
	if err := hql.CheckName(name); err != nil {
		return nil, catalog.Refuse("table name: %v", err)
	}
	scans, err := in.scans(ctx, name, where)
	if err != nil {
		return nil, err
	}
	var inputs []*hive.Input
	for _, scan := range scans {
		whole := len(scan.Table.PartitionColumns) == 0 || where == "" && scan.Table.Name == name
		input, err := in.input(ctx, scan, whole, readsNested(in.Session.InForce().Untuned))
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

func (in *Inputs) scans(ctx context.Context, name, where string) ([]hive.Scan, error) {
	// A job's plan names every location; that of a plain fetch does not.
	scope := in.Session.Scope().With(conf.FetchConversion.Name, "none")
	scope.Database, scope.ScansOnly = "", true
	scope = in.Session.Lenient(scope)
	var plan *hive.Plan
	var err error
	if where == "" {
		plan, err = in.Catalog.Plans.TablePlan(ctx, scope, name)
	} else {
		plan, err = in.Catalog.Plans.Plan(ctx, scope, build.SelectAll(name, build.UserFilter(where)), name, explain.Options{})
	}
	refusal := catalog.Refused(err)
	switch {
	case refusal.Cites(catalog.NoTable):
		return nil, catalog.Refuse("table %s does not exist", name)
	case refusal != nil && (!refusal.Cites(catalog.TooManyPartitions) || where != ""):
		return nil, catalog.Refuse("cannot read %s: %s", name, refusal.Message)
	case refusal == nil && err != nil:
		return nil, err
	case err == nil:
		if scans := slices.DeleteFunc(slices.Clone(plan.Scans), func(s hive.Scan) bool { return s.Table == nil }); len(scans) > 0 {
			return scans, nil
		}
	}
	table, err := in.Catalog.Tables.Describe(ctx, name)
	if err != nil {
		return nil, err
	}
	scan := hive.Scan{Table: table, ColumnShare: 1}
	if refusal != nil || len(table.PartitionColumns) == 0 && !table.View {
		scan.Partitions, err = in.Catalog.Tables.NamedPartitions(ctx, table)
	}
	return []hive.Scan{scan}, err
}

// readsNested reports whether a job reads the files in subdirectories.
func readsNested(v conf.Values) bool { return v.Engine() == conf.Tez || v.Bool(conf.RecursiveInput) }

// fillValues works out the dynamic columns that follow from source partitions.
func (in *Inputs) fillValues(ctx context.Context, job *hive.Job) error {
	job.Values = map[string][]string{}
	for _, stage := range job.Plan.Stages {
		for _, sink := range stage.Sinks {
			for _, feed := range sink.Feeds {
				for _, value := range feed.Columns {
					if value.Constant() || !expr.OfPartitionColumns(job.Plan, value) || job.Values[value.Text] != nil {
						continue
					}
					var err error
					if job.Values[value.Text], err = in.valuesOf(ctx, value, job.Inputs[value.Columns[0].Scan]); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// valuesOf returns a value for each partition of the input, or nil if unknown.
func (in *Inputs) valuesOf(ctx context.Context, value hive.Expr, input *hive.Input) ([]string, error) {
	valueOf := func(column hive.Column, partition hive.Partition) string {
		if at := slices.Index(input.Table.PartitionColumns, column.Name); at >= 0 && at < len(partition.Values) {
			return partition.Values[at]
		}
		return ""
	}
	for _, column := range value.Columns {
		// Only a partition that the script has yet to make lacks a value.
		if slices.ContainsFunc(input.Partitions, func(p hive.Partition) bool { return valueOf(column, p) == "" }) {
			return nil, nil
		}
	}
	values := make([]string, len(input.Partitions))
	if column, plain := expr.Plain(value); plain {
		for i, partition := range input.Partitions {
			values[i] = valueOf(column, partition)
		}
		return values, nil
	}
	form := expr.SQL(value, func(hive.Column) string { return "c" })
	if in.Catalog.IsOffline() || clause.CheckPredicate(form) != nil {
		return nil, nil //nolint:nilerr // Such a form is not sent.
	}
	// The compiler works a value out by calling its functions.
	if allowed, err := in.views.mayCall(ctx, hql.Parse(build.Constants([]string{form})), nil); !allowed {
		return nil, err
	}
	for i, partition := range input.Partitions {
		values[i] = expr.SQL(value, func(c hive.Column) string { return build.PartitionValue(valueOf(c, partition)) })
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	results, err := in.Catalog.Plans.Evaluate(ctx, distinct)
	if results == nil {
		return nil, err
	}
	for i, expression := range values {
		at, _ := slices.BinarySearch(distinct, expression)
		if values[i] = hive.Unquoted(results[at]); results[at] == "null" || values[i] == "" {
			values[i] = hive.DefaultPartition
		}
	}
	return values, nil
}
