package checker

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

// Prepend returns a script with a block of SETs in front of each statement that
// needs one, a last block that sets their keys back, and the report on it. Blocks from an earlier run are replaced and a
// byte-order mark is dropped; every other byte is kept.
func (c *Checker) Prepend(ctx context.Context, name string, text []byte) ([]byte, report.Report, error) {
	script, err := ParseScript(name, text)
	if err != nil {
		return nil, report.Report{}, err
	}
	return c.PrependScript(ctx, script)
}

// PrependScript is Prepend for a script that has been read.
func (c *Checker) PrependScript(ctx context.Context, script *Script) (_ []byte, _ report.Report, err error) {
	defer c.public(&err)
	facts, result, err := c.tuneAs(ctx, script, assessing{source: c.sourceOf(script), stored: ownText})
	if err != nil {
		return nil, result, err
	}
	edits := make([]hql.Edit, len(facts))
	for i, statement := range result.Statements {
		edits[i] = hql.Edit{Statement: statement.Index, DistributeBy: byClause(&facts[i], facts[i].Rewritten), OldBeeline: result.HiveVersion.Major() < 3}
		statement.Settings = slices.Concat(statement.Settings, statement.Restated)
		if edits[i].Block, err = c.block(result, i, statement.Block); err != nil {
			return nil, result, err
		}
		if edits[i].After, err = c.block(result, i, report.Block{Settings: statement.Undo}); err != nil {
			return nil, result, err
		}
	}
	return script.parsed.Apply(edits), result, nil
}

// distributions holds DISTRIBUTE BY keys by statement and INSERT clause.
type distributions = map[int]map[int]string

// tuneRewriting tunes a script for one run.
func (c *Checker) tuneRewriting(ctx context.Context, script *Script, source *facts.Source) ([]hive.Statement, report.Report, error) {
	return c.tuneAs(ctx, script, assessing{source: source})
}

// tuneAs tunes a script, and again with the clauses that it turns out to want.
func (c *Checker) tuneAs(ctx context.Context, script *Script, a assessing) ([]hive.Statement, report.Report, error) {
	facts, result, err := c.tune(ctx, script, a, nil)
	if clauses := wantedClauses(facts, result); c.config.Rewrite && len(clauses) > 0 {
		return c.tune(ctx, script, a, clauses)
	}
	return facts, result, err
}

func (c *Checker) tune(ctx context.Context, script *Script, a assessing, clauses distributions) ([]hive.Statement, report.Report, error) {
	goals, cluster, err := c.config.ResolveGoals()
	if err == nil {
		err = c.discover(ctx, cluster)
	}
	if err != nil {
		return nil, report.Report{}, err
	}
	goals.ChangedOnly = goals.ChangedOnly || !goals.Full
	a.request = facts.Request{File: script.name, Script: script.parsed, Rewrites: clauses}
	a.goals, a.progress = goals, c.config.Progress
	a.server = func() (hive.Server, error) { return c.server(ctx, cluster) }
	facts, verdicts, err := a.run(ctx)
	if err != nil {
		return nil, report.Report{}, err
	}
	return facts.Statements, c.reportOf(verdicts), nil
}

// block returns the text of a block for one of a report's statements.
func (c *Checker) block(result report.Report, i int, block report.Block) (string, error) {
	one := report.Suggestion{Report: result, Block: block}
	if !slices.ContainsFunc(one.Settings, report.Setting.Changed) {
		return "", nil
	}
	one.Statements = result.Statements[i : i+1]
	if !c.config.Goals.Full {
		one.Kept = nil
	}
	render := c.config.Block
	if render == nil {
		render = templates.Prepend[0].Render
	}
	var text strings.Builder
	err := render(&text, one, templates.Style{})
	return text.String(), err
}

func wantedClauses(facts []hive.Statement, result report.Report) distributions {
	clauses := distributions{}
	for i, statement := range result.Statements {
		keys := map[int]string{}
		for write, insert := range statement.Inserts {
			keys[write] = insert.DistributeBy
		}
		if found := byClause(&facts[i], keys); len(found) > 0 {
			clauses[statement.Index] = found
		}
	}
	return clauses
}

// byClause returns the keys of the writes that have both keys and an INSERT clause to take them.
func byClause(s *hive.Statement, byWrite map[int]string) map[int]string {
	found := map[int]string{}
	for write, keys := range byWrite {
		if at, spelled := s.Clause(write); spelled && keys != "" {
			found[at] = keys
		}
	}
	return found
}
