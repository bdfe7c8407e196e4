package main_test

import (
	"strings"
	"testing"
)

func TestLiveOrdinarySQLIsTunedAndEachCostlyHoldIsNamed(t *testing.T) {
	l := newReplayLab(t, noStatistics, onMapReduce, notCombining)
	l.createIDs("s", 12, 2, "")
	l.sql("CREATE TABLE t (id INT, v STRING)", "CREATE FUNCTION gather AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMax'")
	const (
		into   = "INSERT OVERWRITE TABLE t "
		create = "CREATE TEMPORARY FUNCTION f AS "
	)
	for _, c := range []struct {
		script  string
		mappers int64
		note    string
	}{
		{create + "'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';" + into + "SELECT id, f(id) FROM s", 1, "no-plan"},
		{into + "SELECT id % 2, gather(id) FROM s GROUP BY id % 2", 1, ""},
		{into + "SELECT id, lead(id) OVER (ORDER BY id) FROM s", 1, ""},
		{into + "SELECT id, n FROM (SELECT id, row_number() OVER (PARTITION BY id % 2 ORDER BY id) n FROM s) r WHERE n = 1", 1, ""},
		{into + "SELECT 1, sum(id / 7) FROM s", 1, ""},
		{"ALTER TABLE t SET TBLPROPERTIES ('team'='sales');" + into + "SELECT id, id FROM s", 1, ""},
		{into + "SELECT id, id FROM (SELECT id FROM s SORT BY id) a UNION ALL SELECT id, id FROM s", 2, ""},
		{into + "SELECT id, first_value(id) OVER (PARTITION BY id % 2) FROM s", 1, "open-order"},
		{into + "SELECT id, rand(7) FROM s", 12, "left-alone seed"},
		{create + "'com.example.Elsewhere';" + into + "SELECT id, f(id) FROM s", 12, "left-alone unasked no-plan"},
		{"ALTER TABLE s SET TBLPROPERTIES ('skip.footer.line.count'='1');" + into + "SELECT id, id FROM s", 12, "left-alone lines"},
	} {
		verdict := l.check(0, "-e", c.script)
		l.wantExpected("mappers of "+c.script, verdict.Tuned.Mappers, c.mappers)
		var notes []string
		for _, f := range verdict.Findings {
			if notes = append(notes, f.Rule); f.Held != nil {
				notes = append(notes, f.Held.Name)
			}
		}
		l.same("notes on "+c.script, strings.Join(notes, " "), c.note)
	}

	const cost = "12 mappers where 1 would do"
	l.write("job.hql", into+"SELECT id, rand(7) FROM s;\n")
	told := l.hiveset(0, "check", "job.hql").stdout
	if l.wantText(told, cost, "fix: use a hash"); strings.Contains(told, "already enough") {
		t.Errorf("the settings are called enough:\n%s", told)
	}
	l.wantText(l.hiveset(0, "prepend", "job.hql").stderr, cost)
	l.wantText(l.hiveset(0, "suggest", "-f", "job.hql").stderr, cost)
	l.wantText(l.hiveset(0, "beeline", "-f", "job.hql").stderr, cost)
}

func TestLiveAMergeReadsItsSmallFilesInFewerMappers(t *testing.T) {
	const transactions = "SET hive.support.concurrency=true;\nSET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;\n"
	l := newLab(t, noStatistics, onMapReduce, notCombining, "hive.auto.convert.join=false")
	l.createIDs("changes", 8, 1, "")
	l.runInSession(transactions + "CREATE TABLE ledger (id INT, state STRING) STORED AS ORC TBLPROPERTIES ('transactional'='true');" +
		"INSERT INTO ledger VALUES (1, 'old'), (9, 'old'); CREATE EXTERNAL TABLE shown (id INT, state STRING);")
	l.write("job.hql", transactions+"MERGE INTO ledger USING changes c ON ledger.id = c.id "+
		"WHEN MATCHED THEN UPDATE SET state = 'seen' WHEN NOT MATCHED THEN INSERT VALUES (c.id, 'new');\n")
	tuned := l.hiveset(0, "prepend", "job.hql").stdout
	l.wantText(tuned, combinedInput)
	l.runInSession(tuned + "INSERT INTO shown SELECT * FROM ledger;")
	l.same("rows", l.rows("SELECT * FROM shown"), []string{"0,new", "1,seen", "2,new", "3,new", "4,new", "5,new", "6,new", "7,new", "9,old"})
}
