package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/templates"
)

func statsCommand() command {
	return command{
		name:    "stats",
		summary: "show a table's partitions, files and bytes, with a histogram of sizes",
		usage:   "hiveset stats TABLE... [--where PREDICATE] [FLAG...]",
		description: `Counts the data files, in subdirectories too. A view shows the tables under it.

Examples:
  hiveset stats --demo
  hiveset stats logs.raw --where "dt = '2026-01-31'" --format json`,
		flags: slices.Concat(sourceFlags(), formatFlags(templates.Stats.Names()), []cli.Flag{whereFlag()}),
		run:   runStats,
	}
}

func whereFlag() cli.Flag {
	return textFlag(inputGroup, "where", "read only the partitions that pass `PREDICATE`")
}

func runStats(c *call) error {
	render, err := chooseFormat(c, templates.Stats)
	if err != nil {
		return err
	}
	workload, err := c.statsWorkload()
	if err != nil {
		return err
	}
	return c.withChecker(func(from *checker.Checker) error {
		stats, err := from.Stats(c.ctx, workload)
		if err != nil {
			return err
		}
		return render(&c.out, stats, c.style(c.stdout))
	})
}

// statsWorkload returns the named tables or, without names, the demo's script.
func (a *arguments) statsWorkload() (checker.Workload, error) {
	switch {
	case len(a.args) > 0:
		return a.tablesWorkload()
	case !a.given("demo") || a.given("where"):
		return checker.Workload{}, usagef("stats needs a table")
	}
	return checker.Workload{Script: demoScript()}, nil
}
