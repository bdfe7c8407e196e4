package inspect

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// countPartitions works out how many partitions each insert writes, from the
// best evidence at hand.
func (r *dryRun) countPartitions(ctx context.Context, s *hive.Statement) error {
	for i := range s.Inserts {
		insert := &s.Inserts[i]
		if s.Job != nil && len(s.Job.Plan.Feeds(i)) > 0 {
			if err := r.gatherSizes(ctx, s, i); err != nil {
				return err
			}
		}
		switch {
		case !insert.Dynamic():
			insert.Partitions, insert.Evidence = hive.Exactly(1), hive.ByConstants
		case s.Job != nil && len(s.Job.Plan.Feeds(i)) > 0:
			if err := r.countDynamic(ctx, s, i); err != nil {
				return err
			}
		}
	}
	return nil
}

// gatherSizes finds what tells the size of a write's output: its history, or else statistics.
func (r *dryRun) gatherSizes(ctx context.Context, s *hive.Statement, i int) error {
	if err := r.recall(ctx, s, i); err != nil {
		return err
	}
	if _, agree := s.Inserts[i].History.Bytes(false); agree {
		return nil
	}
	return r.describeRows(ctx, s, i)
}

func (r *dryRun) countDynamic(ctx context.Context, s *hive.Statement, i int) error {
	insert, feeds := &s.Inserts[i], s.Job.Plan.Feeds(i)
	groups := s.Job.Groups(i, len(insert.DynamicColumns))
	settled := !slices.Contains(groups.Fixed, false)
	shrinks := slices.ContainsFunc(feeds, func(f hive.Feed) bool { return f.Shrinks })

	if r.options.Probe && (!settled || shrinks) && r.canProbe(s) {
		return r.probe(ctx, s, i)
	}
	if r.options.Partitions > 0 && !settled {
		insert.Partitions, insert.Evidence = hive.Exactly(r.options.Partitions), hive.ByFlag
		return nil
	}
	count, evidence := hive.Exactly(int64(groups.Count())), hive.ByConstants
	if slices.ContainsFunc(groups.Members, func(m hive.Membership) bool { return m.Scan >= 0 }) {
		evidence = hive.BySource
	}
	if !settled {
		within, found, err := r.withinGroup(ctx, s.Job, feeds, groups.Fixed)
		if err != nil {
			return err
		}
		// The other columns may or may not take all their values in every group.
		count = hive.Range{Low: max(count.Low, within.Low), Expected: times(count.Expected, within.Expected), High: times(count.High, within.High)}
		evidence = found
	}
	// Statistics are of today's rows, so they count where they show more than the past does.
	past, agree := insert.History.Partitions()
	if agree && !settled && (evidence == hive.NoEvidence || evidence.Hint() || count.Low <= past.High || shrinks) {
		insert.Partitions, insert.Evidence = past, hive.ByHistory
		return nil
	}
	if shrinks && !agree {
		count.Low = 0
	}
	if evidence == hive.BySource && slices.ContainsFunc(feeds, func(f hive.Feed) bool { return f.Grows }) {
		count.High++ // An outer join or a rollup may add the partition of NULL.
	}
	if rows := mostRows(feeds); rows > 0 && (evidence == hive.NoEvidence || count.High > rows) {
		count, evidence = hive.Range{Low: min(count.Low, 1), Expected: rows, High: rows}, hive.ByRows
	}
	if evidence == hive.NoEvidence && readsNothing(s.Job, feeds) {
		count, evidence = hive.Exactly(0), hive.ByRows
	}
	if evidence == hive.NoEvidence && insert.Table != nil && insert.Table.Recorded.Partitions > 0 {
		present := insert.Table.Recorded.Partitions
		if past := insert.History; len(past.Runs) > 0 {
			most := slices.MaxFunc(past.Runs, func(a, b hive.PastRun) int { return len(a.Partitions) - len(b.Partitions) })
			present = int64(len(most.Partitions)) * past.Units
		}
		count, evidence = hive.Range{Low: 1, Expected: present, High: 2 * present}, hive.ByTarget
	}
	if evidence != hive.NoEvidence {
		insert.Partitions, insert.Evidence = count, evidence
	}
	return nil
}

// readsNothing reports whether every table behind the feeds is known to be empty.
func readsNothing(job *hive.Job, feeds []hive.Feed) bool {
	for _, feed := range feeds {
		for _, scan := range feed.Scans {
			input := job.Inputs[scan]
			// A scan without a table is one that was pruned away, unless rows are made from it.
			if _, bytes, origin := input.Totals(); bytes > 0 || !origin.Live() || input.Table.Name == "" && feed.Grows {
				return false
			}
		}
		if len(feed.Scans) == 0 {
			return false
		}
	}
	return true
}

// mostPartitions is past anything that Hive can write, and keeps products from overflowing.
const mostPartitions = 1 << 31

func times(a, b int64) int64 {
	return min(min(a, mostPartitions)*min(b, mostPartitions), mostPartitions)
}

