package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/catalog"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/explain"
	"github.com/hiveset/hiveset/hive/hql"
)

// question is a statement in the form in which the server can explain it.
type question struct {
	sql     string
	scope   catalog.Scope
	options explain.Options
}

// plan fills in a statement's jobs, or its gap.
func (r *dryRun) plan(ctx context.Context, s *hive.Statement) error {
	if gap := r.gapInState(s); gap.Kind != hive.NoGap {
		s.Gap = gap
		return r.sketch(ctx, s)
	}
	if len(s.Command.Reads) == 0 && len(s.Inserts) == 1 && s.Command.Inserts[0].Values && s.Inserts[0].Table != nil {
		return r.sketch(ctx, s) // On Hive 2, explaining VALUES writes them to a table.
	}
	q, err := r.question(ctx, s)
	if err != nil {
		return err
	}
	plan, err := r.ask(ctx, s, &q)
	if rejection := catalog.Rejection(err); rejection != nil {
		if s.Gap = r.gapFor(s, rejection); s.Gap.Kind == hive.Rejected {
			return nil
		}
		return r.sketch(ctx, s)
	}
	if err != nil {
		return err
	}
	for i := range s.Inserts {
		if len(plan.Feeds(i)) == 0 {
			s.Gap = hive.Gap{Kind: hive.NotModelled, Detail: "the plan shows no rows reaching " + s.Inserts[i].Target}
			return nil
		}
	}
	if name := r.fillUnseen(s, plan); name != "" {
		s.Gap = hive.Gap{Kind: hive.ReadsScriptTable, Detail: name}
		return r.sketch(ctx, s)
	}
	if s.Job, err = r.jobOf(ctx, s, r.withBuckets(s, plan, q)); err != nil {
		return err
	}
	return r.planSorting(ctx, s, q)
}

// gapInState returns why the server, which has not run the script's earlier
// statements, could not explain this one.
func (r *dryRun) gapInState(s *hive.Statement) hive.Gap {
	for _, function := range s.Command.Functions {
		if r.functions[function] {
			return hive.Gap{Kind: hive.NeedsFunction, Detail: "the function " + function}
		}
	}
	for _, read := range s.Command.Reads {
		if name := r.qualify(read); r.tables[name].unknownToServer() {
			return hive.Gap{Kind: hive.ReadsScriptTable, Detail: name}
		}
	}
	return hive.Gap{}
}

func (r *dryRun) gapFor(s *hive.Statement, rejection *catalog.RequestError) hive.Gap {
	for i, insert := range s.Inserts {
		// A policy may refuse the directory that stands in for a target, which is no fault of the script.
		if strings.Contains(rejection.Message, hql.BranchDirectory(i)) {
			return hive.Gap{Kind: hive.ReadsScriptTable, Detail: insert.Target}
		}
	}
	lacksClass := strings.Contains(rejection.Message, "Class") && strings.Contains(strings.ToLower(rejection.Message), "found")
	const invalidFunction = 10011
	if r.addsJars && (lacksClass || rejection.Code == invalidFunction) {
		return hive.Gap{Kind: hive.NeedsFunction, Detail: "a class from ADD JAR"}
	}
	return hive.Gap{Kind: hive.Rejected, Detail: rejection.Message}
}

// fillUnseen names a table that the script writes and this statement reads, but
// of which the server has no matching partition yet.
func (r *dryRun) fillUnseen(s *hive.Statement, plan *hive.Plan) string {
	for _, read := range s.Command.Reads {
		name := r.qualify(read)
		scanned := slices.ContainsFunc(plan.Scans, func(scan hive.Scan) bool { return scan.Table != nil && scan.Table.Name == name })
		if r.tables[name].gains() && !scanned && len(plan.Stages) > 0 {
			return name
		}
	}
	return ""
}

