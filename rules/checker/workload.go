package checker

import (
	"context"
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/audit"
	"github.com/hiveset/hiveset/rules/internal/gate"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// Workload is what settings are wanted for: tables, a script, or plain numbers.
type Workload struct {
	// Tables are read, in the partitions that pass Where, and copied into Into if it is not "".
	Tables      []string
	Where, Into string

	Script *Script

	// Files and Bytes describe an input that is no table.
	Files, Bytes int64
}

// Suggest returns one block that serves all of a workload, with every key that acts on the engine.
// Where no target is named, the merge keys are only in Withheld, unless [report.Goals.Merge] is set.
func (c *Checker) Suggest(ctx context.Context, w Workload) (_ report.Suggestion, err error) {
	defer c.public(&err)
	p, err := c.pipeline(ctx)
	if err != nil {
		return report.Suggestion{}, err
	}
	statements, file, err := c.statementsOf(ctx, p, w)
	if err != nil {
		return report.Suggestion{}, err
	}
	server, err := p.server()
	if err != nil {
		return report.Suggestion{}, err
	}
	p.progress("choosing settings")
	verdicts, block := tune.AssessTogether(server, statements, p.goals)
	if file != nil {
		v := c.verdictsOn(file, p.goals)
		v.add(file.Sessions[0], verdicts)
		verdicts = v.sorted()
	}
	return report.Suggestion{Report: c.reportOf(verdicts), Block: block}, nil
}

// statementsOf returns the facts of a workload, and its file if it is a script.
func (c *Checker) statementsOf(ctx context.Context, p pipeline, w Workload) ([]hive.Statement, *script.File, error) {
	names, err := w.tables()
	if err != nil {
		return nil, nil, err
	}
	if w.Script == nil {
		statements, err := c.madeUp(ctx, w, names)
		return statements, nil, err
	}
	file, err := c.readOne(w.Script)
	if err != nil {
		return nil, nil, err
	}
	at := placementOf(file.Sessions[0])
	found, err := p.gather(ctx, p.sourceFor(at.session), facts.Request{File: file.Name}, at)
	if at.leavesOut(func(command hql.Command) bool { return gate.NeedsPlan(command, "") }) {
		for i := range found.Statements {
			found.Statements[i].Rerun.KeepsLayout = "the block also meets the jobs of the template's other branches"
		}
	}
	return found.Statements, file, err
}

// madeUp returns the facts of a job that reads a workload's tables or numbers.
func (c *Checker) madeUp(ctx context.Context, w Workload, names []hql.TableName) ([]hive.Statement, error) {
	switch {
	case len(names) == 0:
		return c.source.Numbers(w.Files, w.Bytes)
	case w.Into == "":
		return c.source.Tables(ctx, names, w.Where, nil)
	}
	into, err := hql.ParseTableName(w.Into)
	if err != nil {
		return nil, &InputError{Err: err}
	}
	return c.source.Tables(ctx, names, w.Where, &into)
}

// tables sees that a workload is of one kind, and returns each of its tables once.
func (w Workload) tables() ([]hql.TableName, error) {
	tables, script, numbers := len(w.Tables) > 0, w.Script != nil, w.Files != 0 || w.Bytes != 0
	switch {
	case tables && script, numbers == (tables || script):
		return nil, badInput("a workload is one of Tables, a Script, or Files with Bytes")
	case !tables && w.Where+w.Into != "":
		return nil, badInput("Where and Into go with Tables")
	case numbers && (w.Files < 1 || w.Files > math.MaxInt32 || w.Bytes < 0 || w.Bytes > hive.MostBytes):
		return nil, badInput("%d files of %d bytes in all is out of range", w.Files, w.Bytes)
	}
	var names []hql.TableName
	for _, text := range w.Tables {
		name, err := hql.ParseTableName(text)
		if err != nil {
			return nil, &InputError{Err: err}
		}
		if !slices.ContainsFunc(names, func(other hql.TableName) bool { return other.String() == name.String() }) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Stats sums up the files that Hive would read of a workload's tables, or in
// the first job of its script. A view gives the tables under it.
func (c *Checker) Stats(ctx context.Context, w Workload) (_ report.Stats, err error) {
	defer c.public(&err)
	inputs, err := c.inputsOf(ctx, w)
	stats := report.Stats{Format: report.Format, Tables: []report.TableStats{}}
	for _, input := range inputs {
		stats.Tables = append(stats.Tables, audit.Summarize(input))
	}
	return stats, err
}

func (c *Checker) inputsOf(ctx context.Context, w Workload) ([]*hive.Input, error) {
	names, err := w.tables()
	if err != nil {
		return nil, err
	}
	var inputs []*hive.Input
	for _, name := range names {
		found, err := c.source.Inputs(ctx, name, w.Where)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, found...)
	}
	if len(names) > 0 {
		return inputs, nil
	}
	statements, _, err := c.statementsOf(ctx, pipeline{sourceFor: c.sourceFor, progress: c.config.Progress}, w) // It needs no goals.
	for _, statement := range statements {
		if statement.Job != nil {
			return statement.Job.Inputs, nil
		}
	}
	return nil, err
}
