package main_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

const nonstrict = "SET hive.exec.dynamic.partition.mode=nonstrict;\n"

// newGateLab has src, whose 240 rows have 12 values of k and 5 of r, and the empty dst, by k, and flat.
func newGateLab(t *testing.T) *lab {
	l := newReplayLab(t, "hive.execution.engine=mr", "hive.stats.column.autogather=false")
	l.sql("SET hive.execution.engine=mr", "CREATE TABLE src (id INT, k INT, r STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
		"CREATE TABLE dst (id INT) PARTITIONED BY (k INT)", "CREATE TABLE flat (id INT)")
	var rows strings.Builder
	for id := range 240 {
		fmt.Fprintf(&rows, "%d,%d,r%d\n", id, id%12, id%5)
	}
	l.write(l.stored("src", "rows"), rows.String())
	l.sql("ANALYZE TABLE src COMPUTE STATISTICS", "ANALYZE TABLE src COMPUTE STATISTICS FOR COLUMNS")
	return l
}

// run sends a script's statements over a new session, as far as the first that fails.
func (l *lab) run(text string) error {
	l.Helper()
	url, err := hs2.ParseURL(l.url())
	l.must(err)
	session, err := hs2.Dial(l.Context(), hs2.Config{URL: url, User: labUser})
	l.must(err)
	defer session.Close()
	script, err := hql.Read([]byte(text))
	l.must(err)
	l.must(session.Query(l.Context(), "USE "+l.database, nil))
	for _, setting := range l.defaults {
		l.must(session.Query(l.Context(), "SET "+setting, nil))
	}
	for _, statement := range script.Statements {
		if err := session.Query(l.Context(), statement.Text, nil); err != nil {
			return err
		}
	}
	return nil
}

// findingsOf checks a script, and returns its findings from a severity up as "line rule: message; remedy".
func (l *lab) findingsOf(text string, least report.Severity, wantStatus int, args ...string) (found []string) {
	l.Helper()
	for _, s := range l.report(wantStatus, append(args, "-e", text)...) {
		for _, f := range s.Findings {
			if f.Severity.AtLeast(least) {
				found = append(found, fmt.Sprintf("%d %s: %s; %s", f.Line, f.Rule, f.Message, f.Remedy))
			}
		}
	}
	return found
}

// wantFinding wants a finding that starts with the first text, and holds the others.
func (l *lab) wantFinding(found []string, start string, parts ...string) {
	l.Helper()
	if !slices.ContainsFunc(found, func(f string) bool {
		return strings.HasPrefix(f, start) && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(f, part) })
	}) {
		l.Errorf("no finding %s %q among:\n%s", start, parts, strings.Join(found, "\n"))
	}
}

func (l *lab) each(name string, test func(*lab)) {
	l.Run(name, func(t *testing.T) {
		inner := *l
		inner.T = t
		test(&inner)
	})
}

