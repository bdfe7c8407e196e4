package main_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	combining       = "hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat"
	notCombining    = "hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat"
	combinedInput   = "SET " + combining + ";\n"
	uncombinedInput = "SET " + notCombining + ";\n"

	skipsHeader = "TBLPROPERTIES ('skip.header.line.count'='1')"
	skipsFooter = "TBLPROPERTIES ('skip.footer.line.count'='1')"
	skipsBoth   = "TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'='1')"
)

// wantTuningKeeps runs a script that overwrites its target, as written and then tuned, and
// compares what each run leaves. It returns the tuned script.
func (l *lab) wantTuningKeeps(script string, outcome func() []string, prependArgs ...string) (tuned string) {
	l.Helper()
	l.write("job.hql", script)
	tuned = l.hiveset(0, "prepend", append(prependArgs, "job.hql")...).stdout
	l.runInSession(script)
	want := outcome()
	if len(want) == 0 {
		l.Fatal("the script as written leaves nothing to compare")
	}
	if tuned == script {
		return tuned
	}
	l.runInSession(tuned)
	if got := outcome(); !slices.Equal(got, want) {
		l.same("tuned against as written", got, want)
		l.Log(tuned)
	}
	return tuned
}

func (l *lab) rowsOfTable(table string) func() []string {
	return func() []string { return l.rows("SELECT * FROM " + table) }
}

func TestOnHiveTuningKeepsRowsBetweenHeaderAndFooter(t *testing.T) {
	l := newLab(t, noStatistics)
	l.createIDs("framed", 1, 400, skipsBoth)
	l.createIDs("plain", 16, 25, "")
	l.sql("CREATE TABLE ids (id INT)", "CREATE TABLE other_ids (id INT)")
	const readFramed = "INSERT OVERWRITE TABLE ids SELECT id FROM framed;\n"
	for name, format := range map[string]string{"combined": combining, "uncombined": notCombining} {
		// Tuning would leave the format alone if the script set it.
		l.defaults = []string{noStatistics, format}
		l.subtest(name, func(l *lab) {
			l.wantTuningKeeps(readFramed, l.rowsOfTable("ids"), "--target-mappers", "4")
		})
		l.subtest(name+" after the block of another statement", func(l *lab) {
			const readPlain = "INSERT OVERWRITE TABLE other_ids SELECT id FROM plain;\n"
			tuned := l.wantTuningKeeps(readPlain+readFramed, l.rowsOfTable("ids"), "--target-mappers", "4")
			if before, _, _ := strings.Cut(tuned, readPlain); !l.hasBlock(before) {
				l.Errorf("the first insert has no block that could leak:\n%s", tuned)
			}
		})
	}
}

func (l *lab) hasBlock(script string) bool {
	l.Helper()
	return slices.ContainsFunc(l.statementsOf(script), func(statement hql.Statement) bool { return statement.Generated })
}

func TestOnHiveTuningKeepsSplitsThatDecideTheResult(t *testing.T) {
	// The cost-based optimizer drops a sample that is inside a view.
	l := newReplayLab(t, noStatistics, "hive.cbo.enable=false")
	l.createIDs("plain", 1, 400, "")
	const (
		sample = "SELECT id FROM plain TABLESAMPLE (10 ROWS) s"
		count  = "SELECT TRANSFORM (id) USING 'wc -l' AS (id) FROM plain"
	)
	l.sql("CREATE TABLE ids (id STRING)", "CREATE VIEW sampled AS "+sample, "CREATE VIEW counted AS "+count)
	for name, query := range map[string]string{
		"sample of rows": sample, "sample of rows in a view": "SELECT id FROM sampled",
		"transform": count, "transform in a view": "SELECT id FROM counted",
	} {
		l.subtest(name, func(l *lab) {
			l.wantTuningKeeps("INSERT OVERWRITE TABLE ids "+query+";\n", l.rowsOfTable("ids"), "--target-mappers", "4")
		})
	}
}