func (r *dryRun) question(ctx context.Context, s *hive.Statement) (question, error) {
	q := question{scope: r.scope()}
	sortBy, ordered := false, false
	for i, clause := range s.Command.Inserts {
		target := explain.Target{Table: r.qualify(clause.Target), DynamicColumns: len(s.Inserts[i].DynamicColumns)}
		// Explaining a write to a directory would create it.
		if clause.Directory || s.Command.Kind == hql.CreateTable || r.tables[target.Table].unknownToServer() || r.catalog.LocksTargets(q.scope) {
			target.Table = ""
		}
		if target.Table == "" {
			// Without its target, a simple query would be answered without a job.
			q.scope = q.scope.With(conf.FetchConversion.Name, "none")
		}
		q.options.Targets = append(q.options.Targets, target)
		sortBy, ordered = sortBy || clause.SortBy, ordered || clause.OrderBy || clause.Limit
		// These two would stop EXPLAIN as they stop the job; a rule reports them.
		if insert := s.Inserts[i]; insert.Dynamic() {
			q.scope = q.scope.With(conf.DynamicPartition.Name, "true")
			if len(insert.Static) == 0 {
				q.scope = q.scope.With(conf.DynamicMode.Name, "nonstrict")
			}
		}
	}
	q.options.SortBy = sortBy && !ordered
	q.sql = s.Command.WithoutTargets(func(i int) bool { return q.options.Targets[i].Table == "" })
	for _, read := range s.Command.Reads {
		table, err := r.onServer(ctx, r.qualify(read))
		if err != nil {
			return q, err
		}
		if table != nil && !table.View && len(table.PartitionColumns) == 0 {
			q.options.Unpartitioned = append(q.options.Unpartitioned, table)
		}
	}
	return q, nil
}

// ask explains the statement, adjusting the question where that gets a plan.
func (r *dryRun) ask(ctx context.Context, s *hive.Statement, q *question) (*hive.Plan, error) {
	plan, err := r.catalog.Plan(ctx, q.scope, q.sql, fmt.Sprintf("line %d", s.Position.Line), q.options)
	rejection := catalog.Rejection(err)
	switch {
	case rejection != nil && r.databases[q.scope.Database] && strings.Contains(rejection.Message, "does not exist: "+q.scope.Database):
		q.scope.Database = "" // The script has yet to create it.
	case wantsPartitionFilter(rejection) && !s.NeedsPartitionFilter:
		s.NeedsPartitionFilter, q.scope = true, r.lenient(q.scope)
	default:
		return plan, err
	}
	return r.ask(ctx, s, q)
}

// withBuckets adds the shuffle that a bucketed target needs, where the plan was
// made without the target.
func (r *dryRun) withBuckets(s *hive.Statement, plan *hive.Plan, q question) *hive.Plan {
	for i, insert := range s.Inserts {
		if (q.options.Targets == nil || q.options.Targets[i].Table == "") && insert.Table != nil && insert.Table.Buckets > 0 {
			plan = plan.Redistributed(i, 0, false, s.Untuned.Engine() == conf.MR)
		}
	}
	return plan
}

// planSorting asks for the plan again with sorted dynamic partitioning the other way.
func (r *dryRun) planSorting(ctx context.Context, s *hive.Statement, q question) error {
	if !slices.ContainsFunc(s.Inserts, hive.Insert.Dynamic) {
		return nil
	}
	key, value, off := conf.SortKey(r.version.Major())
	other := &s.Sorted
	s.Sorted, s.Unsorted = s.Job, s.Job
	if s.Job.Plan.HasSink(func(sink hive.Sink) bool { return sink.Sorted }) {
		value, other = off, &s.Unsorted
	}
	plan := s.Job.Plan
	if slices.ContainsFunc(q.options.Targets, func(t explain.Target) bool { return t.Table != "" && t.DynamicColumns > 0 }) {
		q.scope = q.scope.With(key.Name, value).With(conf.DynamicMode.Name, "nonstrict")
		var err error
		if plan, err = r.ask(ctx, s, &q); err != nil {
			*other = nil
			if _, ok := errors.AsType[*catalog.RequestError](err); ok {
				return nil
			}
			return err
		}
		plan = r.withBuckets(s, plan, q)
	}
	for i, insert := range s.Inserts {
		if value != off && insert.Dynamic() && (q.options.Targets == nil || q.options.Targets[i].Table == "") {
			plan = plan.Redistributed(i, 1, true, s.Untuned.Engine() == conf.MR)
		}
	}
	if s.Job.Sketched {
		sorted := *s.Job
		sorted.Plan, *other = plan, &sorted
		return nil
	}
	var err error
	*other, err = r.jobOf(ctx, s, plan)
	return err
}
