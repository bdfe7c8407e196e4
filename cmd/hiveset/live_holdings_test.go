//go:build unix

package main_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

var (
	drawnScripts = flag.Int("scripts", 1, "predict the partitions after so many drawn scripts of appends, loads and overwrites")
	scriptSeed   = flag.Uint64("script-seed", 1, "the number that decides those scripts")
)

func newHoldingsLab(t *testing.T) *lab {
	l := newStandInLab(t, slices.Concat(cheapJobs, []string{"hive.exec.dynamic.partition.mode=nonstrict"})...)
	for _, setting := range l.defaults {
		l.sql("SET " + setting)
	}
	return l
}

// writeLines saves files of 20 rows each: an id, and one of three keys.
func (l *lab) writeLines(dir string, files int) string {
	for file := range files {
		var lines strings.Builder
		for row := range 20 {
			fmt.Fprintf(&lines, "%d\x01%d\n", 20*file+row, row%3)
		}
		l.write(filepath.Join(dir, fmt.Sprint("part-", file)), lines.String())
	}
	return dir
}

// drawWrite returns the statements of one step on a table with the partitions a to c. The source has a and b.
func (l *lab) drawWrite(random *rand.Rand, table string) string {
	one := fmt.Sprintf("%s PARTITION (p='%c')", table, 'a'+random.IntN(3))
	how := []string{"INTO", "INTO", "INTO", "OVERWRITE TABLE"}[random.IntN(4)]
	switch random.IntN(10) {
	case 0, 1:
		return fmt.Sprintf("INSERT %s %s SELECT id, k FROM feed WHERE k = %d", how, one, random.IntN(3))
	case 2:
		return fmt.Sprintf("INSERT %s %s VALUES (1, 1), (2, 2)", how, one)
	case 3:
		return fmt.Sprintf("SET mapred.reduce.tasks=%d;\nINSERT %s %s SELECT id, k FROM feed DISTRIBUTE BY id;\nSET mapred.reduce.tasks=-1", 2+random.IntN(4), how, one)
	case 4:
		return fmt.Sprintf("INSERT %s %s PARTITION (p) SELECT id, k, p FROM feed", how, table)
	case 5:
		return fmt.Sprintf("INSERT %s %s PARTITION (p) VALUES (1, 1, 'a'), (2, 2, 'c')", how, table)
	case 6:
		return fmt.Sprintf("ALTER TABLE %s DROP IF EXISTS PARTITION (p='%c')", table, 'a'+random.IntN(3))
	case 7:
		return fmt.Sprintf("LOAD DATA LOCAL INPATH '%s' OVERWRITE INTO TABLE %s", l.writeLines(l.TempDir(), 1+random.IntN(20)), one)
	}
	return fmt.Sprintf("LOAD DATA INPATH 'file://%s' INTO TABLE %s", l.writeLines(l.TempDir(), 1+random.IntN(20)), one)
}

func TestOnHivePartitionsEndWithTheFilesThatCheckSays(t *testing.T) {
	l := newHoldingsLab(t)
	l.sql("CREATE TABLE feed (id INT, k INT) PARTITIONED BY (p STRING)", "ALTER TABLE feed ADD PARTITION (p='a') PARTITION (p='b')")
	l.writeLines(l.stored("feed", "p=a"), 3)
	l.writeLines(l.stored("feed", "p=b"), 2)
	var compared, exact, healthy int
	for n := range *drawnScripts {
		random, table := rand.New(rand.NewPCG(*scriptSeed, uint64(n))), fmt.Sprint("t", n)
		l.sql("CREATE TABLE "+table+" (id INT, k INT) PARTITIONED BY (p STRING)", "ALTER TABLE "+table+" ADD PARTITION (p='a')")
		l.writeLines(l.stored(table, "p=a"), random.IntN(15))
		script := fmt.Sprintf("SET hive.execution.engine=%s;\n", []string{"mr", "tez"}[n%2])
		for range 4 + random.IntN(4) {
			script += l.drawWrite(random, table) + ";\n"
		}
		l.write("job.hql", script)
		predicted, warned := map[string]int{}, ""
		for _, s := range l.report(0, "job.hql") {
			for _, h := range s.Holdings {
				predicted[h.Partition] = int(h.AsWritten.Expected)
			}
			for _, f := range s.Findings {
				if f.Rule == "piling-up" {
					warned += f.Message
				}
			}
		}
		l.beeline(0, "-f", "job.hql")
		for _, partition := range l.rows("SHOW PARTITIONS " + table) {
			files := len(l.visibleFiles(l.stored(table, partition)))
			expected, written := predicted[partition]
			if !written && !strings.Contains(script, "TABLE "+table+" PARTITION (p='"+partition[2:]) && partition == "p=a" {
				continue // It is as the script found it.
			}
			if compared++; expected == files {
				exact++
			} else if max(expected-files, files-expected) > max(files/10, 1) {
				t.Errorf("%s has %d files, and check said %d:\n%s", partition, files, expected, script)
			}
			if files <= 5 {
				if healthy++; strings.Contains(warned, partition) {
					t.Errorf("%s has %d files, and check said: %s\n%s", partition, files, warned, script)
				}
			}
		}
	}
	t.Logf("%d partitions, %d exact, %d healthy", compared, exact, healthy)
}

