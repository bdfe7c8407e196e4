package catalog

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

func TestMain(m *testing.M) { os.Exit(hivetest.Main(m)) }

func TestReplayOnOlderReleases(t *testing.T) {
	hivetest.ReplayOn(t, hivetest.Hive2, TestOnHiveDescribes, TestOnHiveListsWhatHiveReads, TestOnHiveAViewsTextIsReadPastTabs,
		TestOnHiveManyPartitionsAreExplainedInSlices, TestOnHiveDescribingATableFetchesFewPartitions)
	hivetest.ReplayOn(t, hivetest.Hive3, TestOnHiveLockedDown)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func check[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(hive.Directory{}, "Modified")); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func connect(t *testing.T, address, user string) *hs2.Session {
	t.Helper()
	url, err := hs2.ParseURL(address)
	must(t, err)
	session, err := hs2.Dial(t.Context(), hs2.Config{URL: url, User: user})
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func open(t *testing.T, address, user string) *Catalog {
	t.Helper()
	c, err := Open(t.Context(), connect(t, address, user), Options{})
	must(t, err)
	return c
}

// execute runs statements, and returns the first column of the last one's rows.
func execute(t *testing.T, session querier, statements ...string) (lines []string) {
	t.Helper()
	for _, statement := range statements {
		lines = nil
		if err := session.Query(t.Context(), statement, func(row []string) error { lines = append(lines, row[0]); return nil }); err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
	}
	return lines
}

// writeFile makes a file in which every two bytes are a row.
func writeFile(t *testing.T, path string, bytes int) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte(strings.Repeat("1\n", bytes/2)), 0o600))
}

// ladder creates a table whose partition p=N, from 1, holds one file of 2N bytes
// and one of 10. The metastore knows their sizes only if they are recorded.
func ladder(t *testing.T, server *hivetest.Server, session querier, name string, partitions int, recorded bool) {
	t.Helper()
	database, table, _ := strings.Cut(name, ".")
	execute(t, session, "CREATE DATABASE IF NOT EXISTS "+database, "CREATE EXTERNAL TABLE "+name+" (id int) PARTITIONED BY (p int)")
	add := "ALTER TABLE " + name + " ADD"
	for p := 1; p <= partitions; p++ {
		add += fmt.Sprintf(" PARTITION (p=%d)", p)
	}
	execute(t, session, add)
	for p := 1; p <= partitions; p++ {
		dir := fmt.Sprintf("%s/%s.db/%s/p=%d/", server.Warehouse, database, table, p)
		writeFile(t, dir+"a", 2*p)
		writeFile(t, dir+"b", 10)
	}
	if recorded {
		execute(t, session, "ANALYZE TABLE "+name+" PARTITION (p) COMPUTE STATISTICS NOSCAN")
	}
}

// asJob is a scope in which a plain SELECT has a plan that names its paths.
var asJob = Scope{}.With(conf.FetchConversion.Name, "none")

func plannedScan(t *testing.T, c *Catalog, scope Scope, from string) hive.Scan {
	t.Helper()
	plan, err := c.Plans.Plan(t.Context(), scope, "SELECT * FROM "+from, from, explain.Options{})
	must(t, err)
	return plan.Scans[0]
}

func inputOf(t *testing.T, c *Catalog, from string) *hive.Input {
	t.Helper()
	scan := plannedScan(t, c, asJob, from)
	directories, err := c.Files.Directories(t.Context(), scan, !strings.Contains(from, " WHERE "))
	must(t, err)
	return &hive.Input{Table: scan.Table, Partitions: scan.Partitions, Directories: directories}
}

func totalsOf(input *hive.Input) string {
	files, bytes, origin := input.Totals()
	return fmt.Sprintf("%d partitions, %d files, %d bytes, %s", len(input.Partitions), files, bytes, origin)
}

// wiretap stands between a catalog and a real session. It notes each statement,
// and lets a test change the lines of a reply.
type wiretap struct {
	querier
	sent   []string
	before func(sql string)
	tamper func(sql string, lines []string) []string
}

func tap(c *Catalog) *wiretap {
	w := &wiretap{querier: c.session.connection}
	c.session.connection = w
	return w
}

func (w *wiretap) Query(ctx context.Context, sql string, row func([]string) error) error {
	if w.sent = append(w.sent, sql); w.before != nil {
		w.before(sql)
	}
	if w.tamper == nil || !strings.HasPrefix(sql, "dfs") {
		return w.querier.Query(ctx, sql, row)
	}
	var lines []string
	if err := w.querier.Query(ctx, sql, func(row []string) error { lines = append(lines, row[0]); return nil }); err != nil {
		return err
	}
	for _, line := range w.tamper(sql, lines) {
		if err := row([]string{line}); err != nil {
			return err
		}
	}
	return nil
}

func (w *wiretap) count(prefix string) (n int) {
	for _, sql := range w.sent {
		if strings.HasPrefix(sql, prefix) {
			n++
		}
	}
	return n
}

func listed(files ...hive.File) hive.Directory {
	directory := hive.Directory{Origin: hive.FromListing}
	for _, file := range files {
		directory.Add(file)
	}
	return directory
}
