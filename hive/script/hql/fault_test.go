package hql

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestFaultsInTheTextAlone(t *testing.T) {
	for text, want := range map[string]string{
		"INSRT INTO t SELECT 1":                "write INSERT",
		"selcet 1":                             "write SELECT",
		"GROUP BY a":                           "comes too early",
		"USE dw\nINSERT INTO t SELECT 1":       "runs on into the INSERT",
		"USE dw\nSELECT 1":                     "runs on into the SELECT",
		"DROP TABLE t\nCREATE TABLE t (a int)": "runs on into the CREATE",
		"CREATE TABLE t (a int)\nINSERT INTO t VALUES (1)":     "runs on into the INSERT",
		"INSERT INTO t SELECT a FROM s INSERT INTO u SELECT 1": "runs on into the INSERT",
		"SELECT a FROM s\nSET hive.exec.parallel=true":         "runs on into the SET",
		"SELECT a FROM s\nUSE dw":                              "runs on into the USE",
		"SET my.x=1\nINSERT INTO t SELECT 1":                   "the SET takes the INSERT",
		"SET hivevar:x=1\nSELECT ${x}":                         "the SET takes the SELECT",
		"SET a.b=1\nSET c.d=2":                                 "the SET takes the SET",
		"SET a.b\nINSERT INTO t SELECT a = 1":                  "the SET takes the INSERT",
		"ADD JAR /x/y.jar\nCREATE TEMPORARY FUNCTION f AS 'F'": "the ADD takes the CREATE",
		"SELECT (1":   "no partner",
		"quit":        "only the Hive CLI",
		"!echo hello": "no command !echo",

		"FROM s INSERT INTO t SELECT a INSERT INTO u SELECT b":         "",
		"WITH c AS (SELECT 1) INSERT INTO t SELECT * FROM c":           "",
		"WITH c AS (SELECT 1) FROM c INSERT INTO t SELECT *":           "",
		"MERGE INTO t USING s ON a WHEN MATCHED THEN UPDATE SET t.a=1": "",
		"ALTER TABLE t SET TBLPROPERTIES ('a'='b')":                    "",
		"ALTER VIEW v AS SELECT 1":                                     "",
		"SHOW CREATE TABLE t":                                          "",
		"EXPLAIN INSERT INTO t SELECT 1":                               "",
		"GRANT SELECT ON TABLE t TO USER u":                            "",
		"SELECT a,\nuse b\nFROM s":                                     "",
		"SET hivevar:q=SELECT a FROM s UNION ALL\nSELECT b FROM s":     "",
		"SET hivevar:q=\nSELECT a\nFROM s":                             "",
		"SET hivevar:head=INSERT OVERWRITE TABLE":                      "",
		"SET hivevar:ids=(\nSELECT id FROM s)":                         "",
		"SET mapreduce.job.name=insert into sales":                     "",
		"SET mapreduce.job.name=nightly insert into sales":             "",
		"${statement}":        "",
		"DELETE JAR /x/y.jar": "",
		"!sh ls":              "",
		"!q":                  "",
	} {
		got := ""
		if fault := Parse(text).Fault(false); fault != nil {
			got = fault.Message + "; " + fault.Remedy
		}
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"quit", "!echo hello"} {
		if fault := Parse(text).Fault(true); fault != nil {
			t.Errorf("under the Hive CLI, %s: %s", text, fault.Message)
		}
	}
}

func TestNothingThatActsIsCompiled(t *testing.T) {
	for text, want := range map[string]bool{
		"DROP TABLE t": true, "INSRT INTO t": true, "DELETE FROM t": true, "LOAD DATA INPATH 'x' INTO TABLE t": true,
		"EXPLAIN ANALYZE SELECT 1": false, "REPL DUMP dw": false, "IMPORT FROM 'x'": false, "LOCK TABLE t EXCLUSIVE": false,
		"KILL QUERY 'x'": false, "DELETE JAR x": false, "SET a=1": false, "!sh ls": false, "ANALYZE SELECT 1": false,
	} {
		if got := Parse(text).Layout.Compiles(); got != want {
			t.Errorf("%s compiles: %v, want %v", text, got, want)
		}
	}
}

func TestOnHiveBeelineFailsWhereAMisreadingIsFound(t *testing.T) {
	beeline, url := hivetest.BeelineFor(t, hivetest.Default()), "jdbc:hive2://"+hivetest.Shared(t).Addr()
	for _, text := range []string{
		"SELECT 'a;\nb';\n",
		"SELECT 1 /* a; b */ + 1;\n",
		"SELECT 1 /* it's */; SELECT 2;\n",
		"SELECT 1 /* a -- b */ + 1;\n",
		"SELECT 1 AS `a;b`;\n",
		"/* note */\nSET a=1;\n",
		"SELECT 1;\n/* the end */\n",
		"!echo hello\nSELECT 1;\n",
		"SELECT 1;\nquit;\n",
		"-- it's; a note\nSELECT 'a;b', '--', 'c;d\ne' /* 'both' */; -- it's;\n/* a\n---\nb */ SELECT 1; SET a=1;\n",
	} {
		script := mustRead(t, text)
		faulty := len(script.Misreadings) > 0
		for _, statement := range script.Statements {
			faulty = faulty || Parse(statement.Text).Fault(false) != nil
		}
		path := filepath.Join(t.TempDir(), "script.hql")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := exec.CommandContext(t.Context(), beeline, "-u", url, "-n", "test", "-p", "test", "-f", path).CombinedOutput()
		if (err != nil) != faulty {
			t.Errorf("%q: fault found: %v; Beeline: %v\n%s", text, faulty, err, out[max(len(out)-600, 0):])
		}
	}
}
