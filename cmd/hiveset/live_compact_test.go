//go:build unix

package main_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

var appends = flag.Int("appends", 0, "compact after so many appends, also beside a second writer and under kills")

// cheapJobs run each job as cheaply as Hive can.
var cheapJobs = []string{"hive.execution.engine=mr", "hive.stats.column.autogather=false", "hive.exec.counters.pull.interval=50"}

func newCompactLab(t *testing.T, format string) *lab {
	if hivetest.Default() == hivetest.Hive2 {
		t.Skip("Hive 2 repairs tables in the audit's tests")
	}
	l := newStandInLab(t, cheapJobs...)
	l.createAppendTables(format)
	return l
}

// createAppendTables makes the empty table events, and the table numbers for appends to read.
func (l *lab) createAppendTables(format string) {
	for _, setting := range l.defaults {
		l.sql("SET " + setting)
	}
	l.sql("CREATE TABLE events (id INT, label STRING) PARTITIONED BY (day DATE) STORED AS "+format, "CREATE TABLE numbers (n INT)")
	var numbers strings.Builder
	for n := range 200 {
		fmt.Fprintln(&numbers, n)
	}
	l.write(l.stored("numbers", "all"), numbers.String())
}

const eventsDay = "day=2026-01-31"

// appendOf adds 200 rows from an id on, which do not compress.
func appendOf(first int) string {
	return fmt.Sprintf("INSERT INTO events PARTITION (day='2026-01-31') SELECT %d + n, md5(CAST(%[1]d + n AS STRING)) FROM numbers", first)
}

func (l *lab) appendCompacting(n int) string {
	l.Helper()
	return l.hiveset(0, "beeline", "--compact", "-e", appendOf(200*n)).stderr
}

// hiddenFiles counts those under the directories of repairs.
func (l *lab) hiddenFiles() (files int) {
	l.must(filepath.WalkDir(l.stored("events"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(path, ".hiveset-repair-") && !strings.HasSuffix(path, ".crc") {
			files++
		}
		return err
	}))
	return files
}

func (l *lab) wantEachRowOnce(appends int) {
	l.Helper()
	rows := l.rows("SELECT id FROM events")
	for n := range appends {
		if _, found := slices.BinarySearch(rows, fmt.Sprint(200*n)); !found {
			l.Errorf("append %d is missing, and %d files are hidden", n, l.hiddenFiles())
		}
	}
	l.same("rows, and those that differ", []int{len(rows), len(slices.Compact(rows))}, []int{200 * appends, 200 * appends})
}

// loadLines gives the partition files of one row each, without a job.
func (l *lab) loadLines(first, files int) string {
	dir := l.TempDir()
	for n := first; n < first+files; n++ {
		l.write(filepath.Join(dir, fmt.Sprint("part-", n)), fmt.Sprintf("%d\x01a\x01beyond the columns\n", n))
	}
	return "LOAD DATA LOCAL INPATH '" + dir + "' INTO TABLE events PARTITION (day='2026-01-31')"
}

func TestOnHiveCompactionKeepsAPartitionSmall(t *testing.T) {
	l := newCompactLab(t, "ORC")
	count := max(*appends, 10)
	most := 0
	for n := range count {
		l.appendCompacting(n)
		most = max(most, len(l.visibleFiles(l.stored("events"))))
		l.same("hidden files", l.hiddenFiles(), 0)
	}
	l.wantEachRowOnce(count)
	l.same("tables", l.rows("SHOW TABLES"), []string{"events", "numbers"})
	var appended, rewritten int64
	for _, run := range l.history().Runs {
		appended, rewritten = appended+*run.Observed.Bytes, rewritten+run.Compacted.Bytes
	}
	t.Logf("%d appends: at most %d files, and %.2f times their bytes rewritten", count, most, float64(rewritten)/float64(appended))
	if most > 9 || rewritten == 0 || rewritten > 5*appended {
		t.Error("want at most 9 files, and up to 5 times the bytes rewritten")
	}
}

func TestOnHiveCompactionLeavesLargeFilesAndLosesNoByte(t *testing.T) {
	l := newCompactLab(t, "TEXTFILE")
	large := strings.Repeat("7\x01large\n", 1000)
	l.sql(l.loadLines(0, 1))
	l.write(l.stored("events", eventsDay, "large"), large)
	l.wantText(l.hiveset(0, "beeline", "--compact", "-e", l.loadLines(1, 11)).stderr, "compacted 12 files")
	files := l.visibleFiles(l.stored("events", eventsDay))
	l.same("the large file", files["large"], large)
	delete(files, "large")
	for _, joined := range files {
		l.same("files, and the lines that keep their tails", []int{len(files), strings.Count(joined, "beyond the columns\n")}, []int{1, 12})
	}
	l.same("hidden files", l.hiddenFiles(), 0)
}

func TestOnHiveCompactionKeepsOriginalsThatItDidNotSeeWritten(t *testing.T) {
	l := newCompactLab(t, "ORC")
	l.sql("CREATE TABLE wider (id INT, label STRING, extra STRING) STORED AS ORC", "INSERT INTO wider VALUES (-1, 'a', 'keep me')",
		"ALTER TABLE events ADD PARTITION (day='2026-01-31')")
	wide := l.visibleFiles(l.stored("wider"))["000000_0"]
	for n := range 9 {
		l.write(l.stored("events", eventsDay, fmt.Sprint("000000_0_copy_", n+1)), wide)
	}
	const one = "INSERT INTO events PARTITION (day='2026-01-31') VALUES (1, 'b')"
	l.wantText(l.hiveset(0, "beeline", "--compact", "-e", one).stderr, "compacted 10 files", "it keeps 9 in")
	l.same("hidden files, and rows", []int{l.hiddenFiles(), len(l.rows("SELECT id FROM events"))}, []int{9, 10})
	originals := l.glob("events", ".hiveset-repair-*", "originals", "*", "files", "*")
	l.same("originals", len(originals), 9)
	for _, path := range originals {
		kept, err := os.ReadFile(path)
		l.must(err)
		l.same(path, string(kept), wide)
	}
}
