package main_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	loadByRegion = "SET hive.exec.dynamic.partition.mode=nonstrict;\n" +
		"INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales;\n"
	capAt40     = "SET hive.exec.max.created.files=40;\n"
	overFileCap = "total number of created files"

	// With two files to a split, 12 mappers each write 8 regions: 96 files.
	salesFiles, salesRegions = 24, 8
)

var twoFilesPerSplit = fmt.Sprint("mapred.max.split.size=", 2*salesRegions*regionBytes)

// rescueFromFileCap shows that the script is flagged and killed as written, and finishes once tuned.
func (l *lab) rescueFromFileCap(script string, prependArgs ...string) (tuned string) {
	l.Helper()
	rows := l.createSales(salesFiles, salesRegions)
	l.analyzeSales()
	l.write("load.hql", script)

	verdict := l.check(1, "load.hql")
	l.wantErrors(verdict, "created-files")
	l.wantExpected("mappers", verdict.AsWritten.Mappers, 12)
	// Hive 2's statistics count distinct values only roughly, so there the range must hold the truth.
	if files := verdict.AsWritten.FilesCreated; l.server.Version != hivetest.Hive2 || files == nil || files.Low > 96 || files.High < 96 {
		l.wantExpected("files", files, 96)
	}
	l.wantKilled("load.hql", overFileCap)

	tuned = l.runTuned(append(prependArgs, "load.hql")...)
	l.same("rows", l.rows("SELECT * FROM by_region"), rows)
	l.same("files in each partition", l.filesPerPartition("by_region"), slices.Repeat([]int{1}, salesRegions))
	l.wantErrors(l.check(0, "tuned.hql"))
	return tuned
}

func TestOnHiveRescueFromFileCap(t *testing.T) {
	newLab(t, twoFilesPerSplit, unsorted()).rescueFromFileCap(capAt40 + loadByRegion)
}

func TestOnHiveRescueWhenTheScriptFixesTheSplitSize(t *testing.T) {
	newStandInLab(t, unsorted()).rescueFromFileCap(capAt40 + "SET " + twoFilesPerSplit + ";\n" + loadByRegion)
}

func TestLiveRewriteRescuesWhatNoSettingCan(t *testing.T) {
	l := newReplayLab(t)
	tuned := l.rescueFromFileCap(capAt40+"SET "+twoFilesPerSplit+";\nSET "+unsorted()+";\n"+loadByRegion, "--rewrite")
	if !strings.Contains(tuned, "FROM sales DISTRIBUTE BY") {
		t.Errorf("no DISTRIBUTE BY was added:\n%s", tuned)
	}
	if plain := l.hiveset(1, "prepend", "load.hql"); !strings.Contains(plain.stdout, "FROM sales;") {
		t.Errorf("the statement was changed without --rewrite:\n%s", plain.stdout)
	}
}

func TestLiveRescueUnderSQLStandardAuthorization(t *testing.T) {
	site := map[string]string{}
	for _, setting := range []string{twoFilesPerSplit, unsorted()} {
		key, value, _ := strings.Cut(setting, "=")
		site[key] = value
	}
	l := openLab(t, hivetest.New(t, hivetest.Options{SQLStandardAuth: true, Conf: site}), standIn, nil)
	tuned := l.rescueFromFileCap(capAt40 + loadByRegion)

	verdict := l.check(1, "load.hql")
	l.same("input", verdict.Input, &report.Input{
		Files: salesFiles, Bytes: int64(salesFiles * salesRegions * regionBytes), Origin: "show-table-extended",
	})
	if !slices.ContainsFunc(verdict.Refused, func(s report.Setting) bool { return s.Key == "mapred.max.split.size" }) {
		t.Errorf("the split size is not among the refused keys: %+v", verdict.Refused)
	}
	if !strings.Contains(tuned, "hive.security.authorization.sqlstd.confwhitelist.append") {
		t.Errorf("the administrator's line is missing:\n%s", tuned)
	}
}

