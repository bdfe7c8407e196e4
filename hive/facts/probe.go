package facts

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
func (r *dryRun) countByProbe(ctx context.Context, s *hive.Statement, traced hql.Command, i int) (bool, error) {
	command, ok := r.probed(s, traced)
	if !ok || !r.probesNow(s) {
		return false, nil
	}
	switch allowed, err := r.mayCall(ctx, command, s.Job.Inputs); {
	case err != nil:
		return false, err
	case allowed:
		if r.probedAhead(s, i) {
			return true, nil
		}
		return true, r.probe(ctx, s, command, i)
	case r.options.ProbeLater:
		s.Provisional = true // The relay will count it.
	default:
		s.Traits.RunsCode = true
	}
	return false, nil
}

// probed returns the statement to probe. It reports false unless that would read today
// what the statement will read when the script runs, and would run no program of the user's.
func (r *dryRun) probed(s *hive.Statement, traced hql.Command) (hql.Command, bool) {
	switch {
	case r.catalog == nil || s.Traits.RunsCode && !r.catalog.FromFirstRelease():
		return traced, false
	case s.Index == hive.NoIndex:
		return r.copyCommand, true
	case len(traced.Inserts) > 0:
		return traced, !traced.HasStandInCalls()
	}
	filled := slices.ContainsFunc(s.Job.Inputs, func(input *hive.Input) bool { return len(input.Fills) > 0 })
	return s.Command, !s.Job.Sketched && !filled && s.Gap.Kind == hive.NoGap
}

func readsTransactional(job *hive.Job) bool {
	return slices.ContainsFunc(job.Inputs, func(input *hive.Input) bool { return input.Table.Transactions != "" })
}

// probe counts each target partition's rows by running the insert's query.
func (r *dryRun) probe(ctx context.Context, s *hive.Statement, command hql.Command, i int) error {
	insert := &s.Inserts[i]
	if len(command.Inserts) == 0 {
		return badRequest("--probe needs a script, or one table and --into")
	}
	scope := r.anywhere(r.scope())
	if s.NeedsPartitionFilter || s.Index == hive.NoIndex {
		scope = r.lenient(scope)
	}
	scope.Transactional = readsTransactional(s.Job)
	// Where the query reads a table directly, each partition's source files can be counted too.
	with, body, ok := command.QueryWithItem(i, build.FileItem)
	var sql string
	var err error
	if ok && len(s.Job.Inputs) == 1 && len(s.Job.Inputs[0].Fills) == 0 {
		sql, err = r.probeQuery(ctx, scope, *insert, command.Inserts[i], with, body, true)
	}
	if sql == "" && (err == nil || catalog.Rejection(err) != nil) {
		with, body = command.QueryOf(i)
		sql, err = r.probeQuery(ctx, scope, *insert, command.Inserts[i], with, body, false)
	}
	if err == nil {
		insert.Probed, err = r.catalog.Probe(ctx, scope, sql, insert.Target)
	}
	if rejection := catalog.Rejection(err); rejection != nil {
		return fmt.Errorf("--probe failed: %s", rejection.Message)
	}
	insert.Partitions, insert.Evidence, insert.Pruned = hive.Exactly(int64(len(insert.Probed))), hive.ByProbe, true
	return err
}

// probeQuery groups a query by the columns that an insert partitions by. With
// byFile, the query has the name of each row's file in front of its own columns.
func (r *dryRun) probeQuery(ctx context.Context, scope catalog.Scope, insert hive.Insert, clause hql.Insert, with, body string, byFile bool) (string, error) {
	names, err := r.catalog.OutputNames(ctx, scope, with, body, insert.Target)
	if err != nil {
		return "", err
	}
	if byFile = byFile && len(names) > 0; byFile {
		names = names[1:]
	}
	var columns []string
	for n, name := range insert.DynamicColumns {
		at := placeOf(clause, insert.DynamicColumns, n, len(names))
		if at < 0 {
			return "", badRequest("the query has no column for %s", name)
		}
		columns = append(columns, names[at])
	}
	return build.Query{With: with, Body: body}.Probe(columns, byFile), nil
}

// placeOf returns which of a query's columns gives the nth dynamic one, or -1.
func placeOf(clause hql.Insert, dynamic []string, n, columns int) int {
	at := slices.Index(clause.Columns, dynamic[n])
	if at < 0 {
		at = columns - len(dynamic) + n
	}
	if at >= columns {
		return -1
	}
	return max(at, -1)
}
