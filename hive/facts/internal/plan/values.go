package plan

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// fillValues works out the dynamic columns that follow from source partitions.
func (in *Inputs) fillValues(ctx context.Context, job *hive.Job) error {
	job.Values = map[string][]string{}
	for _, stage := range job.Plan.Stages {
		for _, sink := range stage.Sinks {
			for _, feed := range sink.Feeds {
				for _, value := range feed.Columns {
					if value.Constant() || !job.Plan.OfPartitionColumns(value) || job.Values[value.Text] != nil {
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

// A plan writes a cast as a function that SQL does not have.
var castFunction = regexp.MustCompile(`\bUDFTo(Integer|Long|String|Double|Float|Short|Byte|Boolean)\(`)

var sqlCasts = map[string]string{
	"Integer": "int(", "Long": "bigint(", "String": "string(", "Double": "double(",
	"Float": "float(", "Short": "smallint(", "Byte": "tinyint(", "Boolean": "boolean(",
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
	if column, plain := value.Plain(); plain {
		for i, partition := range input.Partitions {
			values[i] = valueOf(column, partition)
		}
		return values, nil
	}
	form := castFunction.ReplaceAllStringFunc(value.Text, func(call string) string { return sqlCasts[call[len("UDFTo"):len(call)-1]] })
	if in.catalog.IsOffline() || hql.CheckPredicate(placeholder.ReplaceAllString(form, "c")) != nil {
		return nil, nil //nolint:nilerr // Such a form is not sent.
	}
	// The compiler works a value out by calling its functions.
	if allowed, err := in.views.mayCall(ctx, hql.Parse(build.Constants([]string{placeholder.ReplaceAllString(form, "c")})), nil); !allowed {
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
	results, err := in.catalog.Plans.Evaluate(ctx, distinct)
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
