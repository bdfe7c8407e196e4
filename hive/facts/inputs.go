package facts

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// jobOf joins a plan with the files that it reads.
func (r *dryRun) jobOf(ctx context.Context, s *hive.Statement, plan *hive.Plan) (*hive.Job, error) {
	return r.jobOver(ctx, s, plan, r.applyWrites)
}

// jobOver is jobOf with each input, as it is on the server, passed through change.
func (r *dryRun) jobOver(ctx context.Context, s *hive.Statement, plan *hive.Plan, change func(*hive.Input)) (*hive.Job, error) {
	job := &hive.Job{Plan: plan}
	for _, scan := range plan.Scans {
		if scan.Table == nil {
			job.Inputs = append(job.Inputs, &hive.Input{Table: &hive.Table{Format: hive.Text}})
			continue
		}
		// The description has the metastore's totals, which a plan may lack.
		described, err := r.onServer(ctx, scan.Table.Name)
		if err != nil {
			return nil, err
		}
		whole := len(scan.Table.PartitionColumns) == 0
		if described != nil {
			scan.Table = described
			if !whole {
				all := described.Recorded.Partitions
				if all == 0 {
					if all, err = r.catalog.PartitionCount(ctx, described); err != nil && catalog.Rejection(err) == nil {
						return nil, err
					}
				}
				whole = all == int64(len(scan.Partitions))
			}
			// Hive 4 leaves each partition's recorded size out of its plans.
			if whole && !slices.ContainsFunc(scan.Partitions, func(p hive.Partition) bool { return p.Recorded.Bytes > 0 }) {
				if err := r.catalog.AddTotals(ctx, described); err != nil {
					return nil, err
				}
			}
		}
		input, err := r.input(ctx, scan, whole, s.Untuned.ReadsNested())
		if err != nil {
			return nil, err
		}
		change(input)
		if err := r.noteORC(ctx, s, job, input); err != nil {
			return nil, err
		}
		job.Inputs = append(job.Inputs, input)
	}
	return job, r.fillValues(ctx, job)
}

// noteORC adds what decides how Hive cuts ORC files, and how Tez weighs the pieces.
func (r *dryRun) noteORC(ctx context.Context, s *hive.Statement, job *hive.Job, input *hive.Input) error {
	if input.Table.Format != hive.ORC {
		return nil
	}
	job.ORCStrategy = strings.ToUpper(r.setting(ctx, "hive.exec.orc.split.strategy"))
	if s.Untuned.Engine() != conf.Tez || r.catalog == nil {
		return nil
	}
	_, recorded, err := r.sample(ctx, input)
	if recorded.Bytes > 0 {
		input.RawRatio = float64(recorded.RawBytes) / float64(recorded.Bytes)
	}
	return err
}

func (r *dryRun) input(ctx context.Context, scan hive.Scan, whole, nested bool) (*hive.Input, error) {
	directories, err := r.catalog.Directories(ctx, scan, whole)
	for i := range directories {
		if nested {
			directories[i] = directories[i].Flattened()
		}
	}
	return &hive.Input{Table: scan.Table, Partitions: scan.Partitions, Directories: directories, Whole: whole}, err
}

