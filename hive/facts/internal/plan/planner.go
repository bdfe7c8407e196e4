// Package plan gives a statement its jobs: the plan from EXPLAIN, or a sketch where there can be none, with the files that they read.
package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/facts/internal/standin"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/facts/internal/verdict"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Options adjust a planner.
type Options struct {
	// Brief, if not nil, says by index which statements may do with one plan. See [hive.Statement.Brief].
	Brief func(statement int) bool
	// InClientsSession is true where the statement is about to call the user's functions itself.
	InClientsSession bool
}

// Planner plans statements in the state that one script is in.
type Planner struct {
	*state.State
	standIns *standin.Writer
	judge    *verdict.Judge
	Views    *Views
	Inputs   *Inputs
	brief    func(statement int) bool
}

// New returns a planner.
func New(s *state.State, standIns *standin.Writer, judge *verdict.Judge, options Options) *Planner {
	views := &Views{s, options.InClientsSession}
	return &Planner{s, standIns, judge, views, &Inputs{s, views}, options.Brief}
}

// answer is what came of asking for a statement's plan: that, or Hive's refusal.
type answer struct {
	question
	cover   *standin.Cover
	plan    *hive.Plan
	refusal *catalog.Refusal
}

// Plan fills in the jobs of a query or a CREATE TABLE AS SELECT, or its gap.
func (p *Planner) Plan(ctx context.Context, s *hive.Statement) error {
	if insertsValues(s) {
		return p.planValues(ctx, s)
	}
	a, err := p.askCovered(ctx, s)
	if err == nil {
		s.Gap, err = p.gapIn(ctx, s, a)
	}
	switch {
	case err != nil:
		return err
	case needsSketch(s.Gap):
		return p.sketch(ctx, s, nil, s.Command.Reads)
	case s.Gap.Kind != hive.NoGap:
		return nil
	}
	if unseen := slices.Concat(a.cover.Made, p.fillsUnseen(a)); len(unseen) > 0 {
		s.Gap = readsScriptTable(unseen[0])
		return p.sketchBeside(ctx, s, a, unseen)
	}
	if a.cover.Function != "" {
		s.Gap = needsFunction(a.cover.Function)
	}
	return p.fillJobs(ctx, s, a)
}

func (p *Planner) fillJobs(ctx context.Context, s *hive.Statement, a answer) (err error) {
	if s.Job, err = p.Inputs.jobOf(ctx, s, withBuckets(s, a.plan, a.question)); err != nil {
		return err
	}
	return p.planSorting(ctx, s, a.question)
}

func insertsValues(s *hive.Statement) bool {
	return len(s.Command.Reads) == 0 && len(s.Inserts) == 1 && s.Command.Inserts[0].Values
}

// planValues judges INSERT ... VALUES, whose job needs no plan.
func (p *Planner) planValues(ctx context.Context, s *hive.Statement) error {
	q, err := p.coveredQuestion(ctx, s, p.standIns.AsWritten(s.Command))
	if err == nil {
		s.Gap, err = p.judge.OnValues(ctx, s, q.scope, q.sql, q.lacks(0))
	}
	if err != nil || s.Gap.Kind != hive.NoGap {
		return err
	}
	return p.sketchOver(ctx, s, nil)
}

// askCovered asks for the plan, with stand-ins for what the server does not have. Of a
// function's stand-ins it tries each form, and keeps the first refusal if none will do.
func (p *Planner) askCovered(ctx context.Context, s *hive.Statement) (first answer, _ error) {
	for _, form := range []build.CallForm{build.ReturnsText, build.ReturnsTruth, build.Aggregates} {
		c, err := p.standIns.Cover(ctx, s.Command, form)
		a := answer{cover: c}
		if err != nil || c.Gap.Kind != hive.NoGap {
			return a, err
		}
		if a.question, err = p.coveredQuestion(ctx, s, c); err != nil {
			return a, err
		}
		a.plan, err = p.ask(ctx, s, &a.question)
		if a.refusal = catalog.Refused(err); a.refusal == nil {
			return a, err
		}
		if first.cover == nil {
			first = a
		}
		if c.Function == "" || !c.MayHaveCaused(a.refusal) {
			break
		}
	}
	return first, nil
}

// fillsUnseen names the tables that the script writes and this statement reads, but
// of which the server has no matching partition yet.
func (p *Planner) fillsUnseen(a answer) []string {
	return slices.DeleteFunc(slices.Clone(a.cover.Reads), func(name string) bool {
		scanned := slices.ContainsFunc(a.plan.Scans, func(scan hive.Scan) bool { return scan.Table != nil && scan.Table.Name == name })
		return !p.Tables.FilesOf(name).Gains() || scanned || len(a.plan.Stages) == 0
	})
}

