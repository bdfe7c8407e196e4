package count

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
)

// columns tells what plans, partitions and statistics say of columns' values.
type columns struct {
	*state.State
	// unanalyzed holds the tables that were found to lack column statistics.
	unanalyzed map[string]bool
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