func TestOnHiveTheVerdictIsHives(t *testing.T) {
	var manyRows []string
	for id := range 150 {
		manyRows = append(manyRows, fmt.Sprintf("(%d, 1)", id))
	}
	const upper = "CREATE TEMPORARY FUNCTION up AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';\n"
	l := newGateLab(t)
	// An empty fault is for a script that runs. Each leaves src, dst and flat as the next needs them.
	for _, c := range []struct{ name, script, fault string }{
		{"guessed filter", nonstrict + "SET hive.exec.max.dynamic.partitions.pernode=8;\nINSERT OVERWRITE TABLE dst PARTITION (k) SELECT id, k FROM src WHERE k % 100 < 50", "3 partitions-per-task"},
		{"first word", "INSRT INTO flat SELECT id FROM src", "1 invalid-statement"},
		{"bad DDL", "CREATE TABLE z (id intt,, x)", "1 invalid-statement"},
		{"columns of a new table", "CREATE TABLE n1 (id INT);\nINSERT INTO n1 SELECT id, k FROM src", "2 invalid-statement"},
		{"columns of VALUES", "INSERT INTO flat VALUES (1, 2, 3)", "1 invalid-statement"},
		{"dropped", "CREATE TABLE n2 LIKE flat;\nDROP TABLE n2;\nINSERT INTO flat SELECT id FROM n2", "3 invalid-statement"},
		{"dropped from the server", "DROP TABLE n1;\nINSERT INTO n1 SELECT id FROM src", "2 invalid-statement"},
		{"no semicolon", "USE default\nINSERT INTO flat SELECT id FROM src", "1 invalid-statement"},
		{"exists", "CREATE TABLE flat (id INT)", "1 invalid-statement"},
		{"head of a new target", "CREATE TABLE n3 (id INT);\nINSERT OVERWRITE n3 SELECT id FROM src", "2 invalid-statement"},
		{"column of a new source", "CREATE TEMPORARY TABLE n4 (a INT, m MAP<STRING,INT>);\nSELECT m['x'], b FROM n4", "2 invalid-statement"},
		{"column under a function", upper + "INSERT INTO flat SELECT length(up(nothing)) FROM src", "2 invalid-statement"},
		{"renamed", "ALTER TABLE n3 RENAME TO n5;\nSELECT * FROM n5;\nSELECT * FROM n3", "3 invalid-statement"},
		{"changed column", "ALTER TABLE n5 CHANGE id n INT;\nSELECT n FROM n5;\nSELECT id FROM n5", "3 invalid-statement"},
		{"view", "CREATE TABLE n6 (a INT);\nCREATE VIEW v6 AS SELECT b FROM n6", "2 invalid-statement"},
		{"not ACID", "UPDATE flat SET id = 1", "1 invalid-statement"},
		{"class", "SET hive.input.format=org.apache.hadoop.hive.al.io.CombineHiveInputFormat;\nINSERT INTO flat SELECT id FROM src", "1 bad-value"},
		{"key", "SET hive.exec.paralel=true", "1 refused-setting"},
		{"split metadata", "SET mapreduce.job.split.metainfo.maxsize=60;\nSET mapred.max.split.size=100;\nSELECT r, count(*) FROM src GROUP BY r", "3 split-metadata"},
		{"sort buffer", "SET mapreduce.task.io.sort.mb=4000;\nSELECT r, count(*) FROM src GROUP BY r", "2 task-memory"},
		{"Tez's sort buffer", "SET hive.execution.engine=tez;\nSET hive.tez.container.size=512;\nSET hive.tez.java.opts=-Xmx2048m;\n" +
			"SET tez.runtime.io.sort.mb=4000;\nSELECT r, count(*) FROM src GROUP BY r", "5 task-memory"},

		{"many rows", nonstrict + "INSERT INTO dst PARTITION (k) VALUES " + strings.Join(manyRows, ", "), ""},
		{"added column", "ALTER TABLE n5 ADD COLUMNS (k INT);\nINSERT INTO n5 SELECT id, k FROM src", ""},
		{"braces", "SELECT regexp_replace('Hi {{name}}', 'x', 'y') FROM src", ""},
		{"partition again", "ALTER TABLE dst ADD PARTITION (k=1)", "1 invalid-statement"},
		{"partition anew", "ALTER TABLE dst DROP PARTITION (k=1);\nALTER TABLE dst ADD PARTITION (k=1)", ""},
		{"new partition", "ALTER TABLE dst ADD PARTITION (k=77)", ""},
		{"own database", "CREATE DATABASE gate_own;\nUSE gate_own;\nCREATE TABLE t (s STRUCT<a:INT>, l ARRAY<STRING>);\nCREATE VIEW v AS SELECT s.a, l FROM t;\n" +
			"DESCRIBE v;\nSELECT a, e FROM v LATERAL VIEW explode(l) x AS e;\nUSE default;\nDROP DATABASE gate_own CASCADE", ""},
		{"swap", "CREATE TABLE n7 LIKE flat;\nALTER TABLE flat RENAME TO n8;\nALTER TABLE n7 RENAME TO flat;\nSELECT id FROM flat;\nDROP TABLE n8", ""},
	} {
		l.each(c.name, func(l *lab) {
			if found := l.findingsOf(c.script, report.Error, min(len(c.fault), 1)); c.fault != "" {
				l.wantFinding(found[:1], c.fault+":")
			}
			if err := l.run(c.script); (err != nil) != (c.fault != "") {
				l.Errorf("Hive: %v, but the fault is %q", err, c.fault)
			}
		})
	}

	l.write("calls.sh", "hive -e 'CREATE TABLE staged (id INT)'\nhive -e 'INSERT INTO staged SELECT id FROM src'\n")
	l.hiveset(0, "check", "calls.sh")

	swallowed := "SET my.x=1\nINSERT INTO flat SELECT id FROM src"
	l.wantFinding(l.findingsOf(swallowed, report.Error, 1), "1 invalid-statement", "semicolon")
	l.must(l.run(swallowed))
	l.same("rows of flat", l.rows("SELECT * FROM flat"), []string(nil))
	l.wantFinding(l.findingsOf("SET hive.input.format=org.apache.hadoop.hive.ql.HiveInputFormat", report.Error, 1), "1 bad-value", "write org.apache.hadoop.hive.ql.io.HiveInputFormat")
	l.wantFinding(l.findingsOf("SET hive.exec.paralel=true", report.Error, 1), "1 refused-setting", "write hive.exec.parallel")
	l.wantFinding(l.findingsOf("SET mapreduce.job.queuname=etl", report.Warning, 0), "1 ineffective-setting", "write mapreduce.job.queuename")
}

