package checker

import (
	"context"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// Check predicts each statement of a script, as written and as tuned, and
// reports the findings. It runs none of them. Findings give the script that name.
func (c *Checker) Check(ctx context.Context, name string, text []byte) (report.Report, error) {
	script, err := ParseScript(name, text)
	if err != nil {
		return report.Report{}, err
	}
	return c.CheckScripts(ctx, script)
}

// CheckScripts is Check for several scripts, each as a session of its own.
func (c *Checker) CheckScripts(ctx context.Context, scripts ...*Script) (_ report.Report, err error) {
	defer c.public(&err)
	facts := make([][]hive.Statement, len(scripts))
	a, err := c.prepare(ctx, func() (err error) {
		for i := 0; i < len(scripts) && err == nil; i++ {
			c.config.Progress("reading " + scripts[i].name)
			facts[i], err = c.inspector.Script(ctx, scripts[i].name, scripts[i].parsed, nil)
		}
		return err
	})
	if err != nil {
		return report.Report{}, err
	}
	var statements []report.Statement
	for i := 0; i < len(scripts) && ctx.Err() == nil; i++ {
		c.config.Progress("assessing " + scripts[i].name)
		statements = append(statements, tune.Assess(a.server, facts[i], a.goals)...)
	}
	return a.report(statements), ctx.Err()
}
