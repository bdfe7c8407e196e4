package checker

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/report"
)

func TestDigestsHoldNoSecret(t *testing.T) {
	for _, pair := range [][2]string{
		{"SET fs.s3a.secret.key=abc", "SET fs.s3a.secret.key=xyz"},
		{"SET hivevar:db_password=abc", "SET hivevar:db_password=xyz"},
		{"CREATE TABLE t (a INT) TBLPROPERTIES ('password'='abc')", "CREATE TABLE t (a INT) TBLPROPERTIES ('password'='xyz')"},
		{"INSERT OVERWRITE DIRECTORY 's3a://id:abc@b/c' SELECT 1", "INSERT OVERWRITE DIRECTORY 's3a://id:xyz@b/c' SELECT 1"},
	} {
		if digestOf(pair[0], "") != digestOf(pair[1], "") {
			t.Errorf("the digest of %q depends on its secret", pair[0])
		}
	}
}

func TestDigestsTellStatementsAndFaultsApart(t *testing.T) {
	digests := map[string]bool{
		digestOf("SELECT 'a'", ""): true, digestOf("SELECT 'b'", ""): true, digestOf("SET a=1", ""): true, digestOf("SET a=2", ""): true,
		digestOf("SELECT 'a'", report.Unfinished): true, digestOf("SELECT 'a'", report.BadInput): true,
		digestOf("SET access.keyId=a", ""): true, digestOf("SET access.keyId=b", ""): true,
	}
	if len(digests) != 8 {
		t.Errorf("eight things have %d digests", len(digests))
	}
}

func TestPartitionCountsReachTheInspector(t *testing.T) {
	project, err := readProject("p.yaml", []byte("partitions:\n  DW.Clicks: 60\n  '`Totals`': 7\n"))
	if err != nil {
		t.Fatal(err)
	}
	start, err := Config{Project: project, LookupEnv: func(string) (string, bool) { return "", false }}.start(&hs2.URL{})
	if diff := cmp.Diff(map[string]int64{"dw.clicks": 60, "totals": 7}, start.PartitionsOf); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestParseSeverity(t *testing.T) {
	for name, want := range map[string]report.Severity{"error": report.Error, "warning": report.Warning, "info": report.Info, "off": report.None, "fatal": "", "": ""} {
		if got, err := parseSeverity(name); got != want || (err != nil) != (want == "") {
			t.Errorf("parseSeverity(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestRedact(t *testing.T) {
	for statement, want := range map[string]string{
		"SET fs.s3a.secret.key=abc":                  "SET fs.s3a.secret.key=***",
		"SET hive.merge.mapfiles=true":               "SET hive.merge.mapfiles=true",
		"EXPLAIN SELECT f(password, 'abc') FROM t":   "EXPLAIN SELECT f(password, '***') FROM t",
		"dfs -count s3a://ID:abc@bucket/t":           "dfs -count s3a://ID:***@bucket/t",
		"dfs -count abfs://box@host:443/t/p=a:b@c.d": "dfs -count abfs://box@host:443/t/p=a:b@c.d",
	} {
		if got := redact(statement); got != want {
			t.Errorf("redact(%q) = %q, want %q", statement, got, want)
		}
	}
}
