package facts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// question is a statement in the form in which the server can explain it.
type question struct {
	sql     string
	scope   catalog.Scope
	options explain.Options
}

// lacks reports whether the question leaves out an insert's target.
func (q question) lacks(insert int) bool {
	return q.options.Targets == nil || q.options.Targets[insert].Table == ""
}

// answer is what came of asking for a statement's plan: that, or Hive's refusal.
type answer struct {
	question
	cover     *cover
	plan      *hive.Plan
	rejection *catalog.RequestError
}

// plan fills in a statement's jobs, or its gap.
func (r *dryRun) plan(ctx context.Context, s *hive.Statement) error {
	if len(s.Command.Reads) == 0 && len(s.Inserts) == 1 && s.Command.Inserts[0].Values && (s.Inserts[0].Table != nil || r.compiles()) {
		return r.planValues(ctx, s)
	}
	a, err := r.askCovered(ctx, s)
	if err == nil {
		s.Gap, err = r.gapIn(ctx, s, a)
	}
	switch {
	case err != nil || s.Gap.Kind == hive.Rejected || s.Gap.Kind == hive.Undecided || s.Gap.Kind == hive.NotModelled:
		return err
	case s.Gap.Kind != hive.NoGap:
		return r.sketch(ctx, s)
	}
	if unseen := slices.Concat(a.cover.made, r.fillsUnseen(a)); len(unseen) > 0 {
		s.Gap = hive.Gap{Kind: hive.ReadsScriptTable, Detail: unseen[0]}
		if !r.compiles() {
			return r.sketch(ctx, s)
		}
		return r.sketchBeside(ctx, s, a, unseen)
	}
	if a.cover.function != "" {
		s.Gap = needsFunction(a.cover.function)
	}
	if s.Job, err = r.jobOf(ctx, s, r.withBuckets(s, a.plan, a.question)); err != nil {
		return err
	}
	return r.planSorting(ctx, s, a.question)
}

func needsFunction(name string) hive.Gap {
	return hive.Gap{Kind: hive.NeedsFunction, Detail: "the function " + name}
}

// askCovered asks for the plan, with stand-ins for what the server does not have. Of a
// function's stand-ins it tries each form, and keeps the first refusal if none will do.
func (r *dryRun) askCovered(ctx context.Context, s *hive.Statement) (first answer, _ error) {
	for _, form := range []hql.CallForm{hql.ReturnsText, hql.ReturnsTruth, hql.Aggregates} {
		c, err := r.cover(ctx, s.Command, form)
		a := answer{cover: c}
		if err != nil || c.gap.Kind != hive.NoGap {
			return a, err
		}
		if a.question, err = r.question(ctx, s, c); err != nil {
			return a, err
		}
		a.plan, err = r.ask(ctx, s, &a.question)
		if a.rejection = catalog.Rejection(err); a.rejection == nil {
			return a, err
		}
		if first.cover == nil {
			first = a
		}
		if c.function == "" || !c.mayHaveCaused(a.rejection) {
			break
		}
	}
	return first, nil
}

// gapIn returns why an answer gives the statement no plan of its own, or why Hive would refuse the statement.
func (r *dryRun) gapIn(ctx context.Context, s *hive.Statement, a answer) (hive.Gap, error) {
	if a.plan == nil {
		return r.gapWithoutPlan(ctx, s, a)
	}
	if r.compiles() {
		if gap, err := r.verdictOnTargets(ctx, s, a); err != nil || gap.Kind != hive.NoGap {
			return gap, err
		}
	}
	for i := range s.Inserts {
		if len(a.plan.Feeds(i)) == 0 && len(a.cover.made) == 0 {
			return hive.Gap{Kind: hive.NotModelled, Detail: "the plan shows no rows reaching " + s.Inserts[i].Target}, nil
		}
	}
	return hive.Gap{}, nil
}

func (r *dryRun) gapWithoutPlan(ctx context.Context, s *hive.Statement, a answer) (hive.Gap, error) {
	gap := a.cover.gap
	switch {
	case gap.Kind != hive.NoGap:
	case r.lacksClass(a.rejection):
		gap = hive.Gap{Kind: hive.NeedsFunction, Detail: "a class from ADD JAR"}
	case !a.cover.replaces || !cannotParse(a.rejection) && !a.cover.mayHaveCaused(a.rejection):
		gap = r.refusal(a.rejection)
	case a.cover.function != "":
		gap = needsFunction(a.cover.function)
	default:
		gap = hive.Gap{Kind: hive.ReadsScriptTable, Detail: "a table"}
	}
	for i, insert := range s.Inserts {
		// A policy may refuse the directory that stands in for a target, which is no fault of the script.
		if a.rejection != nil && strings.Contains(a.rejection.Message, hql.BranchDirectory(i)) {
			gap = hive.Gap{Kind: hive.ReadsScriptTable, Detail: insert.Target}
		}
	}
	if !r.compiles() || gap.Kind != hive.NeedsFunction && gap.Kind != hive.ReadsScriptTable {
		return gap, nil
	}
	// Hive can still parse the statement's own query, and its heads.
	rejection, err := r.compile(ctx, r.scope(), s.Command.WithoutTargets(func(int) bool { return true }), s.Position.Line)
	if err != nil || cannotParse(rejection) {
		return r.refusal(rejection), err
	}
	heads, err := r.verdictOnHeads(ctx, s, func(int) bool { return true })
	if heads.Kind != hive.NoGap {
		gap = heads
	}
	return gap, err
}

