//go:build unix

package main_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestLiveAKilledRunTeachesTheNext(t *testing.T) {
	l := newReplayLab(t, slices.Concat(lowLimits, []string{unsorted(), "hive.execution.engine=tez"})...)
	rows := l.createSales(2, stagedRegions)
	l.write("load.hql", "-- hiveset:ignore unassessed\n"+
		"INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales WHERE id <> 'a-literal' AND id <> '${db_password}' AND length(id) < ${most};\n")
	run := func(status int, command, most string, args ...string) ran {
		return l.hiveset(status, command, append([]string{"-f", "load.hql", "--hivevar", "db_password=hunter2", "--hivevar", "most=" + most}, args...)...)
	}

	// With no count, one task may write as many as the insert may: 8, and one more.
	l.wantText(run(2, "beeline", "987651").stderr, "killed at the limit on one task's partitions, mappers 1 (predicted 1), partitions 10 or more")
	l.wantText(run(1, "check", "987652").stdout, "(from history), over the limit of 8")
	told := run(0, "beeline", "987653").stderr
	l.wantText(told, "files 12 (predicted 10)", "Starting task [Stage-0:MOVE]")
	l.same("whether the counters that only the relay asked for are shown", strings.Contains(told, "CREATED_FILES"), false)
	l.wantOneFileInEachRegion(rows)

	// The 240 rows of "00000\n" are 1,440 bytes. Twice the input makes twice that, in as many partitions or up to twice as many.
	l.write(l.stored("sales", "more"), strings.Join(rows, "\n")+"\n")
	args := []string{"load.hql", "--hivevar", "db_password=other", "--hivevar", "most=7"}
	verdict := l.check(1, append(args, "--record", "snapshot.json")...)
	l.same("origins", []string{string(verdict.Inserts[0].PartitionsOrigin), string(verdict.Inserts[0].SizeOrigin)}, []string{"history", "history"})
	l.wantExpected("bytes", verdict.Inserts[0].Bytes, 2880)
	l.same("partitions", verdict.AsWritten.Partitions, &hive.Range{Low: 10, Expected: 12, High: 30})
	l.wantText(run(0, "prepend", "7").stdout, "SET hive.exec.max.dynamic.partitions=36;")
	replay := l.finish(l.command("hiveset", append([]string{"check", "--snapshot", "snapshot.json", "--history", "none"}, args...)...), 1)
	l.wantText(replay.stdout, "12 (10 to 30)")
	if other := l.check(1, append(args, "--no-history")...); other.AsWritten.Partitions.High == 30 {
		t.Errorf("--no-history gives the same: %+v", other.AsWritten.Partitions)
	}

	l.write("other.hql", "INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales;\n")
	l.same("runs of another script", len(l.history("other.hql").Runs), 0)
	runs := l.history("load.hql").Runs
	l.same("outcomes", []hive.Outcome{runs[0].Outcome, runs[1].Outcome}, []hive.Outcome{hive.Killed, hive.Finished})
	l.same("limits", runs[1].Limits[:2], []hive.LimitUse{
		{Key: "hive.exec.max.dynamic.partitions", Limit: 8, Used: 12}, {Key: "hive.exec.max.dynamic.partitions.pernode", Limit: 5, Used: 12},
	})

	kept := ""
	home := strings.TrimPrefix(l.env[1], "HOME=")
	l.must(filepath.WalkDir(filepath.Join(home, ".local/state/hiveset/history"), func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path)
		kept += string(text)
		return err
	}))
	l.wantText(kept, "select id , region from sales where")
	for _, private := range []string{"a-literal", "hunter2", "98765", "r001"} {
		if strings.Contains(kept, private) {
			t.Errorf("the history holds %q:\n%s", private, kept)
		}
	}
}

// Each statement finds partitions that an earlier one has written within the same minute, some of the same size.
func TestOnHiveRelayCountsOnlyWhatAStatementWrote(t *testing.T) {
	l := newReplayLab(t, "hive.stats.autogather=false", "hive.exec.dynamic.partition.mode=nonstrict")
	l.createSales(1, 4)
	l.sql("CREATE TABLE hours (id STRING) PARTITIONED BY (hour INT)")
	const into = "INSERT %s TABLE by_region PARTITION (region) SELECT id, region FROM sales WHERE region < '%s';\n"
	l.write("load.hql", fmt.Sprintf(into+into+into, "OVERWRITE", "r003", "OVERWRITE", "r001", "INTO", "r009")+
		"FROM sales INSERT INTO hours PARTITION (hour=7) SELECT id INSERT INTO by_region PARTITION (region='r000') SELECT id WHERE region = 'r000';\n"+
		"SET hive.exec.max.created.files=3;\n-- hiveset:ignore created-files\n"+fmt.Sprintf(into, "OVERWRITE", "r009"))
	l.hiveset(2, "beeline", "-f", "load.hql", "--partitions", "4")
	runs := l.history().Runs
	l.same("the kill", []any{runs[4].KilledBy, runs[4].Observed.FilesCreated, runs[4].Writes[0].Reached}, []any{"hive.exec.max.created.files", new(int64(4)), int64(4)})
	var got [][]int64
	for _, run := range runs[:4] {
		got = append(got, []int64{*run.Observed.Mappers, *run.Observed.Partitions, *run.Observed.FilesLeft, *run.Observed.Bytes})
	}
	// A region has ten rows of "00000\n".
	l.same("mappers, partitions, files and bytes", got, [][]int64{{1, 3, 3, 180}, {1, 1, 1, 60}, {1, 4, 4, 240}, {1, 2, 2, 300}})
}

// Each mapper has three regions as written. Packed into one, the second run's twelve would break the limit that the first run's two suit.
func TestLiveHistoryOfOtherLiteralsKillsNoJob(t *testing.T) {
	l := newReplayLab(t, "hive.exec.max.dynamic.partitions.pernode=5", "hive.stats.autogather=false", unsorted(), "mapred.max.split.size=11")
	l.createSales(0, 0)
	for file := range 4 {
		l.write(l.stored("sales", fmt.Sprint("part-", file)), fmt.Sprintf("1,a%[1]d\n2,b%[1]d\n3,c%[1]d\n", file))
	}
	const insert = "INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales WHERE region < '%s'"
	l.hiveset(0, "beeline", "--probe", "-e", fmt.Sprintf(insert, "a2"))
	l.wantText(l.hiveset(0, "beeline", "-e", fmt.Sprintf(insert, "z")).stderr, "mappers 1 (predicted 1), files 12 (predicted 2)")
}
