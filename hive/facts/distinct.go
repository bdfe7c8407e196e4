package facts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
)

// counter counts values in one feed of a job, and keeps the first error in err.
type counter struct {
	*formula.Counter
	job   *hive.Job
	known map[hive.Column]formula.Domain
	err   error
}

func (r *dryRun) counter(ctx context.Context, job *hive.Job, feed hive.Feed) *counter {
	c := &counter{job: job, known: map[hive.Column]formula.Domain{}}
	c.Counter = formula.New(feed, func(column hive.Column) formula.Domain {
		if _, asked := c.known[column]; !asked && c.err == nil && column.Name != "" {
			c.known[column], c.err = r.domainOf(ctx, job.Inputs[column.Scan], column.Name)
			// An older snapshot lacks what its release did not ask.
			if _, unrecorded := errors.AsType[*catalog.RequestError](c.err); unrecorded && !r.compiles() {
				c.err = nil
			}
		}
		return c.known[column]
	})
	return c
}

// values returns the domain of some expressions' values together.
func (c *counter) values(values ...hive.Expr) formula.Domain {
	d := c.Values(values...)
	// Hive itself has worked out a function of partition columns.
	if known := c.job.Values[values[0].Text]; len(values) == 1 && known != nil {
		if n := int64(len(slices.Compact(slices.Sorted(slices.Values(known))))); !d.Known() || n < d.Count.High {
			return formula.Domain{Count: hive.Exactly(n), Evidence: hive.BySource}
		}
	}
	return d
}

// domainOf returns what is known of a column's values in an input.
func (r *dryRun) domainOf(ctx context.Context, input *hive.Input, column string) (formula.Domain, error) {
	if at := slices.Index(input.Table.PartitionColumns, column); at >= 0 {
		return r.partitionDomain(input, at), nil
	}
	// The script's own tables have no location.
	if r.catalog == nil || len(input.Fills) > 0 || len(input.Partitions) == 0 || input.Table.Location == "" {
		return formula.Domain{}, nil
	}
	d, err := r.fromStatistics(ctx, input, column)
	d.Times = strings.HasPrefix(input.Table.Types[column], "timestamp")
	return d, err
}

// partitionDomain counts the values of a partition column, with those that earlier dynamic inserts add.
func (r *dryRun) partitionDomain(input *hive.Input, column int) formula.Domain {
	listed := []formula.Value{}
	numeric := strings.HasSuffix(input.Table.Types[input.Table.PartitionColumns[column]], "int")
	for i, partition := range input.Partitions {
		switch filled := func(f hive.Fill) bool { return f.Directory == i }; {
		case column >= len(partition.Values) || partition.Values[column] == "" && !slices.ContainsFunc(input.Fills, filled):
			return formula.Domain{} // LOAD DATA or ADD PARTITION will bring it.
		case partition.Values[column] != "":
			listed = append(listed, formula.OfPartition(partition.Values[column], numeric))
		}
	}
	d := formula.Domain{}.Within(listed, hive.BySource)
	d.Count.Low = d.Count.Expected
	for _, fill := range input.Fills {
		earlier := r.statements[fill.Statement].Inserts[fill.Insert]
		if !fill.Dynamic || column < len(earlier.Static) {
			continue
		}
		if earlier.Evidence == hive.NoEvidence || earlier.Evidence.Hint() {
			d.Evidence = earlier.Evidence
		}
		high := d.Count.High + earlier.Partitions.High
		d.Count, d.Listed = d.Count.Max(earlier.Partitions), nil
		d.Count.Low, d.Count.High = 1, high
	}
	return d
}

// feedDomain returns the domain of a feed's partition values, those that are left out apart.
func (r *dryRun) feedDomain(ctx context.Context, job *hive.Job, feed hive.Feed, leftOut []bool) (formula.Domain, error) {
	var values []hive.Expr
	for column, value := range feed.Columns {
		if column < len(leftOut) && !leftOut[column] {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return formula.One(), nil
	}
	c := r.counter(ctx, job, feed)
	d := c.values(values...)
	if feed.Grows || len(feed.Scans) != 1 || d.Known() && d.Count.High <= fewPartitions {
		return d, c.err
	}
	// A filter on a column that has a value for each row bounds the rows.
	for _, column := range c.Tested() {
		unique, err := r.isUnique(ctx, job.Inputs[column.Scan], column.Name)
		if err != nil {
			return d, err
		}
		if rows := c.values(column.Expr()); unique && rows.Known() && (!d.Known() || rows.Count.High < d.Count.Expected) {
			d = formula.Domain{Count: hive.Range{Low: min(rows.Count.Low, 1), Expected: rows.Count.Expected, High: rows.Count.High}, Evidence: hive.ByRows}
		}
	}
	return d, c.err
}

// fewPartitions is a count that is not worth a question to lower.
const fewPartitions = 2

// feedsDomain is feedDomain for the branches of a union, which may write the same partitions or different ones.
func (r *dryRun) feedsDomain(ctx context.Context, job *hive.Job, feeds []hive.Feed, leftOut []bool) (all formula.Domain, _ error) {
	for _, feed := range feeds {
		if len(feeds) > 1 && feed.MaxRows == 0 && readsNothing(job, []hive.Feed{feed}) {
			continue
		}
		branch, err := r.feedDomain(ctx, job, feed, leftOut)
		if err != nil || !branch.Known() {
			return formula.Domain{}, err
		}
		if all.Known() {
			branch = formula.Either(all, branch)
		}
		all = branch
	}
	return all, nil
}
