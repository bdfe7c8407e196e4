package sim

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// manyRowsPerWriter leaves a writer a chance in a million of getting none.
const manyRowsPerWriter = 14

// leastBusy returns how many files of a write to one partition are sure to get rows, or 0 if nothing tells.
func (s *simulation) leastBusy(t *target, w sinkWrite, origin hive.SizeOrigin) float64 {
	if t.Dynamic() || len(t.sinks) != 1 || origin == hive.SizeAssumed {
		return 0
	}
	var rows hive.Rows
	if len(t.Rows) == 1 {
		rows = t.Rows[0]
	}
	count, counted := s.assumed.rowCount(rows)
	writers := w.spread.tasks
	switch {
	case t.buckets > 0:
		if counted && !rows.Filtered && min(count.low, t.bucketKeys(rows)) >= manyRowsPerWriter*t.buckets {
			return t.buckets
		}
	case t.aggregates && s.inReducers(w.sink) && s.shufflesOfRows() == 1:
		// The one shuffle is by the aggregate's keys, so each group is a throw of the dice.
		groups := w.bytes.low / s.assumed.RowBytes.High
		if counted && !rows.Filtered {
			groups = max(groups, count.low)
		}
		if groups >= manyRowsPerWriter*writers.high {
			return writers.low
		}
	case counted && !rows.Grouped && s.followsFiles(w.sink):
		// However the rows that pass are clustered, they fill their share of the mappers.
		return math.Ceil(writers.low * min(count.low/float64(rows.Scanned), 1))
	}
	return 0
}

// bucketKeys returns how many values the column with the most has, of those that pick a bucket.
func (t *target) bucketKeys(rows hive.Rows) (keys float64) {
	for _, name := range t.Table.BucketColumns {
		if at := slices.Index(t.Table.Columns, name); at >= 0 && at < len(rows.Columns) {
			keys = max(keys, float64(rows.Columns[at].Distinct))
		}
	}
	return keys
}

// shufflesOfRows counts the shuffles, but for those of column statistics.
func (s *simulation) shufflesOfRows() (shuffles int) {
	for _, stage := range s.job.Plan.Stages {
		if stage.Shuffle != nil && slices.ContainsFunc(stage.Shuffle.Flows, func(flow hive.Flow) bool { return !flow.Summarized }) {
			shuffles++
		}
	}
	return shuffles
}
