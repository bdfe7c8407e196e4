package checker

import (
	"context"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/internal/audit"
	"github.com/hiveset/hiveset/rules/report"
)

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
