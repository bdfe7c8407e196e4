package accuracy

import (
	"slices"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// scaledFileCap is that of settings.hql.
const scaledFileCap = 200

// Tez does not enforce the file cap.
func TestOnHivePredictionsHoldAndKilledJobsAreRescued(t *testing.T) {
	l := newLab(t, hivetest.Default(), bench.Disk)
	// Hive 2's statistics count 12 regions as 10, which hides the broken file cap.
	l.alwaysProbe = l.Version == hivetest.Hive2
	tests := []struct {
		job      string
		engine   conf.Engine
		killedBy limit
	}{
		{"hours-to-days", conf.MR, ""},
		{"group-by", conf.Tez, ""},
		{"file-cap", conf.MR, fileCap},
		{"file-cap", conf.Tez, ""},
		{"partitions-per-task", conf.Tez, partitionsPerTask},
		{"partitions-distributed", conf.MR, partitionsInAll},
		{"strict-mode", conf.Tez, strictMode},
	}
	for _, test := range tests {
		t.Run(test.job+"/"+string(test.engine), func(t *testing.T) {
			r := l.runBothWays(t, jobNamed(test.job).on(test.engine))
			if r.written.killedBy != test.killedBy {
				t.Errorf("killed by %q, want %q", r.written.killedBy, test.killedBy)
			}
			if test.killedBy != "" && !slices.Contains(r.written.errors, limitRules[test.killedBy]) {
				t.Errorf("check raised %v, want %s", r.written.errors, limitRules[test.killedBy])
			}
			if test.job == "file-cap" && r.written.created.observed <= scaledFileCap {
				t.Errorf("created %d files, which does not test the cap of %d", r.written.created.observed, scaledFileCap)
			}
			if tuned := r.Runs[ours]; !r.sameRows(tuned) {
				t.Errorf("tuned run %s with %q, want %q: %s\n%s", outcome(tuned), tuned.Checksum, r.asWritten().Checksum, tuned.Failure, tuned.Script)
			}
			checkTrials(t, r)
		})
	}
	// One writes more than estimated; the other's mappers merge under the switch for reducers.
	for _, name := range []string{"filter", "map-join"} {
		t.Run(name+"/least block", func(t *testing.T) {
			measured, err := l.measure(t.Context(), jobNamed(name).on(conf.MR), []settingSet{ours})
			if err != nil {
				t.Fatal(err)
			}
			if tuned := measured.Runs[ours]; !measured.fewFiles(tuned) {
				t.Errorf("%d files left where %d would do, by\n%s", tuned.filesLeft(), measured.ideal(tuned), tuned.Script)
			}
		})
	}
}

func newLab(t *testing.T, version hivetest.Version, store bench.Store, engines ...conf.Engine) lab {
	t.Helper()
	// This skips under -short and without a JDK, as the other live tests do.
	hivetest.HadoopJava(t, version)
	b, err := bench.Start(serverOf(version, store, engines))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Stop)
	return lab{Bench: b, store: store}
}

// runBothWays runs a job as written and tuned, and judges its predictions.
func (l lab) runBothWays(t *testing.T, j job) result {
	t.Helper()
	measured, err := l.measure(t.Context(), j, []settingSet{defaults, ours})
	if err != nil {
		t.Fatal(err)
	}
	r, err := judge(t.Context(), measured)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
