package hql_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func TestMain(m *testing.M) { os.Exit(hivetest.Main(m)) }

func TestOnHive(t *testing.T) {
	runOnHive(t, hivetest.BeelineFor(t, hivetest.Default()), "jdbc:hive2://"+hivetest.Shared(t).Addr())
}

// runOnHive gives Beeline one script, with a block before every statement, that
// holds each kind of SQL that hql and build write. It starts no job.
func runOnHive(t *testing.T, beeline, url string) {
	const awkward = "a'\";\n\r\t-- ${system:user.name} {{ x }} /* 中\b\x1b[A\\"
	src := "\uFEFFCREATE DATABASE IF NOT EXISTS hql_test; USE hql_test;\n" +
		"CREATE TEMPORARY TABLE s (a int, b string, d string);\n" +
		"# it's; a note\n  SELECT 'got', 1 /* a /* nested */ comment */ + 1; /* lead */ SELECT 'got', ';--'; -- \xd6\xd0\xd5\x5c\n" +
		"-- " + hql.CommentText(awkward+"\nSELECT 'got', 'a statement from a comment';") + "\n" +
		"\uFEFFSELECT 'got', hex(" + hql.QuoteString(awkward) + "), hex(" + hql.QuoteString("$") + ") AS " + hql.QuoteName("a`b c") + ";\n" +
		"SELECT 'got', '${hiveconf:a}';\n"
	for _, query := range rewrittenQueries(t) {
		src += "EXPLAIN " + query + ";\n"
	}
	path := filepath.Join(t.TempDir(), "script.hql")
	script := hql.MustRead(t, strings.ReplaceAll(src+"DROP TABLE s; USE default; DROP DATABASE hql_test", "\n", "\r\n"))
	if err := os.WriteFile(path, hql.BlockEverything(script), 0o600); err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	command := exec.CommandContext(t.Context(), beeline, "-u", url, "-n", "test", "-p", "test", "--outputformat=tsv2", "-f", path)
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		t.Fatalf("beeline: %v\n%s\n%s", err, out[max(0, len(out)-1000):], log.String()[max(0, log.Len()-1000):])
	}
	var got []string
	for line := range strings.Lines(string(out)) {
		if row, ok := strings.CutPrefix(line, "got\t"); ok {
			got = append(got, strings.TrimSpace(row))
		}
	}
	hql.CheckStrings(t, "rows", got, []string{"2", ";--", fmt.Sprintf("%X\t24", awkward), "1"})
	if _, err := os.Stat(filepath.Dir(build.BranchDirectory(0))); err == nil {
		t.Errorf("EXPLAIN created %s", build.BranchDirectory(0))
	}
	for _, marker := range []string{"expressions: 'hiveset:0'", "expressions: 'hiveset:1'"} {
		if !strings.Contains(string(out), marker) {
			t.Errorf("no plan has %s", marker)
		}
	}
}

// rewrittenQueries returns every rewrite of some inserts whose targets do not exist.
func rewrittenQueries(t *testing.T) (queries []string) {
	all := func(int) bool { return true }
	for _, text := range []string{
		"WITH c AS (SELECT * FROM s) INSERT OVERWRITE TABLE t PARTITION (d) SELECT d, a, d FROM c WHERE a > 1 SORT BY a",
		"CREATE TABLE t STORED AS ORC AS WITH c AS (SELECT * FROM s) SELECT a, max(b) OVER w m FROM c WINDOW w AS (ORDER BY a)",
		"FROM s INSERT INTO t SELECT * WHERE a > 1 INSERT INTO u SELECT DISTINCT d INSERT INTO v SELECT b, count(*) GROUP BY b",
		"INSERT INTO t (SELECT a FROM s)",
		"INSERT INTO t SELECT a FROM s UNION ALL SELECT a FROM s",
		"INSERT INTO t VALUES (1, 'a'), (2, NULL)",
	} {
		c := hql.Parse(text)
		queries = append(queries, build.WithoutTargets(c, all))
		for i := range c.Inserts {
			with, body := build.QueryOf(c, i)
			queries = append(queries, with+" SELECT * FROM ("+body+") x")
		}
		if with, body, ok := build.QueryWithItem(c, 0, "'item' AS item"); ok {
			queries = append(queries, with+" SELECT x.item FROM ("+body+") x")
		}
		if distributed, ok := build.AddDistributeBy(text, 0, "a"); ok {
			queries = append(queries, build.WithoutTargets(hql.Parse(distributed), all))
		}
	}
	with, body, _ := build.QueryWithItem(hql.Parse("INSERT INTO t SELECT * FROM s"), 0, "INPUT__FILE__NAME AS f")
	queries = append(queries, with+" SELECT f FROM ("+body+") x")
	if len(queries) != 23 {
		t.Errorf("%d rewrites, want 23", len(queries))
	}
	return queries
}
