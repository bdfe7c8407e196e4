package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// countPartitions works out how many partitions each insert writes, from the
// best evidence at hand.
func (r *dryRun) countPartitions(ctx context.Context, s *hive.Statement, byComment int64) error {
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
			if err := r.countDynamic(ctx, s, i, byComment); err != nil {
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

// givenCount returns the count that the user gives for an insert. A blanket one is not for an insert whose source settles it.
func (r *dryRun) givenCount(insert *hive.Insert, byComment int64, settled bool) (int64, hive.Evidence) {
	var byProject int64
	if insert.Table != nil {
		_, bare, _ := strings.Cut(insert.Table.Name, ".")
		byProject = cmp.Or(r.options.PartitionsOf[insert.Table.Name], r.options.PartitionsOf[bare])
	}
	switch {
	case byComment > 0:
		return byComment, hive.ByComment
	case r.options.Partitions > 0 && !settled:
		return r.options.Partitions, hive.ByFlag
	}
	return byProject, hive.ByProject
}

// countIn counts the partitions of one of a job's inserts from its plan, its source's partitions and statistics.
func (r *dryRun) countIn(ctx context.Context, job *hive.Job, i, columns int) (formula.Domain, error) {
	feeds, groups := job.Plan.Feeds(i), job.Groups(i, columns)
	d := formula.Domain{Count: hive.Exactly(int64(groups.Count())), Evidence: hive.ByConstants}
	if slices.ContainsFunc(groups.Members, func(m hive.Membership) bool { return m.Scan >= 0 }) {
		d.Evidence = hive.BySource
	}
	if slices.Contains(groups.Fixed, false) {
		within, err := r.feedsDomain(ctx, job, feeds, groups.Fixed)
		if err != nil {
			return d, err
		}
		// The other columns may or may not take all their values in every group.
		d = formula.Combined(d, within)
		d.Evidence = within.Evidence
	}
	// A join, or a filter that pruning could not use, may leave fewer of the source's partitions.
	bounded := func(f hive.Feed) bool { return len(f.Matches)+len(f.Filters) > 0 }
	if slices.Contains(groups.Fixed, true) && (!d.Known() || d.Count.High > fewPartitions) && slices.ContainsFunc(feeds, bounded) {
		all, err := r.feedsDomain(ctx, job, feeds, make([]bool, columns))
		if err != nil || all.Known() && !all.Evidence.Hint() && (!d.Known() || all.Count.Expected < d.Count.Expected) {
			return all, err
		}
	}
	if d.Evidence == hive.BySource && slices.ContainsFunc(feeds, func(f hive.Feed) bool { return f.Grows }) {
		d.Count.High++ // An outer join or a rollup may add the partition of NULL.
	}
	if rows := mostRows(feeds); rows > 0 && (!d.Known() || d.Count.High > rows) {
		d = formula.Domain{Count: hive.Range{Low: min(d.Count.Low, 1), Expected: min(cmp.Or(d.Count.Expected, rows), rows), High: rows}, Evidence: hive.ByRows}
	}
	if (!d.Known() || mostRows(feeds) == 0) && readsNothing(job, feeds) {
		d = formula.Domain{Evidence: hive.ByRows}
	}
	return d, nil
}

// countThrough counts an insert's partitions through the tables that the script has filled, or else in its own job.
func (r *dryRun) countThrough(ctx context.Context, s *hive.Statement, traced hql.Command, i int) (formula.Domain, error) {
	insert := &s.Inserts[i]
	// With a column list, the partition columns need not be the last of the bare query.
	if listed := s.Command.Inserts[i].Columns; listed == nil || slices.Equal(listed[max(len(listed)-len(insert.DynamicColumns), 0):], insert.DynamicColumns) {
		job, err := r.tracedJob(ctx, s, traced, i)
		if err != nil {
			return formula.Domain{}, err
		}
		if job != nil {
			d, err := r.countIn(ctx, job, 0, len(insert.DynamicColumns))
			if insert.Pruned = d.Known(); err != nil || d.Known() {
				return d, err
			}
		}
	}
	return r.countIn(ctx, s.Job, i, len(insert.DynamicColumns))
}

func (r *dryRun) countDynamic(ctx context.Context, s *hive.Statement, i int, byComment int64) error {
	insert, feeds := &s.Inserts[i], s.Job.Plan.Feeds(i)
	if s.Command.Inserts[i].Values {
		insert.Partitions, insert.Evidence = hive.Exactly(countValues(s, i)), hive.ByConstants
		return nil
	}
	settled := !slices.Contains(s.Job.Groups(i, len(insert.DynamicColumns)).Fixed, false)
	shrinks := slices.ContainsFunc(feeds, func(f hive.Feed) bool { return f.Shrinks })
	var traced hql.Command
	var err error
	if !settled || shrinks {
		if traced, err = r.traced(ctx, s); err != nil {
			return err
		}
		if done, err := r.countByProbe(ctx, s, traced, i); done || err != nil {
			return err
		}
	}
	if given, by := r.givenCount(insert, byComment, settled); given > 0 && (!settled || shrinks) {
		insert.Partitions, insert.Evidence, insert.Pruned = hive.Exactly(given), by, by != hive.ByFlag
		return nil
	}
	d, err := r.countThrough(ctx, s, traced, i)
	if err != nil {
		return err
	}
	r.weigh(insert, d, settled, shrinks)
	if !settled {
		learnFromKill(insert, s.Untuned)
	}
	r.countAsAhead(insert, i)
	return nil
}

// weigh chooses between the count that today's facts give and that of earlier runs.
func (r *dryRun) weigh(insert *hive.Insert, d formula.Domain, settled, shrinks bool) {
	count, evidence := d.Count, d.Evidence
	// Statistics are of today's rows, so they count where they show more than the past does, or leave no room for it.
	past, agree := insert.History.Partitions()
	if agree && !settled && (!d.Known() || evidence.Hint() || (count.Low <= past.High || shrinks) && past.Expected <= count.High) {
		insert.Partitions, insert.Evidence = past, hive.ByHistory
		if insert.History.Watched && d.Known() && !evidence.Hint() && evidence != hive.ByStatistics {
			insert.Partitions.High = min(past.High, count.High)
		}
		insert.Rough = insert.History.Watched && insert.Partitions.High >= 2*past.Expected
		return
	}
	// The source bounds the count, but only a run shows how much of it a filter leaves.
	if insert.History.Watched && shrinks && settled && past.Expected < count.Expected {
		insert.Partitions, insert.Evidence = hive.Range{Low: past.Low, Expected: past.Expected, High: count.High}, hive.ByHistory
		return
	}
	if insert.Rough = d.Rough; shrinks && !agree {
		count.Low = 0
	}
	if evidence != hive.NoEvidence {
		insert.Partitions, insert.Evidence = count, evidence
	} else if insert.Table != nil {
		r.countFromTarget(insert)
	}
}

// learnFromKill raises a count to what the last run had reached when a limit killed it.
func learnFromKill(insert *hive.Insert, settings conf.Values) {
	count, killed := insert.History.PartitionsAfterKill(settings.Int(conf.MaxPartitions))
	if killed && (!insert.Counted() || count.Expected > insert.Partitions.Expected) {
		count.High = max(count.High, insert.Partitions.High)
		insert.Partitions, insert.Evidence, insert.Rough, insert.Pruned = count, hive.ByHistory, !insert.History.Kill.All, true
	}
}

// countFromTarget goes by what the target holds, where nothing else tells.
func (r *dryRun) countFromTarget(insert *hive.Insert) {
	present, past := insert.Table.Recorded.Partitions, insert.History
	switch rough, like := past.RoughPartitions(); {
	case insert.Implied && insert.Action != hql.Inserts && !r.own(insert.Table.Name).gains():
		insert.Partitions, insert.Evidence = hive.Range{Expected: present, High: present}, hive.BySource
	case like && r.compiles():
		insert.Partitions, insert.Evidence, insert.Rough = rough, hive.ByHistory, true
	case present > 0:
		if len(past.Runs) > 0 {
			most := slices.MaxFunc(past.Runs, func(a, b hive.PastRun) int { return len(a.Partitions) - len(b.Partitions) })
			present = int64(len(most.Partitions)) * past.Units
		}
		insert.Partitions, insert.Evidence = hive.Range{Low: 1, Expected: present, High: 2 * present}, hive.ByTarget
	}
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
