package main_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLiveADeduplicationGetsFewerWritersAndNoHigherCap(t *testing.T) {
	l := newStandInLab(t, unsorted(), "hive.exec.max.created.files=40", "hive.stats.autogather=false")
	l.sql("CREATE TABLE changes (id INT, version INT, shop INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
		"CREATE TABLE latest (id INT, version INT) PARTITIONED BY (shop INT)")
	var changes strings.Builder
	var latest []string
	for n := range 1200 {
		row := fmt.Sprintf("%d,%d,%d", n/2, n, n/40)
		if changes.WriteString(row + "\n"); n%2 == 1 {
			latest = append(latest, row)
		}
	}
	slices.Sort(latest)
	l.write(l.stored("changes", "part"), changes.String())
	// The script's own size asks for three reducers, each of which would write all 30 shops.
	l.write("job.hql", dynamicOnMapReduce+`SET hive.exec.reducers.bytes.per.reducer=5000;
		INSERT OVERWRITE TABLE latest PARTITION (shop) SELECT id, version, shop
		FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY version DESC) AS rn FROM changes) t WHERE rn = 1;`)

	l.wantErrors(l.check(1, "--partitions", "30", "job.hql"), "created-files")
	if tuned := l.runTuned("--partitions", "30", "job.hql"); strings.Contains(tuned, "max.created.files") {
		t.Error("the cap is raised")
	}
	l.same("files", l.filesPerPartition("latest"), slices.Repeat([]int{1}, 30))
	l.same("rows", l.rows("SELECT * FROM latest"), latest)
}
