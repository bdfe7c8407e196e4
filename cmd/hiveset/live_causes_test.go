package main_test

import (
	"crypto/md5" //nolint:gosec // It only makes values that do not compress.
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	onTez       = "SET hive.execution.engine=tez;\n"
	smallTarget = "--target-file-size=100kB"
)

// newCausesLab has visits: 20,000 rows in one file of 1 MB, nine in ten of the shop "main", over three days.
func newCausesLab(t *testing.T) *lab {
	l := newReplayLab(t, "hive.execution.engine=mr", "hive.stats.column.autogather=false", "hive.exec.reducers.bytes.per.reducer=100000")
	l.sql("SET hive.execution.engine=mr")
	var rows strings.Builder
	for id := range 20_000 {
		shop := "main"
		if id%10 == 9 {
			shop = fmt.Sprint("s", id%97)
		}
		fmt.Fprintf(&rows, "%d,%x,%s,d%d\n", id, md5.Sum(fmt.Append(nil, id)), shop, id%3) //nolint:gosec // As above.
	}
	for _, table := range []string{"visits", "headed", "belittled"} {
		l.sql("CREATE TABLE " + table + " (id INT, visitor STRING, shop STRING, day STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','")
		l.write(l.stored(table, "rows"), rows.String())
		l.sql("ANALYZE TABLE " + table + " COMPUTE STATISTICS NOSCAN")
	}
	l.sql("CREATE TABLE copy LIKE visits")
	return l
}

// firstJob runs a script, and returns the first job that it starts.
func (l *lab) firstJob(script string) hivetest.Job {
	l.Helper()
	offset := l.server.LogOffset()
	l.must(l.run(script))
	return l.server.Jobs(offset)[0]
}

func TestOnHiveTheCauseOfOneTaskIsNamed(t *testing.T) {
	l := newCausesLab(t)
	l.sql("ALTER TABLE headed SET TBLPROPERTIES ('skip.header.line.count'='1')", "ALTER TABLE belittled UPDATE STATISTICS SET ('numRows'='200', 'rawDataSize'='9000')")
	for _, c := range []struct{ name, script, cause, remedy string }{
		{"distinct", "SET mapred.reduce.tasks=8;\nSELECT count(DISTINCT visitor) FROM visits", "mapred.reduce.tasks cannot change that", "two steps"},
		{"order", "INSERT INTO copy SELECT * FROM visits ORDER BY visitor", "ORDER BY", "SORT BY"},
		{"product", "SET hive.auto.convert.join=false;\nSET hive.strict.checks.cartesian.product=false;\nSET hive.mapred.mode=nonstrict;\n" +
			"SELECT max(concat(a.visitor, b.shop)) FROM visits a, belittled b WHERE b.id % 20000 + length(b.visitor) = 32", "without an equality", "join on"},
		{"statistics", onTez + "INSERT INTO copy SELECT * FROM belittled DISTRIBUTE BY id", "200 rows", ""},
	} {
		l.each(c.name, func(l *lab) {
			l.wantFinding(l.findingsOf(c.script, report.Warning, 0, smallTarget), fmt.Sprint(strings.Count(c.script, "\n")+1, " one-task"), c.cause, c.remedy)
			// The size asks for ten. Hive 4 takes 200 rows for the work of two.
			if reducers := l.firstJob(c.script).Reducers; reducers != 1 && (c.name != "statistics" || reducers != 2) {
				l.Errorf("%d reducers", reducers)
			}
			l.same("findings at the usual size", l.findingsOf(c.script, report.Warning, 0, "--keep", "mapred.reduce.tasks"), []string(nil))
		})
	}
	window := l.findingsOf("INSERT INTO copy SELECT row_number() OVER (ORDER BY visitor), visitor, shop, day FROM visits", report.Warning, 0, smallTarget)
	l.wantFinding(window, "1 one-task", "without PARTITION BY")
	if all := strings.Join(window, "\n"); strings.Contains(all, "ORDER BY") {
		t.Errorf("a remedy speaks of an ORDER BY that the statement lacks:\n%s", all)
	}
	l.same("findings on a top ten", l.findingsOf("SELECT * FROM visits ORDER BY visitor LIMIT 10", report.Warning, 0, smallTarget), []string(nil))

	const grouped = "SELECT day, count(DISTINCT visitor), count(DISTINCT id) FROM visits GROUP BY day"
	l.wantFinding(l.findingsOf(grouped, report.Info, 0, smallTarget), "1 one-task", "fewer groups than 10 reducers")
	l.sql("ANALYZE TABLE visits COMPUTE STATISTICS FOR COLUMNS day")
	l.wantFinding(l.findingsOf(grouped, report.Warning, 0, smallTarget), "1 one-task", "of 10 reducers get the rows", "visits.day")

	const headed = onTez + "SET tez.grouping.min-size=100000;\nSET tez.grouping.max-size=200000;\nSELECT day, count(*) FROM headed GROUP BY day"
	if mappers := l.firstJob(headed).Mappers; l.server.Version != hivetest.Hive4 {
		l.same("mappers", mappers, 1)
		l.wantExpected("mappers", l.check(0, "-e", headed).AsWritten.Mappers, 1)
		l.wantFinding(l.findingsOf(headed, report.Warning, 0, smallTarget), "4 one-task", "header")
	} else if mappers == 1 {
		t.Error("Hive 4 no longer splits a file with a header")
	}
}

