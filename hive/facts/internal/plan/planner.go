// Package plan gives a statement its jobs: the plan from EXPLAIN, or a sketch where there can be none, with the files that they read.
package plan

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/standin"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/facts/internal/verdict"
	"github.com/hiveset/hiveset/hive/internal/build"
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
	catalog  *catalog.Catalog
	standIns *standin.Writer
	judge    *verdict.Judge
	views    *Views
	inputs   *Inputs
	brief    func(statement int) bool
}

// New returns a planner.
func New(c *catalog.Catalog, s *state.State, standIns *standin.Writer, judge *verdict.Judge, options Options) *Planner {
	views := &Views{s, c, options.InClientsSession}
	return &Planner{s, c, standIns, judge, views, &Inputs{s, c, views}, options.Brief}
}

// Views returns the part that looks through views.
func (p *Planner) Views() *Views { return p.views }

// Inputs returns the part that finds the files of tables.
func (p *Planner) Inputs() *Inputs { return p.inputs }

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
	if s.Job, err = p.inputs.jobOf(ctx, s, withBuckets(s, a.plan, a.question)); err != nil {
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