func needsFunction(name string) hive.Gap {
	return hive.Gap{Kind: hive.NeedsFunction, Detail: "the function " + name}
}

func readsScriptTable(name string) hive.Gap {
	return hive.Gap{Kind: hive.ReadsScriptTable, Detail: name}
}

// needsSketch reports a gap that leaves a statement without a plan, though it will run.
func needsSketch(gap hive.Gap) bool {
	return gap.Kind == hive.NeedsFunction || gap.Kind == hive.ReadsScriptTable
}

// gapIn returns why an answer gives the statement no plan of its own, or why Hive would refuse the statement.
func (p *Planner) gapIn(ctx context.Context, s *hive.Statement, a answer) (hive.Gap, error) {
	if a.plan != nil {
		gap, err := p.judge.OnTargets(ctx, s, a.cover, a.plan, a.lacks)
		return cmp.Or(gap, unfedInsert(s, a)), err
	}
	gap := p.gapWithoutPlan(s, a)
	if !needsSketch(gap) {
		return gap, nil
	}
	fault, err := p.judge.OnUnplanned(ctx, s)
	return cmp.Or(fault, gap), err
}

func unfedInsert(s *hive.Statement, a answer) hive.Gap {
	for i := range s.Inserts {
		if len(a.plan.Feeds(i)) == 0 && len(a.cover.Made) == 0 {
			return hive.Gap{Kind: hive.NotModelled, Detail: "the plan shows no rows reaching " + s.Inserts[i].Target}
		}
	}
	return hive.Gap{}
}

func (p *Planner) gapWithoutPlan(s *hive.Statement, a answer) hive.Gap {
	for i, insert := range slices.Backward(s.Inserts) {
		// A policy may refuse the directory that stands in for a target, which is no fault of the script.
		if a.refusal.Quotes(build.BranchDirectory(i)) {
			return readsScriptTable(insert.Target)
		}
	}
	switch c := a.cover; {
	case c.Gap.Kind != hive.NoGap:
		return c.Gap
	case p.judge.LacksClass(a.refusal):
		return hive.Gap{Kind: hive.NeedsFunction, Detail: "a class from ADD JAR"}
	case !c.Replaces || !a.refusal.Cites(catalog.Syntax) && !c.MayHaveCaused(a.refusal):
		return p.judge.GapOf(a.refusal)
	case c.Function != "":
		return needsFunction(c.Function)
	}
	return readsScriptTable("a table")
}

// NotModelled is the gap of a statement whose kind has no plan.
var NotModelled = hive.Gap{Kind: hive.NotModelled, Detail: "only queries and inserts are modelled"}

// Traced returns a statement in terms of the server's tables, where it reads what the script has written. Else it has no inserts.
func (p *Planner) Traced(ctx context.Context, s *hive.Statement) (hql.Command, error) {
	return p.standIns.Traced(ctx, s)
}

// TracedJob plans one insert of such a statement, as the first of a job over the tables as they are now. It returns nil where Hive cannot.
func (p *Planner) TracedJob(ctx context.Context, s *hive.Statement, traced hql.Command, i int) (*hive.Job, error) {
	_, query := build.QueryOf(traced, i)
	if query == "" {
		return nil, nil
	}
	q := question{sql: query, scope: p.Databases.Anywhere(p.Session.Lenient(p.Session.Scope())).With(conf.FetchConversion.Name, "none")}
	q.options.Targets = []explain.Target{{DynamicColumns: len(s.Inserts[i].DynamicColumns)}}
	for _, read := range traced.Reads {
		if err := p.noteSmallTable(ctx, &q, p.Session.Qualify(read)); err != nil {
			return nil, err
		}
	}
	plan, err := p.Catalog.Plans.Plan(ctx, q.scope, q.sql, fmt.Sprintf("the sources of line %d", s.Position.Line), q.options)
	if catalog.Unanswered(err) || err == nil && len(plan.Feeds(0)) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return p.Inputs.jobOver(ctx, s, plan, func(*hive.Input) {})
}

// MayRun reports whether a probe may run the query that stands for a statement: that would run nothing of the user's.
func (p *Planner) MayRun(ctx context.Context, s *hive.Statement, query hql.Command) (bool, error) {
	if s.Traits.RunsCode {
		return false, nil
	}
	return p.Views.mayCall(ctx, query, s.Job.Inputs)
}
