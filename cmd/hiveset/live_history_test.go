package main_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// createDays makes a source of four days, and a target that holds the first three: three
// regions a day, of 600, 300 and 100 bytes for each 10,000 read. The runs ended a day apart.
func (l *lab) createDays(partitionColumns string, partition func(day, region int) string) {
	l.Helper()
	l.sql("CREATE TABLE raw (id STRING, region STRING) PARTITIONED BY (dt STRING)", "CREATE TABLE daily (id STRING) PARTITIONED BY ("+partitionColumns+")")
	for day, scale := range []int{2, 3, 2, 4} {
		l.write(l.stored("raw", fmt.Sprintf("dt=2024-01-0%d", day+1), "part"), strings.Repeat("x", scale*10_000))
		for region, bytes := range []int{600, 300, 100}[:min(3*(3-day), 3)] {
			dir, ended := l.stored("daily", partition(day+1, region)), time.Now().AddDate(0, 0, day-4)
			l.write(dir+"/000000_0", strings.Repeat("x", scale*bytes))
			l.must(os.Chtimes(dir, ended, ended))
		}
	}
	l.sql("MSCK REPAIR TABLE raw", "MSCK REPAIR TABLE daily")
}

func TestOnHiveTheTargetRemembersItsRuns(t *testing.T) {
	l := newReplayLab(t, "hive.exec.dynamic.partition.mode=nonstrict")
	l.createDays("dt STRING, region STRING", func(day, region int) string { return fmt.Sprintf("dt=2024-01-0%d/region=r%d", day, region) })
	for _, insert := range []string{"(dt='2024-01-04', region) SELECT id, region", "(dt, region) SELECT id, dt, region"} {
		l.write("job.hql", "INSERT OVERWRITE TABLE daily PARTITION "+insert+" FROM raw WHERE dt = '2024-01-04' AND id > '5';")
		got := l.check(0, "job.hql", "--record", "facts.json")
		l.same("origins", []any{got.Inserts[0].PartitionsOrigin, got.Inserts[0].SizeOrigin}, []any{hive.ByHistory, hive.SizeOrigin("history")})
		l.wantExpected("partitions", got.AsWritten.Partitions, 3)
		l.same("bytes", got.Inserts[0].Bytes, &hive.Range{Low: 3600, Expected: 4000, High: 4400})
		l.same("the snapshot's answer", l.replayed("facts.json", "job.hql").Inserts, got.Inserts)
	}
	l.wantExpected("partitions under the flag", l.check(0, "job.hql", "--partitions", "7").AsWritten.Partitions, 7)
}

func TestLiveTheSecondDayGoesByTheFirstWhateverItIsCalled(t *testing.T) {
	l := newStandInLab(t, unsorted(), "hive.stats.column.autogather=false", "hive.merge.smallfiles.avgsize=2000",
		"mapreduce.input.fileinputformat.split.maxsize=11000")
	l.sql("CREATE TABLE raw (id STRING, region STRING) PARTITIONED BY (day STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
		"CREATE TABLE daily (id STRING) PARTITIONED BY (day STRING, region STRING)")
	// Each of three mappers writes 5,940 bytes to r00, which stay apart, and 60 to each of 11 other regions, which are merged.
	rows := strings.Repeat("00000,r00\n", 990)
	for region := range 110 {
		rows += fmt.Sprintf("00000,r%02d\n", 1+region%11)
	}
	for _, day := range []string{"d1", "d2", "next"} {
		for file := range 3 {
			l.write(l.stored("raw", "day="+day, fmt.Sprint("part-", file)), rows)
		}
	}
	load := func(day string) string {
		return fmt.Sprintf("INSERT OVERWRITE TABLE daily PARTITION (day='%s', region) SELECT id, region FROM raw WHERE day='%[1]s';", day)
	}
	l.sql("MSCK REPAIR TABLE raw")
	l.runInSession(load("d1"))
	for day, origin := range map[string]hive.Evidence{"d2": hive.ByHistory, "next": "hint: the target's present partitions"} {
		got := l.check(0, "-e", load(day))
		l.same("origin for "+day, got.Inserts[0].PartitionsOrigin, origin)
		l.same("partitions for "+day, got.AsWritten.Partitions, &hive.Range{Low: 8, Expected: 12, High: 19})
		if left := got.AsWritten.FilesLeft; left.Expected != 14 || left.High > 3*left.Low {
			t.Errorf("%s: %v files left", day, left)
		}
	}
	l.same("files that a day leaves", len(l.glob("daily", "day=d1", "*", "[^._]*")), 14)

	// With no files to see, the names of the partitions still tell a day's share of them.
	l.sql("CREATE TABLE emptied LIKE daily", "ALTER TABLE emptied ADD PARTITION (day='d0', region='a') PARTITION (day='d0', region='b') "+
		"PARTITION (day='d1', region='a') PARTITION (day='d1', region='b')")
	got := l.check(0, "-e", strings.Replace(load("d2"), "daily", "emptied", 1))
	l.same("partitions by their names", got.AsWritten.Partitions, &hive.Range{Low: 1, Expected: 2, High: 4})
}

