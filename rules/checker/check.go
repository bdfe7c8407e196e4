package checker

import (
	"context"

	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/rules/report"
)

// Check predicts each statement of a script, as written and as tuned, and
// reports the findings. It runs none of them. Findings give the script that name.
func (c *Checker) Check(ctx context.Context, name string, text []byte) (report.Report, error) {
	return c.CheckScripts(ctx, &Script{Name: name, Text: text})
}

// CheckScripts is Check for several scripts, each as a session of its own. A
// fault in one is an error, and ends them all.
func (c *Checker) CheckScripts(ctx context.Context, scripts ...*Script) (_ report.Report, err error) {
	defer c.public(&err)
	files := make([]*script.File, len(scripts))
	for i, source := range scripts {
		if files[i], err = c.readOne(source); err != nil {
			return report.Report{}, err
		}
	}
	result, err := c.checkFiles(ctx, files, Batch{}, true)
	if err != nil {
		return report.Report{}, err
	}
	return result, nil
}

// Batch is the work of [Checker.CheckAll].
type Batch struct {
	Sources []Source
	// Baseline, if not nil, marks the findings that it holds.
	Baseline *Baseline
	// Each, if not nil, gets the report on each file as soon as it and those before it are done.
	Each func(report.Report)
	// Alone makes a fault the error, as Check does, if the batch comes to one session and the baseline lacks that fault.
	Alone bool
}

// CheckAll checks the files of a repository, over [Config.Jobs] sessions. A script
// that cannot be read or checked gets one finding that has a Fault, and the others go on.
//
// An error means that the work was cut short, as by a lost server. The report
// then holds the scripts that were done by then.
func (c *Checker) CheckAll(ctx context.Context, batch Batch) (_ report.Report, err error) {
	defer c.public(&err)
	files := c.read(batch.Sources...)
	return c.checkFiles(ctx, files, batch, batch.Alone && len(files) == 1 && len(files[0].Sessions) <= 1)
}