func (l *lab) wantWarnings(script string, args []string, want ...string) {
	l.Helper()
	l.write("job.hql", script)
	var got []string
	for _, s := range l.report(0, append(args, "job.hql")...) {
		for _, f := range s.Findings {
			if slices.Contains([]string{"piling-up", "load-small-files", "row-by-row", "empty-files"}, f.Rule) && f.Severity != report.None {
				got = append(got, fmt.Sprintf("%d %s: %s; %s", f.Line, f.Rule, f.Message, f.Remedy))
			}
		}
	}
	if len(got) != min(len(want), 1) {
		l.Fatalf("the findings are %q, want one with %q", got, want)
	}
	l.wantText(strings.Join(got, ""), want...)
}

func TestOnHiveEachWayToSmallFilesIsNamedOnce(t *testing.T) {
	l := newHoldingsLab(t)
	l.sql("CREATE TABLE feed (id INT, k INT)", "CREATE TABLE spread LIKE feed", "CREATE TABLE events (id INT, k INT) PARTITIONED BY (hour INT)",
		"ALTER TABLE events ADD PARTITION (hour=7) PARTITION (hour=8)")
	l.writeLines(l.stored("feed"), 1)
	l.writeLines(l.stored("events", "hour=7"), 24)
	const hourly = "INSERT INTO events PARTITION (hour=08) SELECT id, k FROM feed;\n"
	l.wantWarnings(strings.Repeat(hourly, 5), nil)
	l.wantWarnings(strings.Repeat(hourly, 6), nil, "6 piling-up", "hour=8 comes to hold 6 files", "before it came to hold 24", `--where "hour='8'"`)
	l.wantWarnings("INSERT INTO events PARTITION (hour) SELECT id, k, k FROM feed;", []string{"--partitions", "3"}, "hour=7 comes to hold 25 files")
	l.wantWarnings("TRUNCATE TABLE events PARTITION (hour=8);\nINSERT OVERWRITE TABLE events PARTITION (hour=7) SELECT * FROM feed;", nil)
	l.wantWarnings(strings.Repeat("INSERT INTO spread VALUES (1, 1);\n", 7), nil, "1 row-by-row: 7 statements")
	l.wantWarnings("SET hive.merge.mapfiles=true;\nLOAD DATA INPATH 'file://"+l.writeLines(l.TempDir(), 30)+"' INTO TABLE spread;", nil,
		"2 load-small-files: the load puts 30 files", "hive.merge.* acts only")

	const keyed = "SET mapred.reduce.tasks=10;\nINSERT OVERWRITE TABLE spread SELECT * FROM feed DISTRIBUTE BY k;"
	l.wantWarnings(keyed, []string{"--probe"}, "2 empty-files: 3 values of k (from --probe)", "of the 10 files")
	l.beeline(0, "-f", "job.hql")
	files, filled := l.visibleFiles(l.stored("spread")), 0
	for _, content := range files {
		filled += min(len(content), 1)
	}
	if len(files) != 10 || filled > 3 {
		t.Errorf("Hive left %d files, and filled %d", len(files), filled)
	}

	audit := func(status int, args ...string) ran {
		return l.hiveset(status, "audit", append(args, "--format", "csv")...)
	}
	l.same("tables of the audit", strings.Count(audit(0, l.database+".EVENTS").stdout, l.database+".events,,2,24,"), 1)
	l.wantText(audit(0, l.database+".events", "--where", "hour > 7").stdout, l.database+".events,,1,0,")
	l.wantText(audit(2, l.database+".events", "--where", "hour > 8").stderr, "no partition of")
	l.wantText(audit(2, l.database, "--where", "hour > 8").stderr, "--where goes with tables")
	l.wantText(audit(2, "events").stderr, "DATABASE.TABLE")
}

