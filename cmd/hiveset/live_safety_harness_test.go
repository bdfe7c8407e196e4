package main_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	// noStatistics spares each insert the job that gathers them.
	noStatistics   = "hive.stats.autogather=false"
	anyPartitions  = "hive.exec.dynamic.partition.mode=nonstrict"
	commaSeparated = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
)

// subtest shares the lab's database and directory.
func (l *lab) subtest(name string, test func(l *lab)) {
	l.Run(name, func(t *testing.T) {
		sub := *l
		sub.T = t
		test(&sub)
	})
}

// freshSession starts as the sessions of hiveset and Beeline do. The caller closes it.
func (l *lab) freshSession() *hs2.Session {
	l.Helper()
	url, err := hs2.ParseURL(l.server.URL("default"))
	l.must(err)
	session, err := hs2.Dial(l.Context(), hs2.Config{URL: url, User: labUser})
	l.must(err)
	l.must(session.Query(l.Context(), "USE "+l.database, nil))
	for _, setting := range l.defaults {
		l.must(session.Query(l.Context(), "SET "+setting, nil))
	}
	return session
}

func (l *lab) statementsOf(script string) []hql.Statement {
	l.Helper()
	read, err := hql.Read([]byte(script))
	l.must(err)
	return read.Statements
}

// runInSession runs a script to its end, without the seconds that Beeline takes to start.
func (l *lab) runInSession(script string) {
	l.Helper()
	session := l.freshSession()
	defer session.Close()
	for _, statement := range l.statementsOf(script) {
		if err := session.Query(l.Context(), statement.Text, nil); err != nil {
			l.Fatalf("%s: %v\nin the script:\n%s", statement.Text, err, script)
		}
	}
}

// withAnyVerdict runs a command that must finish, whether or not its findings fail the script.
func (l *lab) withAnyVerdict(command string, args ...string) ran {
	l.Helper()
	var stdout, stderr strings.Builder
	cmd := l.command("hiveset", append([]string{command, "-u", l.url(), "-n", labUser}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		l.must(err)
	}
	got := ran{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if got.status != 0 && got.status != 1 {
		l.Fatalf("%s\nexit status %d, want 0 or 1\nstdout:\n%s\nstderr:\n%s", cmd, got.status, got.stdout, got.stderr)
	}
	return got
}

// verdictsOn returns the statements that check reports, whether or not they pass.
func (l *lab) verdictsOn(args ...string) []report.Statement {
	l.Helper()
	var result report.Report
	l.must(json.Unmarshal([]byte(l.withAnyVerdict("check", append(args, "--format", "json")...).stdout), &result))
	return result.Statements
}

// severityOfRule returns how grave a rule finds the statement as written.
func severityOfRule(statement report.Statement, rule string) report.Severity {
	at := slices.IndexFunc(statement.Findings, func(finding report.Finding) bool { return finding.Rule == rule })
	if at < 0 {
		return report.None
	}
	return statement.Findings[at].Severity
}

// idLineBytes is the length of each line that createIDs writes.
const idLineBytes = 100

// createIDs makes a text table (id, padding) whose files hold the ids from 0 up, in order.
func (l *lab) createIDs(table string, files, rowsEach int, properties string) {
	l.Helper()
	l.sql("CREATE TABLE " + table + " (id INT, padding STRING)" + commaSeparated + " " + properties)
	for file := range files {
		var text strings.Builder
		for row := range rowsEach {
			fmt.Fprintf(&text, "%06d,%s\n", file*rowsEach+row, strings.Repeat("x", idLineBytes-len("000000,\n")))
		}
		l.write(l.stored(table, fmt.Sprintf("part-%03d", file)), text.String())
	}
}

// visibleFiles returns the content of each file under a directory that Hive does not take for hidden.
func (l *lab) visibleFiles(dir string) map[string]string {
	l.Helper()
	files := map[string]string{}
	l.must(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != "." && strings.ContainsAny(entry.Name()[:1], "._")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || entry.IsDir():
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	}))
	return files
}