// read returns the inputs of a query on one table or view.
func (r *dryRun) read(ctx context.Context, name, where string) ([]*hive.Input, error) {
	if err := hql.CheckName(name); err != nil {
		return nil, badRequest("table name: %v", err)
	}
	scans, err := r.scans(ctx, name, where)
	if err != nil {
		return nil, err
	}
	var inputs []*hive.Input
	for _, scan := range scans {
		whole := len(scan.Table.PartitionColumns) == 0 || where == "" && scan.Table.Name == name
		input, err := r.input(ctx, scan, whole, r.inForce(r.untuned).ReadsNested())
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

func (r *dryRun) scans(ctx context.Context, name, where string) ([]hive.Scan, error) {
	// A job's plan names every location; that of a plain fetch does not.
	scope := r.scope().With(conf.FetchConversion.Name, "none")
	scope.Database, scope.ScansOnly = "", true
	scope = r.lenient(scope)
	var plan *hive.Plan
	var err error
	if where == "" {
		plan, err = r.catalog.TablePlan(ctx, scope, name)
	} else {
		plan, err = r.catalog.Plan(ctx, scope, build.SelectAll(name, build.UserFilter(where)), name, explain.Options{})
	}
	rejection := catalog.Rejection(err)
	switch {
	case rejection != nil && rejection.TableNotFound():
		return nil, badRequest("table %s does not exist", name)
	case rejection != nil && (!rejection.TooManyPartitions() || where != ""):
		return nil, badRequest("cannot read %s: %s", name, rejection.Message)
	case rejection == nil && err != nil:
		return nil, err
	case err == nil:
		if scans := slices.DeleteFunc(slices.Clone(plan.Scans), func(s hive.Scan) bool { return s.Table == nil }); len(scans) > 0 {
			return scans, nil
		}
	}
	table, err := r.catalog.Table(ctx, name)
	if err != nil {
		return nil, err
	}
	scan := hive.Scan{Table: table, ColumnShare: 1}
	if rejection != nil || len(table.PartitionColumns) == 0 && !table.View {
		scan.Partitions, err = r.catalog.NamedPartitions(ctx, table)
	}
	return []hive.Scan{scan}, err
}

// fillValues works out the dynamic columns that follow from source partitions.
func (r *dryRun) fillValues(ctx context.Context, job *hive.Job) error {
	job.Values = map[string][]string{}
	for _, stage := range job.Plan.Stages {
		for _, sink := range stage.Sinks {
			for _, feed := range sink.Feeds {
				for _, value := range feed.Columns {
					if value.Constant() || !job.Plan.OfPartitionColumns(value) || job.Values[value.Text] != nil {
						continue
					}
					var err error
					if job.Values[value.Text], err = r.valuesOf(ctx, value, job.Inputs[value.Columns[0].Scan]); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// A plan writes a cast as a function that SQL does not have.
var castFunction = regexp.MustCompile(`\bUDFTo(Integer|Long|String|Double|Float|Short|Byte|Boolean)\(`)

var sqlCasts = map[string]string{
	"Integer": "int(", "Long": "bigint(", "String": "string(", "Double": "double(",
	"Float": "float(", "Short": "smallint(", "Byte": "tinyint(", "Boolean": "boolean(",
}

// valuesOf returns a value for each partition of the input, or nil if unknown.
func (r *dryRun) valuesOf(ctx context.Context, value hive.Expr, input *hive.Input) ([]string, error) {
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
	if column, plain := value.Plain(); plain {
		for i, partition := range input.Partitions {
			values[i] = valueOf(column, partition)
		}
		return values, nil
	}
	form := castFunction.ReplaceAllStringFunc(value.Text, func(call string) string { return sqlCasts[call[len("UDFTo"):len(call)-1]] })
	if r.catalog == nil || hql.CheckPredicate(placeholder.ReplaceAllString(form, "c")) != nil {
		return nil, nil //nolint:nilerr // Such a form is not sent.
	}
	// The compiler works a value out by calling its functions.
	if allowed, err := r.mayCall(ctx, hql.Parse(build.Constants([]string{placeholder.ReplaceAllString(form, "c")})), nil); !allowed {
		return nil, err
	}
	for i, partition := range input.Partitions {
		var pairs []string
		for _, column := range value.Columns {
			pairs = append(pairs, column.Placeholder(), build.PartitionValue(valueOf(column, partition)))
		}
		values[i] = strings.NewReplacer(pairs...).Replace(form)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	results, err := r.catalog.Evaluate(ctx, distinct)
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

var placeholder = regexp.MustCompile(`«[^»]*»`)
