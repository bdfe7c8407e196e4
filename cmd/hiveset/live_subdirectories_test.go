package main_test

import (
	"strings"
	"testing"
)

func TestLiveFilesOfAUnionCountOnEitherEngine(t *testing.T) {
	l := newReplayLab(t)
	l.sql("CREATE TABLE both_halves (id INT)")
	// These are the files of a Tez union, which in local mode may also leave its target empty.
	l.write(l.stored("both_halves", "HIVE_UNION_SUBDIR_1", "000000_0"), "1\n2\n3\n")
	l.write(l.stored("both_halves", "HIVE_UNION_SUBDIR_2", "000000_0"), "11\n12\n13\n")
	for _, engine := range []string{"--engine=mr", "--engine=tez"} {
		l.wantText(l.hiveset(0, "stats", "both_halves", engine).stdout, "15 B in 2 files (listed)")
		l.wantText(l.hiveset(0, "audit", l.database, engine, "--skip-newer-than=0", "--format=csv").stdout, ".both_halves,,0,2,15,", "in subdirectories")
	}
	if script := l.hiveset(0, "audit", l.database, "--skip-newer-than=0", "--format=hql").stdout; strings.Contains(script, "`both_halves`") {
		t.Errorf("the table is repaired:\n%s", script)
	}
}