func TestOnHivePartitionsAreCountedUnaided(t *testing.T) {
	l := newGateLab(t)
	l.sql("CREATE TABLE days (id INT) PARTITIONED BY (k INT)", "ALTER TABLE days ADD PARTITION (k=10) PARTITION (k=11) PARTITION (k=12)", "CREATE TABLE bare LIKE src")
	l.must(l.run("CREATE TABLE twin AS SELECT * FROM src"))
	for k := 10; k <= 12; k++ {
		l.write(l.stored("days", fmt.Sprint("k=", k), "rows"), fmt.Sprintln(k))
		l.write(l.stored("bare", fmt.Sprint("rows", k)), fmt.Sprintf("1,%d,r\n2,%d,r\n", k, k+10))
	}
	const into = "INSERT INTO %s PARTITION (k) "
	for n, c := range []struct {
		name, script string
		partitions   int64
		probe        bool
	}{
		{name: "wrappers", script: into + "SELECT id, CAST(concat('1', CAST(pmod(id, 3) AS STRING)) AS INT) FROM bare UNION ALL SELECT id, CAST(concat('1', pmod(id, 3)) AS INT) FROM src", partitions: 3},
		{name: "coalesce", script: into + "SELECT s.id, coalesce(s.k, d.k) FROM src s FULL JOIN days d ON s.k = d.k", partitions: 13},
		{name: "joined key", script: into + "SELECT b.id, b.k FROM bare b JOIN days d ON b.k = d.k", partitions: 3},
		{name: "small side", partitions: 12, script: "SET hive.auto.convert.join=true;\n" +
			into + "SELECT t.id, s.k FROM twin t LEFT JOIN src s ON t.k = s.id"},
		{name: "list", script: into + "SELECT id, k FROM bare WHERE k IN (10, 21)", partitions: 2},
		{name: "range", script: into + "SELECT id, k FROM src WHERE k > 2 AND k <= 6", partitions: 4},
		{name: "staged", partitions: 3, script: "CREATE TEMPORARY TABLE a AS SELECT * FROM src WHERE k < 6;\nCREATE TEMPORARY TABLE b (n INT, half INT);\n" +
			"WITH c AS (SELECT id, pmod(k, 3) h FROM a) INSERT INTO b SELECT * FROM c;\n" + into + "SELECT n, half FROM b WHERE n >= 0"},
		{name: "typed in", script: "CREATE TEMPORARY TABLE a (id INT, k INT);\nINSERT INTO a VALUES (1, 4), (2, 5), (3, 4);\n" + into + "SELECT * FROM a", partitions: 2},
		{name: "function", partitions: 2, script: "CREATE TEMPORARY FUNCTION f AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs';\n" +
			into + "SELECT f(id), k FROM days WHERE k > 10 AND f(id) > 0"},
		{name: "macro", script: "CREATE TEMPORARY MACRO quarter_of(n INT) pmod(n, 4);\n" + into + "SELECT id, quarter_of(id) FROM src", partitions: 4},
		{name: "probed through", probe: true, partitions: 4, script: "CREATE DATABASE gate_stage;\nCREATE TABLE gate_stage.a AS SELECT * FROM bare WHERE k > 11;\n" +
			into + "SELECT id, k FROM gate_stage.a;\nDROP DATABASE gate_stage CASCADE"},
		{name: "comment", script: "-- hiveset:partitions 6\n" + into + "SELECT id, k FROM bare", partitions: 6},
	} {
		l.each(c.name, func(l *lab) {
			target := fmt.Sprint("dst", n)
			l.sql("CREATE TABLE " + target + " LIKE dst")
			script := nonstrict + fmt.Sprintf(c.script, target)
			statements := l.report(0, fmt.Sprint("--probe=", c.probe), "-e", script)
			last := statements[len(statements)-1]
			l.wantExpected("partitions", last.AsWritten.Partitions, c.partitions)
			if c.name == "function" {
				l.same("partitions read", last.Input.Partitions, int64(2))
			}
			l.must(l.run(script))
			l.same("partitions written", int64(len(l.rows("SHOW PARTITIONS "+target))), c.partitions)
		})
	}
	l.write(".hiveset.yaml", "partitions:\n  DST: 6\n")
	l.wantExpected("partitions by the project file", l.check(0, "-e", nonstrict+fmt.Sprintf(into, "dst")+"SELECT id, k FROM bare").AsWritten.Partitions, 6)
}

