package main

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/templates"
)

const plainJobGroup = "Plain MapReduce job"

func pathFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(plainJobGroup, "path", "the job reads `DIR`: local, hdfs://, or - for the output of hdfs dfs -ls -R; --format is "+templates.Choices(templates.Path.Names())),
		textFlag(plainJobGroup, "client-heap", "heap `SIZE` of the client that submits it (default 1GB)"),
		textFlag(plainJobGroup, "hadoop-version", "`VERSION` of Hadoop; 1 has JVM reuse (default 3)"),
	}
}

// wantsPath reports whether suggest is asked about a plain job.
func (a *arguments) wantsPath() bool {
	return a.given("path") || a.given("client-heap") || a.given("hadoop-version")
}

func runSuggestPath(c *call) error {
	if err := c.checkPathFlags(); err != nil {
		return err
	}
	threshold, err := c.threshold()
	if err != nil {
		return err
	}
	render, err := chooseFormat(c, templates.Path)
	if err != nil {
		return err
	}
	job, err := c.pathJob()
	if err != nil {
		return err
	}
	suggestion, err := checker.SuggestPath(c.ctx, c.config, job)
	if err != nil {
		return err
	}
	if err := errors.Join(render(&c.out, suggestion, c.style(c.stdout)), templates.PathSummary(&c.closing, suggestion, c.style(c.stderr))); err != nil {
		return err
	}
	suggestion.Statements[0].File = "" // A directory has no line and column to point at.
	return c.reportRemaining(suggestion.Report, threshold)
}

func (a *arguments) checkPathFlags() error {
	if !a.given("path") {
		return usagef("--client-heap and --hadoop-version go with --path")
	}
	if len(a.args) > 0 {
		return usagef("--path takes one directory and no tables, but %q follows it", a.args[0])
	}
	for _, name := range []string{"file", "files", "bytes", "where", "into", "merge", "partitions", "probe", "keep", "snapshot", "demo", "record"} {
		if a.given(name) {
			return usagef("--path and --%s do not go together", name)
		}
	}
	return nil
}

func (c *call) pathJob() (checker.PathJob, error) {
	o := c.options()
	job := checker.PathJob{
		Path:            c.flags.String("path"),
		ClientHeapBytes: o.size("client-heap", 1),
		Hadoop1:         option(o, "hadoop-version", isHadoop1),
	}
	if job.Path == "-" {
		job.Path, job.Listing = "standard input", c.stdin
	}
	return job, o.err
}

var hadoopVersionForm = regexp.MustCompile(`^[1-9](\.\w[\w.-]*)?$`)

func isHadoop1(version string) (bool, error) {
	if !hadoopVersionForm.MatchString(version) {
		return false, fmt.Errorf("unknown Hadoop version %q: want one such as 1.2, 2.10 or 3", version)
	}
	return version[0] == '1', nil
}
