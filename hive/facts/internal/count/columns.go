package count

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
)

// columns tells what plans, partitions and statistics say of columns' values.
type columns struct {
	*state.State
	// unanalyzed holds the tables that were found to lack column statistics.
	unanalyzed map[string]bool
	// found holds the statistics that have been asked for.
	found map[columnOf]hive.ColumnStatistics
}

type columnOf struct {
	input *hive.Input
	name  string
}

// feedValues counts values in one feed of a job, and keeps the first error in err.
type feedValues struct {
	*formula.Counter
	job   *hive.Job
	known map[hive.Column]formula.Domain
	err   error
}

func (cs *columns) valuesIn(ctx context.Context, job *hive.Job, feed hive.Feed) *feedValues {
	c := &feedValues{job: job, known: map[hive.Column]formula.Domain{}}
	c.Counter = formula.New(feed, func(column hive.Column) formula.Domain {
		if _, asked := c.known[column]; !asked && c.err == nil && column.Name != "" {
			c.known[column], c.err = cs.domainOf(ctx, job.Inputs[column.Scan], column.Name)
		}
		return c.known[column]
	})
	return c
}

// values returns the domain of some expressions' values together.
func (c *feedValues) values(values ...hive.Expr) formula.Domain {
	d := c.Values(values...)
	// Hive itself has worked out a function of partition columns.
	if known := c.job.Values[values[0].Text]; len(values) == 1 && known != nil {
		if n := int64(len(slices.Compact(slices.Sorted(slices.Values(known))))); !d.Known() || n < d.Count.High {
			return formula.Domain{Count: hive.Exactly(n), Evidence: formula.BySource}
		}
	}
	return d
}

// domainOf returns what is known of a column's values in an input.
func (cs *columns) domainOf(ctx context.Context, input *hive.Input, column string) (formula.Domain, error) {
	if at := slices.Index(input.Table.PartitionColumns, column); at >= 0 {
		return cs.partitionDomain(input, at), nil
	}
	// The script's own tables have no location.
	if len(input.Fills) > 0 || len(input.Partitions) == 0 || input.Table.Location == "" {
		return formula.Domain{}, nil
	}
	d, err := cs.fromStatistics(ctx, input, column)
	d.Times = strings.HasPrefix(input.Table.Types[column], "timestamp")
	return d, err
}

// partitionDomain counts the values of a partition column, with those that earlier dynamic inserts add.
func (cs *columns) partitionDomain(input *hive.Input, column int) formula.Domain {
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
	d := formula.Domain{}.Within(listed, formula.BySource)
	d.Count.Low = d.Count.Expected
	for _, fill := range input.Fills {
		earlier := cs.Tables.InsertOf(fill)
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

// mostPartitionsForStatistics is as many as the metastore may add up for a job that reads few of them.
const mostPartitionsForStatistics = 200

// fromStatistics returns what the metastore knows of a stored column's values.
func (cs *columns) fromStatistics(ctx context.Context, input *hive.Input, column string) (formula.Domain, error) {
	table, err := cs.Catalog.Tables.Find(ctx, input.Table.Name)
	if table == nil {
		return formula.Domain{}, err
	}
	count, of, err := cs.distinctCount(ctx, table, input, column)
	if err != nil || count.Expected == 0 {
		return formula.Domain{}, err
	}
	// The counts come from sketches: HyperLogLog since Hive 3, a coarser one before.
	slack := (count.High + 9) / 10
	if cs.Catalog.Version().Major() < 3 {
		slack = count.High
	}
	d := formula.Domain{Evidence: hive.ByStatistics, Rough: count.High > count.Expected}
	d.Count = hive.Range{Low: max(count.Low-slack, 1), Expected: count.Expected, High: count.High + slack}

	described := *input
	described.Table = table
	_, stale := described.Stale()
	// A write through Hive renews the recorded size, so only the metastore's own mark shows it. Of many partitions it gives none.
	if !stale && len(input.Partitions) == 1 {
		_, recorded, err := cs.Catalog.Statistics.Sample(ctx, &described)
		if stale = recorded.OldColumns; err != nil {
			return d, err
		}
	}
	if stale {
		d.Count.Low, d.Count.High, d.Evidence = 1, 2*d.Count.High, hive.ByOldStatistics
		return d, nil
	}
	extent, err := cs.extent(ctx, table, column, of)
	return d.Spanning(extent), err
}

// distinctCount also returns the partitions whose statistics, between them, cover the input. The whole table is one without values.
func (cs *columns) distinctCount(ctx context.Context, table *hive.Table, input *hive.Input, column string) (count hive.Range, of []hive.Partition, err error) {
	partitions := input.PartitionCount()
	// One partition's own figure is all that a job which reads it alone needs.
	if partitions == 1 && !input.Whole {
		if one, err := cs.Catalog.Statistics.DistinctValues(ctx, table, column, input.Partitions[0].Values); one > 0 || err != nil {
			return hive.Exactly(one), input.Partitions, err
		}
	}
	var all int64
	// For the whole table's figure, the metastore reads the statistics of every partition.
	if table.Recorded.Partitions <= max(mostPartitionsForStatistics, 2*partitions) {
		if all, err = cs.Catalog.Statistics.DistinctValues(ctx, table, column, nil); err != nil {
			return count, nil, err
		}
	}
	count, of = hive.Exactly(all), []hive.Partition{{}}
	if partitions == 0 || input.Whole && all > 0 {
		return count, of, nil
	}
	// The partitions read may share their values, or each have its own.
	one, err := cs.Catalog.Statistics.DistinctValues(ctx, table, column, input.Partitions[partitions-1].Values)
	switch {
	case one > 0 && all == 0:
		return hive.Range{Low: one, Expected: one, High: formula.Times(one, partitions)}, input.Partitions, err
	case one > 0:
		count = hive.Range{Low: min(one, all), Expected: min(formula.Times(one, partitions), all), High: all}
	default:
		count.Low = min(all, 1)
	}
	return count, of, err
}

// mostExtents bounds the statements for one column.
const mostExtents = 16

// extent returns the least and greatest value of a column in some partitions.
func (cs *columns) extent(ctx context.Context, table *hive.Table, column string, partitions []hive.Partition) (all schema.Extent, _ error) {
	if len(partitions) > mostExtents {
		return all, nil
	}
	for _, partition := range partitions {
		one, err := cs.Catalog.Statistics.Extent(ctx, table, column, partition.Values)
		if !one.Known {
			return one, err
		}
		if all.Known {
			one.Least, one.Most, one.HasNull = min(one.Least, all.Least), max(one.Most, all.Most), one.HasNull || all.HasNull
		}
		all = one
	}
	return all, nil
}