func TestOnHiveTuningMergesNoFilesThatAMergeWouldChange(t *testing.T) {
	l := newLab(t, noStatistics)
	l.createIDs("plain", 1, 12, "")
	l.sql("CREATE TABLE quoted (id STRING, path STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
		"CREATE TABLE headed (id INT) "+skipsHeader)
	const twoWriters = "SET mapred.reduce.tasks=2;\n"
	l.subtest("backslashes in OpenCSV", func(l *lab) {
		l.wantTuningKeeps(twoWriters+`INSERT OVERWRITE TABLE quoted SELECT id, 'C:\\\\dir' FROM plain DISTRIBUTE BY id;`+"\n",
			l.rowsOfTable("quoted"))
	})
	l.subtest("a header in each file", func(l *lab) {
		l.wantTuningKeeps(twoWriters+"INSERT OVERWRITE TABLE headed SELECT id FROM plain DISTRIBUTE BY id;\n", l.rowsOfTable("headed"))
	})
	l.subtest("Parquet, whose merge fails on Hive 2", func(l *lab) {
		l.sql("CREATE TABLE columnar (id INT) STORED AS PARQUET")
		l.wantTuningKeeps(twoWriters+"INSERT OVERWRITE TABLE columnar SELECT id FROM plain DISTRIBUTE BY id;\n", l.rowsOfTable("columnar"))
	})
	l.subtest("sorted files", func(l *lab) {
		dir := filepath.Join(l.dir, "sorted")
		l.wantTuningKeeps(twoWriters+"INSERT OVERWRITE DIRECTORY '"+dir+"' SELECT id FROM plain CLUSTER BY id;\n",
			func() []string { return slices.Sorted(maps.Values(l.visibleFiles(dir))) })
	})
}

func TestOnHiveTuningKeepsEveryBranchOfAUnionOnTez(t *testing.T) {
	l := newLab(t, noStatistics)
	l.createIDs("plain", 1, 12, "")
	// Tez leaves a subdirectory for each branch.
	l.sql("SET mapred.input.dir.recursive=true", "CREATE TABLE flat (id INT, p INT)", "CREATE TABLE parted (id INT) PARTITIONED BY (p INT)")
	for table, partition := range map[string]string{"flat": "", "parted": " PARTITION (p)"} {
		l.subtest(table, func(l *lab) {
			l.wantTuningKeeps("SET hive.execution.engine=tez;\nSET hive.exec.dynamic.partition.mode=nonstrict;\nINSERT OVERWRITE TABLE "+table+partition+
				" SELECT id, pmod(id, 2) FROM plain UNION ALL SELECT id + 20, pmod(id, 3) FROM plain;\n", l.rowsOfTable(table), "--full")
		})
	}
}

func TestOnHiveUnsafeCombineIsReportedWhereHiveMisreads(t *testing.T) {
	l := newLab(t, noStatistics)
	const lines = 40
	l.createIDs("headed", 1, lines, skipsHeader)
	l.createIDs("footed", 1, lines, skipsFooter)
	l.createIDs("plain", 1, lines, "")
	l.sql("CREATE TABLE ids (id INT)")
	var ids []string
	for id := range lines {
		ids = append(ids, strconv.Itoa(id))
	}
	right := map[string][]string{"headed": ids[1:], "footed": ids[:lines-1], "plain": ids}
	// A lone file of less than twice the split size would stay in one split, and be read right.
	thirds := fmt.Sprintf("SET mapred.max.split.size=%d;\n", lines*idLineBytes/3)
	hive4 := l.server.Version == hivetest.Hive4
	for _, c := range []struct {
		name, table, settings string
		misread               bool
	}{
		{"header, whole", "headed", combinedInput, hive4},
		{"header, split", "headed", combinedInput + thirds, hive4},
		{"header, uncombined", "headed", uncombinedInput + thirds, false},
		{"footer, whole", "footed", combinedInput, hive4},
		{"footer, split", "footed", combinedInput + thirds, true},
		{"footer, uncombined", "footed", uncombinedInput + thirds, false},
		{"neither", "plain", combinedInput + thirds, false},
	} {
		l.subtest(c.name, func(l *lab) {
			script := c.settings + "INSERT OVERWRITE TABLE ids SELECT id FROM " + c.table + ";\n"
			l.runInSession("SET hive.merge.mapfiles=false;\n" + script)
			got := l.rows("SELECT id FROM ids")
			l.same("Hive misreads", !slices.Equal(got, slices.Sorted(slices.Values(right[c.table]))), c.misread)

			want := report.None
			if c.misread {
				want = report.Warning
			}
			l.write("job.hql", script)
			l.same("unsafe-combine", severityOfRule(l.check(0, "job.hql"), "unsafe-combine"), want)
		})
	}
}