// mostRows returns the most rows that the feeds can bring, or 0 for no bound.
func mostRows(feeds []hive.Feed) (rows int64) {
	for _, feed := range feeds {
		if feed.MaxRows == 0 {
			return 0
		}
		rows += feed.MaxRows
	}
	return rows
}

// withinGroup returns how many combinations the columns that are not fixed take.
func (r *dryRun) withinGroup(ctx context.Context, job *hive.Job, feeds []hive.Feed, fixed []bool) (hive.Range, hive.Evidence, error) {
	var all hive.Range
	evidence := hive.BySource
	for _, feed := range feeds {
		branch := hive.Exactly(1)
		for column, value := range feed.Columns {
			if column >= len(fixed) || fixed[column] {
				continue
			}
			values, found, err := r.distinct(ctx, job, feed, value)
			if err != nil || found == hive.NoEvidence {
				return hive.Range{}, hive.NoEvidence, err
			}
			if !evidence.Hint() && found != hive.BySource {
				evidence = found
			}
			branch = hive.Range{Low: max(branch.Low, values.Low), Expected: times(branch.Expected, values.Expected), High: times(branch.High, values.High)}
		}
		// Branches of a union may write the same partitions or different ones.
		high := all.High + branch.High
		all = all.Max(branch)
		all.High = high
	}
	return all, evidence, nil
}

// fewValues is the most values of a column for which a function of it is taken
// to have as many. Of more, such as a timestamp's, it says nothing.
const fewValues = 100

// distinct returns how many values an expression takes.
func (r *dryRun) distinct(ctx context.Context, job *hive.Job, feed hive.Feed, value hive.Expr) (hive.Range, hive.Evidence, error) {
	switch known := job.Values[value.Text]; {
	case value.Constant():
		return hive.Exactly(1), hive.BySource, nil
	case known != nil:
		return hive.Exactly(int64(len(slices.Compact(slices.Sorted(slices.Values(known)))))), hive.BySource, nil
	case value.MostValues > 0:
		// One more for NULL.
		return hive.Range{Low: 1, Expected: value.MostValues, High: value.MostValues + 1}, hive.ByFormula, nil
	case value.Opaque:
		return hive.Range{}, hive.NoEvidence, nil
	}
	count, evidence := hive.Exactly(1), hive.BySource
	for _, column := range value.Columns {
		values, found, err := r.distinctIn(ctx, job.Inputs[column.Scan], column.Name)
		if err != nil || found == hive.NoEvidence {
			return hive.Range{}, hive.NoEvidence, err
		}
		if !evidence.Hint() && found != hive.BySource {
			evidence = found
		}
		count = hive.Range{Low: values.Low, Expected: times(count.Expected, values.Expected), High: times(count.High, values.High)}
	}
	if _, plain := value.Plain(); !plain {
		if count.Expected > fewValues {
			return hive.Range{}, hive.NoEvidence, nil
		}
		count.Low = 1
	}
	if value.Narrowed {
		count.Expected = max(int64(float64(count.Expected)*feed.Rows+0.5), 1)
	}
	return count, evidence, nil
}

// distinctIn returns how many values a column has in an input.
func (r *dryRun) distinctIn(ctx context.Context, input *hive.Input, column string) (hive.Range, hive.Evidence, error) {
	if at := slices.Index(input.Table.PartitionColumns, column); at >= 0 {
		return r.distinctPartitions(input, at)
	}
	if r.catalog == nil || len(input.Fills) > 0 || len(input.Partitions) == 0 || r.tables[input.Table.Name].unknownToServer() {
		return hive.Range{}, hive.NoEvidence, nil
	}
	return r.fromStatistics(ctx, input, column)
}

// distinctPartitions counts the values of a partition column, with those that
// earlier dynamic inserts add.
func (r *dryRun) distinctPartitions(input *hive.Input, column int) (hive.Range, hive.Evidence, error) {
	present, evidence := map[string]bool{}, hive.BySource
	for i, partition := range input.Partitions {
		filled := func(f hive.Fill) bool { return f.Directory == i }
		if column >= len(partition.Values) || partition.Values[column] == "" && !slices.ContainsFunc(input.Fills, filled) {
			return hive.Range{}, hive.NoEvidence, nil // LOAD DATA or ADD PARTITION will bring it.
		}
		present[partition.Values[column]] = true
	}
	delete(present, "")
	count := hive.Exactly(int64(len(present)))
	for _, fill := range input.Fills {
		earlier := r.statements[fill.Statement].Inserts[fill.Insert]
		if !fill.Dynamic || column < len(earlier.Static) {
			continue
		}
		if earlier.Evidence == hive.NoEvidence || earlier.Evidence.Hint() {
			evidence = earlier.Evidence
		}
		high := count.High + earlier.Partitions.High
		count = count.Max(earlier.Partitions)
		count.Low, count.High = 1, high
	}
	return count, evidence, nil
}