func TestOnHiveARowWithoutATableTakesAMapper(t *testing.T) {
	l := newHoldingsLab(t)
	l.sql("CREATE TABLE feed (id INT, k INT)", "CREATE TABLE flat LIKE feed")
	l.writeLines(l.stored("feed"), 1)
	for _, engine := range []string{"mr", "tez"} {
		for _, rows := range []string{"VALUES (1, 1), (2, 2)", "SELECT 1, 2", "SELECT id, k FROM feed UNION ALL SELECT 1, 2"} {
			script := "SET hive.execution.engine=" + engine + "; SET hive.merge.mapfiles=false; INSERT INTO flat " + rows
			predicted, offset := l.check(0, "-e", script).AsWritten, l.server.LogOffset()
			before := len(l.visibleFiles(l.stored("flat")))
			l.beeline(0, "-e", script)
			l.wantExpected("files of "+script, predicted.FilesLeft, int64(len(l.visibleFiles(l.stored("flat")))-before))
			l.wantExpected("mappers of "+script, predicted.Mappers, int64(l.server.Jobs(offset)[0].Mappers))
		}
	}
}

func newTransactionalLab(t *testing.T) *lab {
	if hivetest.Default() == hivetest.Hive2 {
		t.Skip("Hive 2 writes an update as one delta, and has no table without buckets")
	}
	l := newHoldingsLab(t)
	l.defaults = append(l.defaults, "hive.support.concurrency=true", "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager", "hive.execution.engine=tez")[1:]
	for _, setting := range l.defaults {
		l.sql("SET " + setting)
	}
	return l
}

func TestOnHiveTheDeltasOfAMergeAreCounted(t *testing.T) {
	l := newTransactionalLab(t)
	l.sql("CREATE TABLE feed (id INT, k INT)")
	l.writeLines(l.stored("feed"), 6)
	l.sql("ANALYZE TABLE feed COMPUTE STATISTICS FOR COLUMNS")
	for table, buckets := range map[string]string{"plain": "", "bucketed": "CLUSTERED BY (id) INTO 2 BUCKETS "} {
		l.sql("CREATE TABLE "+table+" (id INT, n INT) PARTITIONED BY (k INT) "+buckets+"STORED AS ORC TBLPROPERTIES ('transactional'='true')",
			"INSERT INTO "+table+" PARTITION (k) SELECT id, 0, k FROM feed WHERE id < 30", "INSERT INTO "+table+" PARTITION (k) SELECT id, 0, k FROM feed WHERE id BETWEEN 30 AND 59")
		merge := "MERGE INTO " + table + " t USING feed s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0, s.k)"
		predicted, before := l.check(0, "-e", merge).AsWritten.FilesLeft, len(l.visibleFiles(l.stored(table)))
		l.sql(merge)
		l.wantExpected("files of the merge into "+table, predicted, int64(len(l.visibleFiles(l.stored(table)))-before))
	}
	told := ""
	for range 2 {
		told = l.hiveset(0, "beeline", "--compact", "-e", strings.Repeat("UPDATE plain SET n = n + 1 WHERE k = 0;", 2)).stderr
	}
	l.wantText(told, "asked Hive for a compaction", "1 compaction queued, and no worker has taken any")
	l.wantWarnings("INSERT INTO plain PARTITION (k=0) VALUES (1, 1);", nil, "in its base and deltas", "no worker has taken any")
}

// Each of 4 buckets in 20 partitions gets a delete, an update and an insert.
func TestOnHiveTheDeltasOfAWideMergeAreCounted(t *testing.T) {
	l := newTransactionalLab(t)
	l.sql("CREATE TABLE changes AS SELECT n AS id, n % 20 AS k FROM (SELECT posexplode(split(space(7999), ' ')) AS (n, x)) g",
		"ANALYZE TABLE changes COMPUTE STATISTICS FOR COLUMNS",
		"CREATE TABLE wide (id INT, n INT) PARTITIONED BY (k INT) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true')",
		"INSERT INTO wide PARTITION (k) SELECT id, 0, k FROM changes WHERE id < 4000")
	const merge = "MERGE INTO wide t USING changes s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0, s.k)"
	predicted, before := l.check(0, "-e", merge).AsWritten.FilesLeft, len(l.visibleFiles(l.stored("wide")))
	l.sql(merge)
	left := int64(len(l.visibleFiles(l.stored("wide"))) - before)
	l.Logf("the wide merge left %d files, and check said %+v", left, *predicted)
	if l.wantExpected("files of the wide merge", predicted, left); predicted.High > 2*left {
		l.Errorf("the range %+v is of no use for %d files", *predicted, left)
	}
}
