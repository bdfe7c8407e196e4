package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

func checkCommand() command {
	return command{
		name:    "check",
		summary: "predict a script's mappers, reducers and files, and find what would kill it",
		usage:   "hiveset check SCRIPT|DIRECTORY... [FLAG...]\nhiveset check -e SQL [FLAG...]",
		description: `Shows each statement's figures as written and as tuned, then the findings.
Exits 1 if a statement, as written, has a finding at or above --fail-on.
The script is not run. "-" is standard input.

Examples:
  hiveset check --demo
  hiveset check -u jdbc:hive2://host:10000/dw load.hql --hivevar dt=2026-01-31
  hiveset check --offline --format sarif jobs/ > hiveset.sarif`,
		flags: slices.Concat(tuningFlags(), formatFlags(templates.Check.Names()), []cli.Flag{
			textFlag(inputGroup, "execute", "check this `SQL`", "e"),
			textFlag(inputGroup, "file", "check this `SCRIPT`", "f"),
		}),
		run: runCheck,
	}
}

func runCheck(c *call) error {
	threshold, err := c.threshold()
	if err != nil {
		return err
	}
	render, err := chooseFormat(c, templates.Check)
	if err != nil {
		return err
	}
	scripts, err := c.scriptsToCheck()
	if err != nil {
		return err
	}
	parsed := make([]*checker.Script, len(scripts))
	for i, s := range scripts {
		parsed[i] = s.Script
	}
	var result report.Report
	err = c.withChecker(func(from *checker.Checker) (err error) {
		if result, err = from.CheckScripts(c.ctx, parsed...); err != nil {
			return err
		}
		return render(&c.out, result, c.style(c.stdout))
	})
	if err != nil {
		return err
	}
	return findingsIf(result.FailsAsWritten(threshold))
}

func (c *call) scriptsToCheck() ([]script, error) {
	paths, err := expandDirectories(c.scriptPaths())
	switch {
	case err != nil:
		return nil, err
	case c.given("execute") && len(paths) > 0:
		return nil, usagef("give scripts or -e, not both")
	case c.given("execute"):
		s, err := parseScript("<sql>", []byte(c.flags.String("execute")))
		return []script{s}, err
	case len(paths) == 0 && c.given("demo"):
		s, err := demoScript()
		return []script{s}, err
	case len(paths) == 0:
		return nil, usagef("check needs a script, a directory or -e SQL")
	}
	scripts := make([]script, len(paths))
	for i, path := range paths {
		if scripts[i], err = c.readScript(path); err != nil {
			return nil, err
		}
	}
	return scripts, nil
}