func TestOnHivePartitionsWrittenTogetherAreOneRun(t *testing.T) {
	l := newReplayLab(t, "hive.exec.dynamic.partition.mode=nonstrict")
	l.createDays("region STRING", func(day, region int) string { return fmt.Sprintf("region=b%d%d", day, region) })
	l.write("job.hql", "INSERT INTO daily PARTITION (region) SELECT id, region FROM raw WHERE dt = '2024-01-04';")
	got := l.check(0, "job.hql")
	l.same("origin", got.Inserts[0].PartitionsOrigin, hive.ByHistory)
	l.wantExpected("partitions", got.AsWritten.Partitions, 3)
}

func TestOnHiveFewGroupsAreFewFiles(t *testing.T) {
	l := newReplayLab(t, "hive.execution.engine=tez", "mapred.reduce.tasks=32", "hive.stats.column.autogather=false")
	l.createSales(4, 3)
	l.analyzeSales()
	l.sql("CREATE TABLE totals (region STRING, n BIGINT)")
	const job = "INSERT OVERWRITE TABLE totals SELECT region, count(*) FROM sales GROUP BY region;"
	l.write("job.hql", job)
	got := l.check(0, "job.hql")
	l.runInSession(job)
	files := int64(len(l.glob("totals", "[^._]*")))
	// Hive 2 counts distinct values only within a factor of two.
	most := map[bool]int64{true: 12, false: 4}[l.server.Version == hivetest.Hive2]
	if left := got.AsWritten.FilesLeft; !left.Holds(files) || left.High > most || got.Inserts[0].Bytes.High > 500 {
		t.Errorf("predicted %v files of %v bytes, and Hive left %d", left, got.Inserts[0].Bytes, files)
	}
}

func TestOnHiveFilesWithAHeaderAreCutAsHiveCutsThem(t *testing.T) {
	l := newLab(t, "hive.execution.engine=tez", "tez.grouping.min-size=1000", "hive.stats.column.autogather=false")
	l.sql("CREATE TABLE headed (id STRING) TBLPROPERTIES ('skip.header.line.count'='1')", "CREATE TABLE copy (id STRING)")
	l.write(l.stored("headed", "export"), "id\n"+strings.Repeat("0000000\n", 5000))
	const job = "INSERT OVERWRITE TABLE copy SELECT id FROM headed;"
	l.write("job.hql", job)
	got, offset := l.check(0, "job.hql", "--slots", fmt.Sprint(l.server.Slots)), l.server.LogOffset()
	l.runInSession(job)
	l.wantExpected("mappers", got.AsWritten.Mappers, int64(l.server.Jobs(offset)[0].Mappers))
}
