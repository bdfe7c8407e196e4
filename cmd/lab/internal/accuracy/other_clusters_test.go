package accuracy

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestLiveOtherClustersKillAJobThatTuningRescues(t *testing.T) {
	tests := []struct {
		name    string
		version hivetest.Version
		where   bench.Store
		engine  conf.Engine
		job     string
		rule    string
	}{
		{"Hive 1", hivetest.Hive1, bench.Disk, conf.MR, "partitions-distributed", "dynamic-partitions"},
		{"S3", hivetest.Hive4, bench.S3, conf.MR, "gzip-files", "store-merge"},
		{"Spark", hivetest.Hive2, bench.Disk, conf.Spark, "partitions-per-task", "partitions-per-task"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			l := newLab(t, test.version, test.where, test.engine)
			l.alwaysProbe = true
			r := l.runBothWays(t, jobNamed(test.job).on(test.engine))
			if limitRules[r.written.killedBy] != test.rule || !slices.Contains(r.written.errors, test.rule) {
				t.Errorf("killed by %q, and check raised %v; want %s", r.written.killedBy, r.written.errors, test.rule)
			}
			tuned := r.Runs[ours]
			if !r.sameRows(tuned) {
				t.Errorf("tuned run %s with %q, want %q: %s\n%s", outcome(tuned), tuned.Checksum, r.asWritten().Checksum, tuned.Failure, tuned.Script)
			}
			for _, key := range conf.Tunable {
				if !key.ActsOn(test.engine) && strings.Contains(tuned.Script, key.Name) {
					t.Errorf("%s is for another engine", key.Name)
				}
			}
		})
	}
}
