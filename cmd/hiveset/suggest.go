package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

func suggestCommand() command {
	return command{
		name:    "suggest",
		summary: "print one block of SETs for tables, a script or plain numbers",
		usage: `hiveset suggest TABLE... [--where PREDICATE] [--into TARGET | --merge] [FLAG...]
hiveset suggest -f SCRIPT [FLAG...]
hiveset suggest --files N --bytes SIZE [--partitions N] [--merge] [FLAG...]
hiveset suggest --path DIR [FLAG...]`,
		description: `Prints every key that acts on the engine, each with its reason. Merge keys are
comments, unless --into, -f or --merge says what the target is.
Exits 1 if a finding at or above --fail-on is still there after tuning.

Examples:
  hiveset suggest --files 2500000 --bytes 4GB --target-mappers 16
  hiveset suggest logs.raw --where "dt >= '2026-01-01'" --into dw.events
  hiveset suggest -f load.hql --format airflow`,
		flags: slices.Concat(tuningFlags(), historyFlags(), pathFlags(), formatFlags(templates.Suggest.Names()), []cli.Flag{
			whereFlag(),
			switchFlag(goalGroup, "merge", "merge small files: the target is a plain ORC, Parquet or text table"),
			textFlag(inputGroup, "into", "the job copies the tables into `TARGET`"),
			textFlag(inputGroup, "file", "one block for all of `SCRIPT`", "f"),
			textFlag(inputGroup, "files", "the job reads `N` files; needs no server"),
			textFlag(inputGroup, "bytes", "total `SIZE` of those files"),
		}),
		run: runSuggest,
	}
}

func runSuggest(c *call) error {
	if c.wantsPath() {
		return runSuggestPath(c)
	}
	threshold, err := c.threshold()
	if err != nil {
		return err
	}
	render, err := chooseFormat(c, templates.Suggest)
	if err != nil {
		return err
	}
	workload, err := c.workload()
	if err != nil {
		return err
	}
	var suggestion report.Suggestion
	err = c.withChecker(func(from *checker.Checker) (err error) {
		if suggestion, err = from.Suggest(c.ctx, workload); err != nil {
			return err
		}
		return render(&c.out, suggestion, c.style(c.stdout))
	})
	if err != nil {
		return err
	}
	// Other formats have no place for a comment.
	if advice := templates.MergeAdvice(suggestion.Report); len(suggestion.Withheld) > 0 && !strings.Contains(c.out.String(), advice) {
		c.closing.WriteString("hiveset: " + advice + "\n")
	}
	return c.reportRemaining(suggestion.Report, threshold)
}

func (c *call) workload() (w checker.Workload, err error) {
	c.config.Goals.Merge = c.given("merge")
	switch tables, file, numbers := len(c.args) > 0, c.given("file"), c.given("files") || c.given("bytes"); {
	case tables && file, tables && numbers, file && numbers:
		err = usagef("give one of tables, -f SCRIPT, or --files with --bytes")
	case tables:
		return c.tablesWorkload()
	case c.given("where") || c.given("into"):
		err = usagef("--where and --into go with tables")
	case numbers:
		return c.numbersWorkload()
	case file:
		w.Script, err = c.readScript(c.flags.String("file"))
	case c.given("demo"):
		w.Script = demoScript()
	default:
		err = usagef("suggest needs tables, -f SCRIPT, or --files with --bytes")
	}
	return w, err
}

// tablesWorkload reads the arguments as tables. It finds a bad name before any connection is made.
func (a *arguments) tablesWorkload() (checker.Workload, error) {
	w := checker.Workload{Tables: a.args, Where: a.flags.String("where"), Into: a.flags.String("into")}
	for _, arg := range a.args {
		if strings.EqualFold(filepath.Ext(arg), ".hql") {
			return w, usagef("%s looks like a script, not a table: use check, or suggest -f", arg)
		}
		if _, err := hql.ParseTableName(arg); err != nil {
			return w, usageError{err}
		}
	}
	if _, err := hql.ParseTableName(w.Into); err != nil && a.given("into") {
		return w, usagef("--into: %w", err)
	}
	return w, nil
}

func (a *arguments) numbersWorkload() (checker.Workload, error) {
	if !a.given("files") || !a.given("bytes") {
		return checker.Workload{}, usagef("--files and --bytes go together")
	}
	o := a.options()
	w := checker.Workload{Files: o.count("files"), Bytes: o.size("bytes", 0)}
	return w, o.err
}
