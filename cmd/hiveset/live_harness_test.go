package main_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/report"
)

// lab is one test's database on a real server, and a directory to run hiveset and Beeline in.
type lab struct {
	*testing.T
	server   *hivetest.Server
	session  *hs2.Session
	database string
	dir      string
	// defaults stand for a cluster's settings, scaled down. They travel in the URL.
	defaults []string
	env      []string
	// client is Beeline, or its stand-in.
	client string
}

const labUser = "etl"

func newLab(t *testing.T, defaults ...string) *lab {
	t.Helper()
	return newLabOn(t, hivetest.Shared(t), defaults...)
}

func newLabOn(t *testing.T, server *hivetest.Server, defaults ...string) *lab {
	t.Helper()
	return openLab(t, server, hivetest.BeelineFor(t, server.Version), defaults)
}

const standIn = "beeline-stand-in"

// newReplayLab is newLab for a test that has a transcript, and so runs under -short too.
func newReplayLab(t *testing.T, defaults ...string) *lab {
	t.Helper()
	return openLab(t, hivetest.Transcribed(t, nil), standIn, defaults)
}

// newStandInLab is newLab for a test that claims nothing of Beeline, which takes seconds to start.
func newStandInLab(t *testing.T, defaults ...string) *lab {
	t.Helper()
	return openLab(t, hivetest.Shared(t), standIn, defaults)
}

// newBeelineLab is newReplayLab for a test whose live run needs the real Beeline.
func newBeelineLab(t *testing.T, defaults ...string) *lab {
	t.Helper()
	if testing.Short() || hivetest.Recording() {
		return newReplayLab(t, defaults...)
	}
	return newLab(t, defaults...)
}

func openLab(t *testing.T, server *hivetest.Server, client string, defaults []string) *lab {
	t.Helper()
	l := &lab{T: t, server: server, dir: t.TempDir(), defaults: defaults, client: client}
	l.database = regexp.MustCompile(`\W`).ReplaceAllString(strings.ToLower(t.Name()[strings.LastIndex(t.Name(), "Test"):]), "_")
	l.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "HIVESET_BEELINE=" + client}
	url, err := hs2.ParseURL(server.URL("default"))
	l.must(err)
	l.session, err = hs2.Dial(t.Context(), hs2.Config{URL: url, User: labUser})
	l.must(err)
	t.Cleanup(func() { _ = l.session.Close() })
	l.sql("DROP DATABASE IF EXISTS "+l.database+" CASCADE", "CREATE DATABASE "+l.database, "USE "+l.database)
	return l
}

// unsorted is the setting under which every mapper writes every partition, as Hive 2 and 3 do by default.
func unsorted() string {
	if hivetest.Default() == hivetest.Hive4 {
		return "hive.optimize.sort.dynamic.partition.threshold=-1"
	}
	return "hive.optimize.sort.dynamic.partition=false"
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) same(what string, got, want any) {
	l.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		l.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (l *lab) url() string {
	return strings.TrimSuffix(l.server.URL(l.database)+"?"+strings.Join(l.defaults, ";"), "?")
}

func (l *lab) sql(statements ...string) {
	l.Helper()
	for _, statement := range statements {
		l.rows(statement)
	}
}

// rows returns a query's rows, sorted, with commas between the columns.
func (l *lab) rows(query string) (rows []string) {
	l.Helper()
	err := l.session.Query(l.Context(), query, func(row []string) error {
		rows = append(rows, strings.Join(row, ","))
		return nil
	})
	if err != nil {
		l.Fatalf("%s: %v", query, err)
	}
	slices.Sort(rows)
	return rows
}

// stored returns a path in the database's directory.
func (l *lab) stored(path ...string) string {
	return filepath.Join(l.server.Warehouse, l.database+".db", filepath.Join(path...))
}

// write saves a file. A relative path is taken from the directory in which commands run.
func (l *lab) write(path, text string) {
	l.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.dir, path)
	}
	l.must(os.MkdirAll(filepath.Dir(path), 0o750))
	l.must(os.WriteFile(path, []byte(text), 0o600))
}

// Each file that createSales writes has this much of each region.
const (
	regionRows  = 10
	regionBytes = regionRows * len("00000,r000\n")
)

// createSales makes the table sales, in which every file holds rows of every region, and the
// empty table by_region. It returns the rows, sorted.
func (l *lab) createSales(files, regions int) (rows []string) {
	l.Helper()
	l.sql("CREATE TABLE sales (id STRING, region STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
		"CREATE TABLE by_region (id STRING) PARTITIONED BY (region STRING)")
	for file := range files {
		for row := range regions * regionRows {
			rows = append(rows, fmt.Sprintf("%05d,r%03d", len(rows), row%regions))
		}
		l.write(l.stored("sales", fmt.Sprintf("part-%03d", file)), strings.Join(rows[file*regions*regionRows:], "\n")+"\n")
	}
	return rows
}

