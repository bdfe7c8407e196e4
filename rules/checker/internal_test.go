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