func TestOnHiveMergeIsHeldToTheLimits(t *testing.T) {
	l := newGateLab(t)
	l.defaults = append(l.defaults, "hive.support.concurrency=true", "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
		"hive.exec.max.dynamic.partitions.pernode=4")
	l.must(l.run("CREATE TABLE ledger (id INT, n INT) PARTITIONED BY (k INT) CLUSTERED BY (id) INTO 1 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true')"))
	for _, script := range []string{
		"MERGE INTO ledger t USING src s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0, s.k)",
		"UPDATE ledger SET n = 2 WHERE id >= 0",
	} {
		l.wantFinding(l.findingsOf(script, report.Error, 1), "1 partitions-per-task", "12 partitions")
		if err := l.run(script); err == nil {
			t.Fatalf("Hive ran %s", script)
		}
		l.write("job.hql", script+";\n")
		l.must(l.run(l.hiveset(0, "prepend", "job.hql").stdout))
	}
	// Hive 4 writes an updated row twice: as a deletion, and as an insert.
	const update = "UPDATE ledger SET n = 2 WHERE k < 3"
	files := l.check(0, "-e", update).AsWritten.FilesCreated
	l.write("update.hql", fmt.Sprintf("SET hive.exec.max.created.files=%d;\n%s;\n", files.Expected-1, update))
	l.wantKilled("update.hql", fmt.Sprint("created files now is ", files.Expected))
	const deletion = "DELETE FROM ledger WHERE k < 3"
	l.wantExpected("partitions", l.check(0, "-e", deletion).AsWritten.Partitions, 3)
	l.must(l.run(deletion))
	l.sql("SET "+l.defaults[2], "SET "+l.defaults[3])
	l.same("partitions and updated rows", l.rows("SELECT count(DISTINCT k), sum(n) FROM ledger"), []string{"9,360"})
}

func TestLiveATableMadeAgainInADatabaseMadeAgain(t *testing.T) {
	l := newReplayLab(t)
	l.sql("CREATE TABLE t (n INT)")
	l.write("again.hql", "DROP DATABASE "+l.database+" CASCADE;\nCREATE DATABASE "+l.database+";\nUSE "+l.database+";\n"+
		"CREATE TABLE t (n INT);\nSELECT count(DISTINCT n) FROM t;\n")
	l.hiveset(0, "check", "again.hql")
	l.beeline(0, "-f", "again.hql")
}