// Hive's default allows a task 100 partitions. No statistics tell of the 104 regions.
func TestLiveRescueFromPerTaskPartitionLimit(t *testing.T) {
	const regions = 104
	l := newStandInLab(t, unsorted(), "hive.stats.autogather=false")
	rows := l.createSales(2, regions)
	l.write("load.hql", loadByRegion)

	l.wantText(l.hiveset(0, "check", "load.hql").stdout, "warning: nothing tells how many partitions")
	verdict := l.check(1, "load.hql", "--probe")
	l.wantErrors(verdict, "partitions-per-task")
	l.wantExpected("partitions", verdict.AsWritten.Partitions, regions)
	l.wantKilled("load.hql", "too many dynamic partitions")

	l.runTuned("load.hql", "--probe")
	l.same("rows", l.rows("SELECT * FROM by_region"), rows)
	l.same("files in each partition", l.filesPerPartition("by_region"), slices.Repeat([]int{1}, regions))
}

// 248 equal files, 8 to a split, make 31 mappers. Of the 23 changes of day, those after files
// 80, 120, 160 and 200 fall between two splits, and the other 19 inside one: 31 + 19 = 50 files.
func TestLiveCopyOfDaysIsNotMistakenForMappersTimesDays(t *testing.T) {
	const row = "0123456789\n"
	filesOfDay := slices.Repeat([]int{10}, 24)
	filesOfDay[3], filesOfDay[4], filesOfDay[23] = 11, 9, 18

	l := newStandInLab(t, fmt.Sprint("mapred.max.split.size=", 8*len(row)), unsorted(), "hive.stats.autogather=false", "hive.merge.mapfiles=false")
	l.sql("CREATE TABLE daily (id STRING) PARTITIONED BY (dt STRING)", "CREATE TABLE backup LIKE daily")
	for day, files := range filesOfDay {
		for file := range files {
			l.write(l.stored("daily", fmt.Sprintf("dt=2024-01-%02d/part-%02d", day+1, file)), row)
		}
	}
	l.sql("MSCK REPAIR TABLE daily")
	l.write("copy.hql", "SET hive.exec.dynamic.partition.mode=nonstrict;\nSET hive.exec.max.created.files=200;\n"+
		"INSERT OVERWRITE TABLE backup PARTITION (dt) SELECT id, dt FROM daily;\n")

	verdict := l.check(0, "copy.hql")
	l.wantExpected("mappers", verdict.AsWritten.Mappers, 31)
	l.wantExpected("partitions", verdict.AsWritten.Partitions, 24)
	l.wantExpected("files", verdict.AsWritten.FilesCreated, 50)
	if slices.ContainsFunc(verdict.Findings, func(f report.Finding) bool { return f.Rule == "created-files" }) {
		t.Errorf("false alarm: %+v", verdict.Findings)
	}

	offset := l.server.LogOffset()
	l.beeline(0, "-f", "copy.hql")
	job := l.server.Jobs(offset)[0]
	l.same("mappers and files in Hive", []int64{int64(job.Mappers), job.CreatedFiles}, []int64{31, 50})
}

func TestOnHiveFilesBehindTheMetastoresBackAreCounted(t *testing.T) {
	l := newReplayLab(t)
	l.sql("CREATE TABLE logs (line STRING) PARTITIONED BY (dt STRING)")
	l.write(l.stored("logs", "dt=1", "known"), "12345\n")
	l.sql("ALTER TABLE logs ADD PARTITION (dt='1') PARTITION (dt='2')", "ANALYZE TABLE logs PARTITION (dt) COMPUTE STATISTICS NOSCAN")
	l.write(l.stored("logs", "dt=1", "late"), "123\n")
	l.write(l.stored("logs", "dt=2", "late"), "1\n")
	for _, unread := range []string{"dt=1/_SUCCESS", "dt=2/.staging/part", "dt=3/unregistered"} {
		l.write(l.stored("logs", unread), "unread\n")
	}
	l.same("rows that Hive reads", l.rows("SELECT line FROM logs"), []string{"1", "123", "12345"})

	want := report.Input{Partitions: 2, Files: 3, Bytes: 12, Origin: "listing"}
	var stats struct{ Tables []report.Input }
	l.must(json.Unmarshal([]byte(l.hiveset(0, "stats", "logs", "--format", "json").stdout), &stats))
	l.same("stats", stats.Tables, []report.Input{want})
	l.same("input", l.check(0, "-e", "SELECT line, count(*) FROM logs GROUP BY line").Input, &want)
}
