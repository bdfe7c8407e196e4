//go:build unix

package main_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
)

var ledgerJobs = flag.Int("ledger-jobs", 2, "compare the savings of so many recurring jobs, up to 10, with their runs as written")

const uncombined = "hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat"

var savingJobs = []struct {
	sql      string
	settings []string
}{
	{"INSERT OVERWRITE TABLE flat SELECT id, k FROM feed", []string{uncombined, "hive.merge.mapfiles=false"}},
	{"INSERT OVERWRITE TABLE parts PARTITION (k) SELECT id, k FROM feed", []string{"hive.execution.engine=tez", "tez.grouping.max-size=300", "tez.grouping.min-size=1", unsorted()}},
	{"INSERT OVERWRITE TABLE flat SELECT id, k FROM feed WHERE k > 0", []string{uncombined}},
	{"INSERT OVERWRITE TABLE flat SELECT count(*), k FROM feed GROUP BY k", []string{uncombined}},
	{"INSERT OVERWRITE TABLE parts PARTITION (k) SELECT id + 1, k FROM feed", []string{uncombined, "hive.merge.mapfiles=false", unsorted()}},
	{"INSERT OVERWRITE TABLE flat SELECT id, k + 1 FROM feed DISTRIBUTE BY id", []string{"hive.exec.reducers.bytes.per.reducer=150"}},
	{"INSERT OVERWRITE TABLE flat SELECT k, id FROM feed", []string{"hive.execution.engine=tez", "tez.grouping.max-size=150", "tez.grouping.min-size=1"}},
	{"INSERT OVERWRITE TABLE flat SELECT id, row_number() OVER (PARTITION BY k ORDER BY id) FROM feed", []string{uncombined}},
	{"INSERT OVERWRITE TABLE flat SELECT id, k FROM feed UNION ALL SELECT k, id FROM feed", []string{uncombined, "hive.merge.mapfiles=false"}},
	{"INSERT OVERWRITE TABLE parts PARTITION (k=9) SELECT id FROM feed", []string{"mapred.max.split.size=250", "hive.merge.mapfiles=false"}},
}

// The ledger has only the tuned runs to go by. The truth is what the server's own log and disk show of both ways.
func TestOnHiveTheLedgerComesNearWhatRunsAsWrittenShow(t *testing.T) {
	l := newHoldingsLab(t)
	common := l.defaults
	l.sql("CREATE TABLE feed (id INT, k INT)", "CREATE TABLE flat LIKE feed", "CREATE TABLE parts (id INT) PARTITIONED BY (k INT)")
	measure := func(run func()) (tasks, files int64) {
		l.sql("ALTER TABLE parts DROP IF EXISTS PARTITION (k >= 0)", "DROP TABLE flat", "CREATE TABLE flat LIKE feed")
		offset := l.server.LogOffset()
		run()
		for _, job := range l.server.Jobs(offset) {
			tasks += int64(job.Mappers + job.Reducers)
		}
		return tasks, int64(len(l.visibleFiles(l.stored("flat"))) + len(l.visibleFiles(l.stored("parts"))))
	}
	truth := make([][2]int64, *ledgerJobs)
	for _, files := range []int{24, 30} {
		l.writeLines(l.stored("feed"), files)
		for i, job := range savingJobs[:*ledgerJobs] {
			l.defaults = slices.Concat(common, job.settings)
			l.write(fmt.Sprint(i, ".hql"), job.sql+";\n")
			tasks, files := measure(func() { l.beeline(0, "-e", job.sql) })
			tunedTasks, tunedFiles := measure(func() { l.hiveset(0, "beeline", "--partitions", "3", "-f", fmt.Sprint(i, ".hql")) })
			truth[i] = [2]int64{truth[i][0] + tasks - tunedTasks, truth[i][1] + files - tunedFiles}
		}
	}
	for i, want := range truth {
		saved := l.history(fmt.Sprint(i, ".hql")).Saved
		t.Logf("job %d: tasks %d for %d, files %d for %d", i, saved.Tasks.Predicted, want[0], saved.Files.Predicted, want[1])
		for at, got := range []hive.Amount{saved.Tasks, saved.Files} {
			if got.Measured != 0 || math.Abs(float64(got.Predicted-want[at])) > 0.15*math.Abs(float64(want[at])) {
				t.Errorf("%s: the ledger has %+v, and the truth is %d", savingJobs[i].sql, got, want[at])
			}
		}
	}

	// Once the relay has seen today's input as written, today's saving is measured: 30 files became one.
	l.defaults = slices.Concat(common, savingJobs[0].settings)
	l.hiveset(0, "beeline", "--as-written", "-f", "0.hql")
	job := l.history("0.hql").Jobs[0]
	l.same("files spared", job.Saved.Files, hive.Amount{Measured: 29, Predicted: 23})
	l.same("files both ways", []float64{*job.Ways.AsWritten.FilesLeft, *job.Ways.Tuned.FilesLeft}, []float64{30, 1})
}

// The job waits for as long as its input says, so the test decides which runs cost more. Tez reports the time.
func TestOnHiveTheLedgerSendsACostlierJobBackToItsOwnSettings(t *testing.T) {
	if hivetest.Default() < hivetest.Hive4 {
		t.Skip("in local mode, Tez 0.9 reports neither CPU nor task time")
	}
	l := newHoldingsLab(t)
	l.defaults = append(l.defaults[1:], "hive.execution.engine=tez", "tez.grouping.max-size=1", "tez.grouping.min-size=1")
	l.sql("CREATE TABLE pace (millis BIGINT)", "CREATE TABLE waited (millis BIGINT, nothing STRING)")
	l.write("job.hql", "INSERT OVERWRITE TABLE waited SELECT millis, reflect('java.lang.Thread', 'sleep', millis) FROM pace;\n")
	const files = 8
	run := func(millis int, args ...string) (told string) {
		for file := range files {
			l.write(l.stored("pace", fmt.Sprint("part-", file)), fmt.Sprintf("%04d\n", millis))
		}
		return l.hiveset(0, "beeline", append(args, "-f", "job.hql")...).stderr
	}
	l.beeline(0, "-f", "job.hql") // The server's first job is slow.
	for range 3 {
		run(0, "--as-written")
	}
	for n := range 3 {
		if regression := l.history().Jobs[0].Regression; regression != nil {
			t.Fatalf("%d slow runs were taken for evidence: %+v", n, regression)
		}
		run(600)
		l.same("files tuned", len(l.visibleFiles(l.stored("waited"))), 1)
	}
	l.wantText(run(0), "keeps its own settings: its last 3 tuned runs cost")
	l.same("files on its own settings", len(l.visibleFiles(l.stored("waited"))), files)
	l.wantText(l.finish(l.command("hiveset", "history"), 0).stdout, "back on its own settings: 3 tuned runs took", "task time")
}
