package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/catalog"
	"github.com/hiveset/hiveset/hive/hql"
	"github.com/hiveset/hiveset/hive/hql/build"
)

// canProbe reports whether the statement's query would read today what it will
// read when the script runs, and would run no program of the user's.
func (r *dryRun) canProbe(s *hive.Statement) bool {
	return !s.Job.Sketched && r.catalog != nil && (!s.Traits.RunsCode || r.catalog.FromFirstRelease()) &&
		!slices.ContainsFunc(s.Job.Inputs, func(input *hive.Input) bool { return len(input.Fills) > 0 })
}

// probe counts each target partition's rows by running the insert's query.
func (r *dryRun) probe(ctx context.Context, s *hive.Statement, i int) error {
	insert, command := &s.Inserts[i], s.Command
	if s.Index == hive.NoIndex {
		if command = r.copyCommand; len(command.Inserts) == 0 {
			return badRequest("--probe needs a script, or one table and --into")
		}
	}
	scope := r.scope()
	if s.NeedsPartitionFilter || s.Index == hive.NoIndex {
		scope = r.lenient(scope)
	}
	scope.Transactional = slices.ContainsFunc(s.Job.Inputs, func(input *hive.Input) bool { return input.Table.Transactions != "" })
	// Where the query reads a table directly, each partition's source files can be counted too.
	with, body, ok := command.QueryWithItem(i, build.FileItem)
	var sql string
	var err error
	if ok && len(s.Job.Inputs) == 1 {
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
	insert.Partitions, insert.Evidence = hive.Exactly(int64(len(insert.Probed))), hive.ByProbe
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
		at := len(names) - len(insert.DynamicColumns) + n
		if listed := slices.Index(clause.Columns, name); listed >= 0 {
			at = listed
		}
		if at < 0 || at >= len(names) {
			return "", badRequest("the query has no column for %s", name)
		}
		columns = append(columns, names[at])
	}
	return build.Query{With: with, Body: body}.Probe(columns, byFile), nil
}
