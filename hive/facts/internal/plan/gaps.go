package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/verdict"
	"github.com/hiveset/hiveset/hive/internal/build"
)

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
		gap, err := p.judge.OnTargets(ctx, s, verdict.Planned{Cover: a.cover, Plan: a.plan, Lacks: a.lacks})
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