func (r *dryRun) verdictOnTargets(ctx context.Context, s *hive.Statement, a answer) (hive.Gap, error) {
	gap, err := r.verdictOnHeads(ctx, s, a.lacks)
	if err != nil || gap.Kind != hive.NoGap {
		return gap, err
	}
	if s.Command.Kind == hql.CreateTable {
		return r.nameColumns(ctx, s, a.cover, a.plan.Types(0))
	}
	for i, insert := range s.Inserts {
		types := a.plan.Types(i)
		if a.cover.function != "" && types != nil {
			types = make([]string, len(types)) // Those of a stand-in are a guess.
		}
		if a.lacks(i) && insert.Action != hql.Deletes && gap.Kind == hive.NoGap {
			gap = objectionToWidth(insert, s.Command.Inserts[i], types)
		}
	}
	return gap, nil
}

// fillsUnseen names the tables that the script writes and this statement reads, but
// of which the server has no matching partition yet.
func (r *dryRun) fillsUnseen(a answer) []string {
	return slices.DeleteFunc(slices.Clone(a.cover.reads), func(name string) bool {
		scanned := slices.ContainsFunc(a.plan.Scans, func(scan hive.Scan) bool { return scan.Table != nil && scan.Table.Name == name })
		return !r.filesOf(name).gains() || scanned || len(a.plan.Stages) == 0
	})
}

func (r *dryRun) question(ctx context.Context, s *hive.Statement, c *cover) (question, error) {
	q := question{scope: r.scope()}
	sortBy, ordered := false, false
	for i, clause := range s.Command.Inserts {
		insert := s.Inserts[i]
		target := explain.Target{Table: r.qualify(clause.Target), DynamicColumns: len(insert.DynamicColumns)}
		own := r.own(target.Table)
		// Explaining a write to a directory would create it.
		if clause.Directory || s.Command.Kind == hql.CreateTable || own.unknownToServer() || r.catalog.LocksTargets(q.scope) ||
			r.compiles() && (insert.Implied || own != nil && own.dropped) {
			target.Table = ""
			// Without its target, a simple query would be answered without a job.
			q.scope = q.scope.With(conf.FetchConversion.Name, "none")
		}
		q.options.Targets = append(q.options.Targets, target)
		sortBy, ordered = sortBy || clause.SortBy, ordered || clause.OrderBy || clause.Limit
		// These two would stop EXPLAIN as they stop the job; a rule reports them.
		if insert.Dynamic() {
			q.scope = q.scope.With(conf.DynamicPartition.Name, "true")
			if len(insert.Static) == 0 {
				q.scope = q.scope.With(conf.DynamicMode.Name, "nonstrict")
			}
		}
	}
	q.options.SortBy = sortBy && !ordered
	q.sql, q.scope = c.command.WithoutTargets(q.lacks), r.sortedAsItRuns(s, q)
	q.options.Aliases = map[string][]string{}
	for _, name := range c.reads {
		if err := r.noteSmallTable(ctx, &q, name); err != nil {
			return q, err
		}
		_, bare, _ := strings.Cut(name, ".")
		q.options.Aliases[name] = c.command.Aliases(bare)
	}
	return q, nil
}

func (r *dryRun) noteSmallTable(ctx context.Context, q *question, name string) error {
	table, err := r.onServer(ctx, name)
	if table != nil && !table.View && len(table.PartitionColumns) == 0 {
		q.options.Unpartitioned = append(q.options.Unpartitioned, table)
	}
	return err
}

// ask explains the statement, adjusting the question where that gets a plan.
func (r *dryRun) ask(ctx context.Context, s *hive.Statement, q *question) (*hive.Plan, error) {
	q.scope = r.anywhere(q.scope)
	plan, err := r.catalog.Plan(ctx, q.scope, q.sql, fmt.Sprintf("line %d", s.Position.Line), q.options)
	rejection := catalog.Rejection(err)
	switch {
	case rejection != nil && r.databases[q.scope.Database] == present && strings.Contains(rejection.Message, "does not exist: "+q.scope.Database):
		q.scope.Database = "" // An older snapshot did not ask whether the script has yet to create it.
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
		if q.lacks(i) && insert.Table != nil && insert.Table.Buckets > 0 {
			plan = plan.Redistributed(i, 0, false, s.Untuned.Engine() == conf.MR)
		}
	}
	return plan
}
