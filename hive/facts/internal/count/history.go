package count

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
)

// recall finds the earlier runs of a write: those that were watched, or else those that its target shows.
func (co *Counter) recall(ctx context.Context, s *hive.Statement, i int) (history, error) {
	watched := watchedHistory(co.Catalog.History.Watched(s.Identity.Job), i, s.Identity.Plan)
	if watched.Watched || watched.Kill != nil {
		watched.Units, watched.InputBytes = s.Measure(i)
		return watched, nil
	}
	return co.recallFromTarget(ctx, s, i)
}

func (co *Counter) recallFromTarget(ctx context.Context, s *hive.Statement, i int) (history, error) {
	insert := &s.Inserts[i]
	target := insert.Table
	if target == nil || target.Recorded.Partitions == 0 || target.Format == hive.Iceberg ||
		insert.UnknownSpec || co.Tables.Own(target.Name).UnknownToServer() {
		return history{}, nil
	}
	groups := s.Job.Groups(i, len(insert.DynamicColumns))
	first := recurrenceOf(insert, groups, nil)
	past, err := co.recallBy(ctx, s, i, first)
	// Where no earlier run has today's values, one of them is what tells the runs apart, though it is no date.
	for _, moving := range mayMove(target, first.Same) {
		serial := !slices.ContainsFunc(moving, func(column string) bool { return !serialValue.MatchString(first.Same[column]) })
		if err == nil && len(past.Runs) == 0 && (serial || insert.Dynamic()) {
			past, err = co.recallBy(ctx, s, i, recurrenceOf(insert, groups, moving))
			past.Others = !serial
		}
	}
	if known := slices.Concat(first.Clock, slices.Sorted(maps.Keys(first.Same))); err == nil && len(past.Runs) == 0 &&
		len(known) > 0 && slices.Contains(groups.Fixed, false) {
		past = history{Units: int64(groups.Count())}
		past.Named, err = co.Catalog.History.GroupSizes(ctx, target, known)
	}
	return past, err
}

// mayMove lists the sets of columns to try as the clock: each one, from the last, and then all.
func mayMove(target *hive.Table, same map[string]string) (sets [][]string) {
	var all []string
	for _, column := range slices.Backward(target.PartitionColumns) {
		if _, ok := same[column]; ok {
			sets, all = append(sets, []string{column}), append(all, column)
		}
	}
	if len(all) > 1 {
		sets = append(sets, all)
	}
	return sets
}

func (co *Counter) recallBy(ctx context.Context, s *hive.Statement, i int, q catalog.Recurrence) (history, error) {
	insert, feeds := &s.Inserts[i], s.Job.Plan.Feeds(i)
	past := history{Units: int64(len(q.Today))}
	if len(q.Clock) == 0 {
		past.Units = 1
	}
	if len(feeds) == 1 && len(feeds[0].Scans) > 0 {
		input := s.Job.Inputs[feeds[0].Scans[0]]
		if _, bytes, origin := input.Totals(); origin.Live() {
			past.InputBytes = bytes
			followSource(&q, input)
		}
	}
	// A partition that is added to holds many runs, which only its source can tell apart.
	at, spelled := s.Clause(i)
	appends := !spelled || !s.Command.Inserts[at].Overwrite
	if past.Units == 0 || len(q.Clock) == 0 && !insert.Dynamic() || appends && q.Source == nil && !insert.Dynamic() {
		return history{}, nil
	}
	var err error
	if past.Runs, err = co.Catalog.History.InTarget(ctx, q); dwarfs(past, feeds) {
		return history{}, err
	}
	return past, err
}

var (
	// clockValue matches a date, an hour or a serial number.
	clockValue = regexp.MustCompile(`^\d[\d T:./_-]*$`)
	// serialValue matches a name that may count runs, such as d2, 2026-W05 or batch_17.
	serialValue = regexp.MustCompile(`\d`)
)

// recurrenceOf sorts the columns whose values are known into those that a
// run's successor will share, and those that it will move on: dates, and the moving ones.
func recurrenceOf(insert *hive.Insert, groups *hive.Groups, moving []string) catalog.Recurrence {
	var rows [][]string
	for _, fixed := range groups.Values() {
		rows = append(rows, slices.Concat(insert.Static, fixed))
	}
	columns := slices.Clone(insert.Table.PartitionColumns[:len(insert.Static)])
	for at, column := range insert.DynamicColumns {
		if groups.Fixed[at] {
			columns = append(columns, column)
		}
	}
	q := catalog.Recurrence{Target: insert.Table, Same: map[string]string{}, Today: make([][]string, len(rows))}
	for at := 0; at < len(columns) && len(rows) > 0; at++ {
		varies := slices.ContainsFunc(rows, func(row []string) bool { return row[at] != rows[0][at] })
		if !varies && !clockValue.MatchString(rows[0][at]) && !slices.Contains(moving, columns[at]) {
			q.Same[columns[at]] = rows[0][at]
			continue
		}
		q.Clock = append(q.Clock, columns[at])
		for n, row := range rows {
			q.Today[n] = append(q.Today[n], row[at])
		}
	}
	return q
}

// followSource names the source's partitions that earlier runs read, if each
// clock column has a partition column there that takes the same values today.
func followSource(q *catalog.Recurrence, input *hive.Input) {
	valuesAt := func(rows [][]string, at int) (values []string) {
		for _, row := range rows {
			if at < len(row) {
				values = append(values, row[at])
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(values)))
	}
	var read [][]string
	for _, partition := range input.Partitions {
		read = append(read, partition.Values)
	}
	others := map[string][]string{}
	for at, column := range input.Table.PartitionColumns {
		others[column] = valuesAt(read, at)
	}
	var clock []string
	for at := range q.Clock {
		today := valuesAt(q.Today, at)
		found := slices.IndexFunc(input.Table.PartitionColumns, func(column string) bool { return slices.Equal(others[column], today) })
		if found < 0 {
			return
		}
		clock = append(clock, input.Table.PartitionColumns[found])
		delete(others, clock[at])
	}
	if len(clock) > 0 {
		q.Source, q.SourceClock, q.SourceValues = input.Table, clock, others
	}
}

// dwarfs reports a run that keeps every row of an input so large that no past output can have come from its like.
func dwarfs(h history, feeds []hive.Feed) bool {
	const bestCompression = 30
	if len(feeds) != 1 || feeds[0].Shrinks || len(h.Runs) == 0 {
		return false
	}
	least := float64(h.InputBytes) * min(feeds[0].Width, 1) / bestCompression / float64(h.Units)
	return !slices.ContainsFunc(h.Runs, func(run hive.PastRun) bool { return run.InputBytes > 0 || float64(run.Bytes()) >= least })
}