func TestOnHiveAHotKeyIsNamed(t *testing.T) {
	l := newCausesLab(t)
	l.sql("CREATE TABLE shops AS SELECT DISTINCT shop FROM visits")
	const join = "SET hive.auto.convert.join=false;\nINSERT INTO copy SELECT v.id, v.visitor, s.shop, v.day FROM visits v JOIN shops s ON v.shop = s.shop"
	l.wantFinding(l.findingsOf(join, report.Warning, 0, smallTarget, "--probe"), "2 skew", "90% of the rows", "visits.shop = 'main'")

	l.sql("CREATE TABLE gappy AS SELECT id, visitor, IF(shop = 'main', NULL, shop) shop, day FROM visits", "ANALYZE TABLE gappy COMPUTE STATISTICS FOR COLUMNS")
	inner := strings.Replace(join, "visits", "gappy", 1)
	l.wantFinding(l.findingsOf(strings.Replace(inner, "JOIN", "LEFT JOIN", 1), report.Warning, 0, smallTarget), "2 skew", "gappy.shop = NULL (from column statistics)")
	if found := strings.Join(l.findingsOf(inner, report.Warning, 0, smallTarget), "\n"); strings.Contains(found, "skew") {
		t.Errorf("an inner join drops the rows without a key, yet: %s", found)
	}
}

func TestOnHiveSizesThatSettingsDoNotDecide(t *testing.T) {
	l := newCausesLab(t)
	const merged = onTez + "SET hive.merge.tezfiles=true;\nSET hive.merge.size.per.task=130000;\nSET hive.merge.smallfiles.avgsize=130000;\nSET mapred.reduce.tasks=2;\n" +
		"INSERT INTO copy SELECT * FROM visits DISTRIBUTE BY id"
	l.wantFinding(l.findingsOf(merged, report.Warning, 0, smallTarget), "6 large-files", "a merge never splits a file", "more reducers")
	l.must(l.run(merged))
	l.same("files", l.rows("SELECT count(DISTINCT INPUT__FILE__NAME) FROM copy"), []string{"2"})

	exploded := l.check(0, "-e", "INSERT INTO copy SELECT id, c, shop, day FROM visits LATERAL VIEW explode(split(visitor, '')) x AS c").Inserts[0]
	if exploded.SizeOrigin != hive.SizeUnknown || exploded.Bytes != nil {
		t.Errorf("an explode writes %+v from %q, want an unknown size", exploded.Bytes, exploded.SizeOrigin)
	}

	l.sql("CREATE TABLE striped STORED AS ORC TBLPROPERTIES ('orc.stripe.size'='20000', 'orc.compress.size'='4096') AS SELECT * FROM visits")
	mappers := map[string]int{}
	for _, strategy := range []string{"BI", "ETL"} {
		script := onTez + "SET tez.grouping.min-size=50000;\nSET tez.grouping.max-size=100000;\nSET mapred.max.split.size=100000;\n" +
			"SET hive.exec.orc.split.strategy=" + strategy + ";\nSELECT day, max(visitor) FROM striped GROUP BY day"
		predicted := l.check(0, "-e", script).AsWritten.Mappers
		mappers[strategy] = l.firstJob(script).Mappers
		if (predicted.Expected > 1) != (mappers[strategy] > 1) || !predicted.Holds(int64(mappers[strategy])) {
			t.Errorf("%s: %d mappers, predicted %+v", strategy, mappers[strategy], predicted)
		}
	}
	if mappers["BI"] != 1 || mappers["ETL"] < 2 {
		t.Errorf("mappers %v, want 1 under BI and several under ETL", mappers)
	}
}
