package count

import (
	"context"
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// countByProbe counts an insert's partitions with --probe, and reports whether it could.
func (co *Counter) countByProbe(ctx context.Context, s *hive.Statement, traced hql.Command, i int) (bool, error) {
	command, ok := co.probed(s, traced)
	if !ok || !co.probesNow(s) {
		return false, nil
	}
	switch allowed, err := co.planner.MayRun(ctx, s, command); {
	case err != nil:
		return false, err
	case allowed:
		if co.probedAhead(s, i) {
			return true, nil
		}
		return true, co.probe(ctx, s, command, i)
	case co.given.ProbeLater && !s.Traits.RunsCode:
		s.Provisional = true // The relay will count it.
	default:
		s.Traits.RunsCode = true
	}
	return false, nil
}

// probed returns the statement to probe. It reports false unless that would read today
// what the statement will read when the script runs.
func (co *Counter) probed(s *hive.Statement, traced hql.Command) (hql.Command, bool) {
	switch {
	case co.Catalog.IsOffline():
		return traced, false
	case s.Index == hive.NoIndex:
		return co.unscripted, true
	case len(traced.Inserts) > 0:
		return traced, !build.HasStandInCalls(traced)
	}
	filled := slices.ContainsFunc(s.Job.Inputs, func(input *hive.Input) bool { return len(input.Fills) > 0 })
	return s.Command, !s.Job.Sketched && !filled && s.Gap.Kind == hive.NoGap
}

// probesNow reports whether a statement may be probed, and will not be once the earlier ones have run.
func (co *Counter) probesNow(s *hive.Statement) bool {
	return co.given.Probe && (!co.given.ProbeLater || !s.Provisional)
}

func readsTransactional(job *hive.Job) bool {
	return slices.ContainsFunc(job.Inputs, func(input *hive.Input) bool { return input.Table.Transactions != "" })
}

// probe counts each target partition's rows and bytes by running the insert's query.
func (co *Counter) probe(ctx context.Context, s *hive.Statement, command hql.Command, i int) error {
	insert := &s.Inserts[i]
	if len(command.Inserts) == 0 {
		return catalog.Refuse("--probe needs a script, or one table and --into")
	}
	scope := co.Databases.Anywhere(co.Session.Scope())
	if s.NeedsPartitionFilter || s.Index == hive.NoIndex {
		scope = co.Session.Lenient(scope)
	}
	scope.Transactional = readsTransactional(s.Job)
	// Where the query reads a table directly, each partition's source files can be counted too.
	with, body, ok := build.QueryWithItem(command, i, build.FileItem)
	var q probeQuery
	var err error
	if ok && len(s.Job.Inputs) == 1 && len(s.Job.Inputs[0].Fills) == 0 {
		q, err = co.probeQuery(ctx, scope, *insert, command.Inserts[i], build.Query{With: with, Body: body}, true)
	}
	if q.keys == nil && (err == nil || catalog.Refused(err) != nil) {
		with, body = build.QueryOf(command, i)
		q, err = co.probeQuery(ctx, scope, *insert, command.Inserts[i], build.Query{With: with, Body: body}, false)
	}
	if err == nil {
		insert.Probed, err = co.runProbe(ctx, scope, q, insert.Target)
	}
	if refusal := catalog.Refused(err); refusal != nil {
		return fmt.Errorf("--probe failed: %s", refusal.Message)
	}
	insert.Partitions, insert.Evidence, insert.Pruned = hive.Exactly(int64(len(insert.Probed.Partitions))), hive.ByProbe, true
	return err
}

// probeQuery is an insert's query, with the columns that it is partitioned by and those that it stores.
type probeQuery struct {
	build.Query
	keys []string
	// byFile is true where it has the name of each row's file in front of its own columns.
	byFile bool
	// stored is nil unless each can be measured. The target has so many more, which the insert leaves NULL.
	stored  []build.Measured
	omitted int
}

func (co *Counter) probeQuery(
	ctx context.Context, scope catalog.Scope, insert hive.Insert, clause hql.Insert, query build.Query, byFile bool,
) (probeQuery, error) {
	names, err := co.Catalog.Plans.OutputNames(ctx, scope, query.With, query.Body, insert.Target)
	if err != nil {
		return probeQuery{}, err
	}
	q := probeQuery{Query: query, byFile: byFile && len(names) > 0}
	if q.byFile {
		names = names[1:]
	}
	for n, name := range insert.DynamicColumns {
		at := placeOf(clause, insert.DynamicColumns, n, len(names))
		if at < 0 {
			return probeQuery{}, catalog.Refuse("the query has no column for %s", name)
		}
		q.keys = append(q.keys, names[at])
	}
	// Without a script, the query has the partition columns alone.
	if insert.Table != nil && len(names) > len(q.keys) {
		q.stored = measured(insert.Table, clause, names)
		q.omitted = len(insert.Table.Columns) - len(q.stored)
	}
	return q, nil
}

// mostSketches bounds the memory that a probe takes for each partition.
const mostSketches = 64

// measured pairs a query's columns with those of the table that store them. It returns nil unless all can be measured.
func measured(table *hive.Table, clause hql.Insert, names []string) (stored []build.Measured) {
	targets := table.Columns
	if clause.Columns != nil {
		targets = clause.Columns
	}
	for at, target := range targets {
		if table.IsPartitionColumn(target) {
			continue
		}
		kind := table.Types[target]
		if at >= len(names) || !build.Measurable(kind) {
			return nil
		}
		// Only a dictionary cares how often a value repeats.
		column := build.Measured{Name: names[at], Type: kind, Sketched: table.Format.Columnar() && len(stored) < mostSketches}
		column.Sampled = column.Sketched && table.Format == hive.ORC && hive.VariesInLength(kind) && !hive.Nested(kind) && kind != "binary"
		stored = append(stored, column)
	}
	return stored
}

// runProbe measures the rows too. Where Hive refuses that, or a snapshot is from before it, the counts must do.
func (co *Counter) runProbe(ctx context.Context, scope catalog.Scope, q probeQuery, what string) (hive.Probe, error) {
	if q.stored != nil {
		found, err := co.Catalog.Plans.Measure(ctx, scope, q.Probe(q.keys, q.byFile, q.stored), what, q.stored, q.omitted)
		if !catalog.Unanswered(err) {
			return found, err
		}
	}
	partitions, err := co.Catalog.Plans.Probe(ctx, scope, q.Probe(q.keys, q.byFile, nil), what)
	return hive.Probe{Partitions: partitions}, err
}

// aheadOf returns a write as it was known before the script began, or nil.
func (co *Counter) aheadOf(write int) *hive.Insert {
	if ahead := co.given.Ahead; ahead != nil && write < len(ahead.Inserts) {
		return &ahead.Inserts[write]
	}
	return nil
}

// probedAhead takes over a probe that was made before the script began, if it was of the same files.
func (co *Counter) probedAhead(s *hive.Statement, i int) bool {
	ahead := co.aheadOf(i)
	if ahead == nil || ahead.Evidence != hive.ByProbe {
		return false
	}
	_, then := co.given.Ahead.Measure(i)
	if _, now := s.Measure(i); now != then {
		return false
	}
	insert := &s.Inserts[i]
	insert.Partitions, insert.Evidence, insert.Pruned, insert.Probed = ahead.Partitions, ahead.Evidence, true, ahead.Probed
	return true
}

// countAsAhead falls back on the count from before the script began. That could follow
// the rows back through the script's tables, which have no statistics of their own.
func (co *Counter) countAsAhead(insert *hive.Insert, i int) {
	if ahead := co.aheadOf(i); ahead != nil && ahead.Counted() && ahead.Evidence != hive.ByProbe && (!insert.Counted() || insert.Rough && !ahead.Rough && !insert.History.Watched) {
		insert.Partitions, insert.Evidence, insert.Rough, insert.Pruned = ahead.Partitions, ahead.Evidence, ahead.Rough, ahead.Pruned
		insert.AtMost = ahead.AtMost
	}
}