func (l *lab) analyzeSales() {
	l.Helper()
	l.sql("ANALYZE TABLE sales COMPUTE STATISTICS", "ANALYZE TABLE sales COMPUTE STATISTICS FOR COLUMNS")
}

// filesPerPartition counts the data files in each partition of a table.
func (l *lab) filesPerPartition(table string) (counts []int) {
	l.Helper()
	for _, partition := range l.glob(table, "*=*") {
		counts = append(counts, len(l.glob(table, filepath.Base(partition), "[^._]*")))
	}
	return counts
}

// glob returns the paths in the database's directory that match a pattern.
func (l *lab) glob(pattern ...string) []string {
	return hivetest.Observed(l.server, "files "+l.stored(pattern...), func() []string {
		paths, err := filepath.Glob(l.stored(pattern...))
		l.must(err)
		return paths
	})
}

// ran is how a command ended.
type ran struct {
	stdout, stderr string
	status         int
}

func (l *lab) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(l.Context(), program, args...)
	// Under -race, each process would sleep for a second as it ends.
	cmd.Dir, cmd.Env = l.dir, slices.Concat(l.env, []string{"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"), "GORACE=atexit_sleep_ms=0"})
	return cmd
}

func (l *lab) finish(cmd *exec.Cmd, wantStatus int) ran {
	l.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		l.must(err)
	}
	got := ran{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if got.status != wantStatus {
		l.Fatalf("%s\nexit status %d, want %d\nstdout:\n%s\nstderr:\n%s", cmd, got.status, wantStatus, got.stdout, got.stderr)
	}
	return got
}

// hiveset runs a command of the product against the lab's database. TestMain puts it on PATH.
func (l *lab) hiveset(wantStatus int, command string, args ...string) ran {
	l.Helper()
	return l.finish(l.command("hiveset", append([]string{command, "-u", l.url(), "-n", labUser}, args...)...), wantStatus)
}

func (l *lab) beeline(wantStatus int, args ...string) {
	l.Helper()
	l.beelineAt(l.url(), wantStatus, args...)
}

func (l *lab) beelineAt(url string, wantStatus int, args ...string) ran {
	l.Helper()
	args = append([]string{"-u", url, "-n", labUser, "-p", "any", "--outputformat=csv2"}, args...)
	return l.finish(l.command(l.client, args...), wantStatus)
}

// check returns the verdict on a script that has one job.
func (l *lab) check(wantStatus int, args ...string) report.Statement {
	l.Helper()
	statements := l.report(wantStatus, args...)
	if len(statements) != 1 {
		l.Fatalf("check reports %d statements, want 1", len(statements))
	}
	return statements[0]
}

// replayed is check with no server.
func (l *lab) replayed(snapshot, script string) report.Statement {
	l.Helper()
	var result report.Report
	l.must(json.Unmarshal([]byte(l.finish(l.command("hiveset", "check", "--format", "json", "--snapshot", snapshot, script), 0).stdout), &result))
	return result.Statements[0]
}

func (l *lab) report(wantStatus int, args ...string) []report.Statement {
	l.Helper()
	var result report.Report
	l.must(json.Unmarshal([]byte(l.hiveset(wantStatus, "check", append(args, "--format", "json")...).stdout), &result))
	return result.Statements
}

// wantErrors checks which rules find an error in the statement as written.
func (l *lab) wantErrors(statement report.Statement, want ...string) {
	l.Helper()
	var got []string
	for _, finding := range statement.Findings {
		if finding.Severity == report.Error {
			got = append(got, finding.Rule)
		}
	}
	if !slices.Equal(got, want) {
		l.Errorf("errors %q, want %q; findings: %+v", got, want, statement.Findings)
	}
}

func (l *lab) wantExpected(what string, got *hive.Range, want int64) {
	l.Helper()
	if got == nil || got.Expected != want {
		l.Errorf("predicted %s: %+v, want %d expected", what, got, want)
	}
}

// wantKilled runs a script as written, and checks the limit at which Hive kills it.
func (l *lab) wantKilled(script, reason string) {
	l.Helper()
	offset := l.server.LogOffset()
	l.beeline(2, "-f", script)
	jobs := l.server.Jobs(offset)
	if !slices.ContainsFunc(jobs, func(job hivetest.Job) bool { return strings.Contains(job.KillReason, reason) }) {
		l.Fatalf("no job was killed with %q: %+v", reason, jobs)
	}
}

// runTuned runs the output of prepend in Beeline, and returns that output.
func (l *lab) runTuned(args ...string) string {
	l.Helper()
	tuned := l.hiveset(0, "prepend", args...).stdout
	l.Log(tuned)
	l.write("tuned.hql", tuned)
	l.beeline(0, "-f", "tuned.hql")
	return tuned
}
