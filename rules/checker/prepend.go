package checker

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

// Prepend returns a script with a block of SETs in front of each statement that
// needs one, a last block that sets their keys back, and the report on it. Blocks from an earlier run are replaced and a
// byte-order mark is dropped; every other byte is kept.
func (c *Checker) Prepend(ctx context.Context, name string, text []byte) ([]byte, report.Report, error) {
	return c.PrependScript(ctx, &Script{Name: name, Text: text})
}

// PrependScript is Prepend for a script that has been read.
func (c *Checker) PrependScript(ctx context.Context, source *Script) (_ []byte, _ report.Report, err error) {
	defer c.public(&err)
	file, err := c.readOne(source)
	if err != nil {
		return nil, report.Report{}, err
	}
	p, err := c.tuning(ctx)
	if err != nil {
		return nil, report.Report{}, err
	}
	v := c.verdictsOn(file, p.goals)
	a, err := p.run(ctx, v)
	if err != nil {
		return nil, report.Report{}, err
	}
	edits, err := c.edits(a)
	if err != nil {
		return nil, report.Report{}, err
	}
	return a.placement.apply(edits), c.reportOf(v.sorted()), nil
}

// tuning returns the pipeline for settings that are to be applied.
func (c *Checker) tuning(ctx context.Context) (pipeline, error) {
	p, err := c.pipeline(ctx)
	p.goals.ChangedOnly, p.rewrite = p.goals.ChangedOnly || !p.goals.Full, c.config.Rewrite
	return p, err
}

// edits gives each stored statement the blocks of the statements that it stands for.
// A branch that today's variables leave out keeps those that it has.
func (c *Checker) edits(a assessment) (_ map[int]hql.Edit, err error) {
	edits := map[int]hql.Edit{}
	for _, stored := range a.placement.leftOut() {
		edits[stored] = hql.Edit{KeepsBlocks: a.placement.footings[stored].Enclosable}
	}
	for stored, group := range a.placement.groups(a.Statements) {
		verdict := a.verdicts[group[0]]
		block, undo := verdict.Block, verdict.Undo
		block.Settings = slices.Concat(block.Settings, verdict.Restated)
		for _, i := range group[1:] {
			block.Settings, undo = joined(block.Settings, a.verdicts[i].Settings), joined(undo, a.verdicts[i].Undo)
		}
		edit := hql.Edit{DistributeBy: a.clauses(group), OldBeeline: c.source.Version().Major() < 3}
		if edit.Block, err = c.block(verdict, block); err != nil {
			return nil, err
		}
		if edit.After, err = c.block(verdict, report.Block{Settings: undo}); err != nil {
			return nil, err
		}
		edits[stored] = edit
	}
	return edits, nil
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
