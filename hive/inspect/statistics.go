package inspect

import (
	"context"

	"github.com/hiveset/hiveset/hive"
)

// mostPartitionsForStatistics is as many as the metastore may add up for a job that reads few of them.
const mostPartitionsForStatistics = 200

// fromStatistics returns a stored column's distinct count from the metastore.
func (r *dryRun) fromStatistics(ctx context.Context, input *hive.Input, column string) (hive.Range, hive.Evidence, error) {
	table, err := r.onServer(ctx, input.Table.Name)
	if table == nil {
		return hive.Range{}, hive.NoEvidence, err
	}
	partitions := input.PartitionCount()
	var all int64
	// For the whole table's figure, the metastore reads the statistics of every partition.
	if table.Recorded.Partitions <= max(mostPartitionsForStatistics, 2*partitions) || r.catalog.FromFirstRelease() {
		if all, err = r.catalog.DistinctValues(ctx, table, column, nil); err != nil {
			return hive.Range{}, hive.NoEvidence, err
		}
	}
	count := hive.Exactly(all)
	if partitions > 0 && (!input.Whole || all == 0) {
		// The partitions read may share their values, or each have its own.
		one, err := r.catalog.DistinctValues(ctx, table, column, input.Partitions[partitions-1].Values)
		if err != nil {
			return hive.Range{}, hive.NoEvidence, err
		}
		switch {
		case one > 0 && all == 0:
			count = hive.Range{Low: one, Expected: one, High: times(one, partitions)}
		case one > 0 && partitions == 1:
			count = hive.Exactly(one)
		case one > 0:
			count = hive.Range{Low: min(one, all), Expected: min(times(one, partitions), all), High: all}
		default:
			count.Low = min(all, 1)
		}
	}
	if count.Expected == 0 {
		return hive.Range{}, hive.NoEvidence, nil
	}
	// The counts come from sketches: HyperLogLog since Hive 3, a coarser one before.
	slack := (count.High + 9) / 10
	if r.version.Major() < 3 {
		slack = count.High
	}
	count.Low, count.High = max(count.Low-slack, 1), count.High+slack

	described := *input
	described.Table = table
	if _, stale := described.Stale(); stale {
		count.Low, count.High = 1, 2*count.High
		return count, hive.ByOldStatistics, nil
	}
	return count, hive.ByStatistics, nil
}
