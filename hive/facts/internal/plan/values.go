package plan

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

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
