//go:build unix

package main_test

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestLiveAnUncountedInsertRunsAndCountsTheNext(t *testing.T) {
	l := newStandInLab(t, unsorted(), "hive.stats.column.autogather=false", "hive.exec.max.dynamic.partitions.pernode=5")
	rows := l.createSales(2, stagedRegions)
	l.write("load.hql", loadByRegion)

	// The 240 rows of "00000,r000\n" are 2,640 bytes.
	l.same("the bound", l.check(0, "load.hql").Inserts[0].MostPartitions, int64(2640))
	l.wantLine(l.hiveset(0, "check", "load.hql", "--format", "summary").stdout, `^ +warning .* unassessed +load.hql$`)
	l.wantText(l.hiveset(0, "check", "load.hql", "--format", "github").stdout, "::warning file=load.hql")
	l.wantText(l.hiveset(0, "check", "load.hql", "--format", "sarif").stdout, `"level": "warning"`)
	l.hiveset(1, "check", "load.hql", "--fail-on", "warning")
	l.wantText(l.hiveset(0, "prepend", "load.hql").stdout, "SET hive.exec.max.dynamic.partitions.pernode=1000;")
	l.wantText(l.hiveset(1, "beeline", "-f", "load.hql", "--fail-on", "warning").stderr, "[unassessed]", "Beeline was not started")

	l.wantText(l.hiveset(0, "beeline", "-f", "load.hql").stderr, "warning: nothing tells how many partitions")
	l.wantOneFileInEachRegion(rows)
	next := l.check(1, "load.hql")
	l.wantErrors(next, "partitions-per-task")
	l.wantExpected("partitions", next.AsWritten.Partitions, stagedRegions)
}

func TestLiveAFewRowsNeedNoCountWhileTheMetastoreVouchesForThem(t *testing.T) {
	l := newStandInLab(t)
	l.sql("SET hive.stats.column.autogather=false", "CREATE TABLE sales (id STRING, region STRING) STORED AS ORC",
		"CREATE TABLE by_region (id STRING) PARTITIONED BY (region STRING)",
		"INSERT INTO sales VALUES ('1', 'a'), ('2', 'a'), ('3', 'b'), ('4', 'c'), ('5', 'c')")
	l.write("load.hql", loadByRegion)
	l.same("partitions", l.check(0, "load.hql", "--fail-on", "warning").AsWritten.Partitions, &hive.Range{Low: 1, Expected: 3, High: 5})

	// This write renews the recorded size, but neither the rows nor the columns' statistics.
	l.sql("ANALYZE TABLE sales COMPUTE STATISTICS FOR COLUMNS", "SET hive.stats.autogather=false", "INSERT INTO sales VALUES ('6', 'd')")
	got := l.check(1, "load.hql", "--fail-on", "warning").Inserts[0]
	l.same("the origin and the bound", []any{got.PartitionsOrigin, got.MostPartitions}, []any{hive.ByOldStatistics, int64(0)})
}
