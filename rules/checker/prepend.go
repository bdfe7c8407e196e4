package checker

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

// Prepend returns a script with a block of SETs in front of each statement that
// needs one, a last block that sets their keys back, and the report on it. Blocks from an earlier run are replaced and a
// byte-order mark is dropped; every other byte is kept.
func (c *Checker) Prepend(ctx context.Context, name string, text []byte) ([]byte, report.Report, error) {
	return c.PrependScript(ctx, &Source{Name: name, Text: text})
}

// PrependScript is Prepend for a script that has been read.
func (c *Checker) PrependScript(ctx context.Context, source *Source) (_ []byte, _ report.Report, err error) {
	defer c.public(&err)
	file, err := c.readOne(source)
	if err != nil {
		return nil, report.Report{}, err
	}
	p, err := c.tuning(ctx)
	if err != nil {
		return nil, report.Report{}, err
	}
	v, edits := c.verdictsOn(file, p.goals), map[int]hql.Edit{}
	at := v.placements[0]
	// The branches that today's variables leave out run on other days, so they get their blocks too.
	if every := at.everyBranch(); every != nil {
		others, err := p.assess(ctx, facts.Request{File: file.Name}, every)
		if err == nil {
			err = c.addEdits(edits, others)
		}
		if err != nil {
			return nil, report.Report{}, err
		}
		maps.DeleteFunc(edits, func(stored int, _ hql.Edit) bool { return !at.leavesOut(stored) })
		tune.NoteNeeds(others.Statements)
		for _, s := range others.Statements {
			at.needs[s.Index] = s.KeepsFiles
		}
	}
	today, err := p.run(ctx, v)
	if err == nil {
		err = c.addEdits(edits, today)
	}
	if err != nil {
		return nil, report.Report{}, err
	}
	return at.apply(edits), c.reportOf(v.sorted()), nil
}

// tuning returns the pipeline for settings that are to be applied.
func (c *Checker) tuning(ctx context.Context) (pipeline, error) {
	p, err := c.pipeline(ctx)
	p.goals.ChangedOnly, p.rewrite = p.goals.ChangedOnly || !p.goals.Full, c.config.Rewrite
	return p, err
}

// addEdits gives each stored statement the blocks of the statements that it stands for.
func (c *Checker) addEdits(edits map[int]hql.Edit, a assessment) (err error) {
	for stored, group := range a.placement.groups(a.Statements) {
		verdict := a.verdicts[group[0]]
		block, undo := verdict.Block, verdict.Undo
		block.Settings = slices.Concat(block.Settings, verdict.Restated)
		for _, i := range group[1:] {
			block.Settings, undo = joined(block.Settings, a.verdicts[i].Settings), joined(undo, a.verdicts[i].Undo)
		}
		edit := hql.Edit{DistributeBy: a.clauses(group), OldBeeline: c.source.Version().Major() < 3}
		if edit.Block, err = c.block(verdict, block); err != nil {
			return err
		}
		if edit.After, err = c.block(verdict, report.Block{Settings: undo}); err != nil {
			return err
		}
		edits[stored] = edit
	}
	return nil
}

// block returns the text of a block for a statement.
func (c *Checker) block(verdict report.Statement, block report.Block) (string, error) {
	if !slices.ContainsFunc(block.Settings, report.Setting.Changed) {
		return "", nil
	}
	if !c.config.Goals.Full {
		block.Kept = nil
	}
	render := c.config.Block
	if render == nil {
		render = templates.Prepend[0].Render
	}
	var text strings.Builder
	err := render(&text, report.Suggestion{Report: c.reportOf([]report.Statement{verdict}), Block: block}, templates.Style{})
	return text.String(), err
}