func TestLiveRewriteAddsNoRandomKey(t *testing.T) {
	l := newReplayLab(t, noStatistics, anyPartitions, unsorted(), "hive.exec.max.created.files=12")
	l.createIDs("plain", 4, 6, "")
	l.sql("CREATE TABLE by_k (id INT) PARTITIONED BY (k INT)")
	sortKey, _, _ := strings.Cut(unsorted(), "=")
	for query, wantRewrite := range map[string]bool{
		"SELECT id, pmod(id, 6) FROM plain":                                  true,
		"SELECT id, CAST(rand() * 6 AS INT) FROM plain":                      false,
		"SELECT id, pmod(hash(uuid()), 6) AS k FROM plain":                   false,
		"SELECT id, k FROM (SELECT id, floor(rand() * 6) AS k FROM plain) r": false,
	} {
		l.write("job.hql", uncombinedInput+"INSERT OVERWRITE TABLE by_k PARTITION (k) "+query+";\n")
		tuned := l.withAnyVerdict("prepend", "job.hql", "--rewrite", "--partitions", "6", "--keep", sortKey).stdout
		rewritten := slices.ContainsFunc(l.statementsOf(tuned), func(statement hql.Statement) bool {
			return strings.Contains(statement.Text, "DISTRIBUTE BY")
		})
		l.same("DISTRIBUTE BY added to "+query, rewritten, wantRewrite)
	}
}

// Hive goes by the scheme alone, so the local disk can stand for S3.
func TestLiveTuningKeepsRowsThatAStoresShortcutLoses(t *testing.T) {
	if hivetest.Default() != hivetest.Hive4 {
		t.Skip("only Hive 4 loses them on MapReduce")
	}
	l := newLab(t, noStatistics, unsorted(), "hive.execution.engine=mr", "hive.blobstore.supported.schemes=file")
	l.createIDs("plain", 1, 12, "")
	l.sql("CREATE TABLE parted (id INT) PARTITIONED BY (odd INT)")
	for table, script := range map[string]string{
		"parted": "INSERT OVERWRITE TABLE parted PARTITION (odd) SELECT id, id % 2 FROM plain;\n",
		"made":   "DROP TABLE IF EXISTS made;\nCREATE TABLE made AS SELECT id FROM plain;\n",
	} {
		l.subtest(table, func(l *lab) {
			l.write("job.hql", script)
			if out := l.hiveset(1, "check", "job.hql").stdout; !strings.Contains(out, "[store-merge]") {
				l.Errorf("check says:\n%s", out)
			}
			tuned := l.hiveset(0, "prepend", "job.hql").stdout
			for _, run := range []struct {
				script string
				rows   int
			}{{script, 0}, {tuned, 12}} {
				l.runInSession(run.script)
				if got := len(l.rows("SELECT id FROM " + table)); got != run.rows {
					l.Errorf("%d rows, want %d, after:\n%s", got, run.rows, run.script)
				}
			}
		})
	}
}
