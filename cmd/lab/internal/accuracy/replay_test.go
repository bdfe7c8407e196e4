package accuracy

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// These records come from real servers; docs/development/accuracy.md says how to renew them.
const recordsDir = "testdata"

func judged(t *testing.T, dir string) []result {
	t.Helper()
	records, err := loadRecords(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range records {
		var snapshot struct{ Revision int }
		if err := json.Unmarshal(r.Snapshot, &snapshot); err != nil || snapshot.Revision < 2 {
			t.Errorf("%s holds a snapshot of revision %d, which lacks Hive's verdicts: %v", r, snapshot.Revision, err)
		}
	}
	results, err := judgeAll(t.Context(), records)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if script := jobNamed(r.Job).scriptOn(today()); script != r.Script {
			t.Errorf("%s ran\n%sbut the job of that name is\n%s", r, r.Script, script)
		}
	}
	return results
}

func TestPredictionsMatchRecordedRuns(t *testing.T) {
	results := judged(t, recordsDir)
	var fitted, heldOut, onHDFS []result
	for _, r := range results {
		t.Run(r.String(), func(t *testing.T) { checkTrials(t, r) })
		if want := jobNamed(r.Job).HeldOut; r.HeldOut != want {
			t.Errorf("%s: held out = %t, but jobs.hql says %t", r.String(), r.HeldOut, want)
		}
		switch {
		case r.HeldOut:
			heldOut = append(heldOut, r)
		case r.Goals.Nodes > 1:
			onHDFS = append(onHDFS, r)
		default:
			fitted = append(fitted, r)
		}
	}
	// Each kind is counted alone, so that the many fitted jobs cannot hide the others.
	t.Run("fitted", func(t *testing.T) { checkFilesNear(t, fitted, 20) })
	t.Run("held out", func(t *testing.T) { checkFilesNear(t, heldOut, 20) })
	// Block placement, which hiveset cannot see, moves any job by a file, and one in three by more.
	wantShare(t, "files on HDFS within 10% or one", writtenSide.measured(onHDFS), 66, func(t *trial) bool { return t.created.within(10) && t.left.within(10) })
	wantShare(t, "tuned files left within 10% or one", tunedSide.measured(results), 85, func(t *trial) bool { return t.left.within(10) })
}

func TestPredictionsMatchRecordedRunsOnOtherClusters(t *testing.T) {
	results := judged(t, recordsDir+"/others")
	if len(results) == 0 {
		t.Fatal("no records")
	}
	for _, r := range results {
		t.Run(r.String(), func(t *testing.T) { checkTrials(t, r) })
	}
}

func wantShare(t *testing.T, what string, trials []*trial, leastPercent int, test func(*trial) bool) {
	t.Helper()
	if got := table.Count(trials, test); len(trials) == 0 || 100*got < leastPercent*len(trials) {
		t.Errorf("%s: %d of %d, want %d%%", what, got, len(trials), leastPercent)
	}
}

func TestPredictionsMatchRecordedRunsOnYARN(t *testing.T) {
	results := judged(t, recordsDir+"/yarn")
	if len(results) != len(fullSize.jobs) {
		t.Errorf("%d records of %d jobs", len(results), len(fullSize.jobs))
	}
	for _, s := range sides {
		trials := s.measured(results)
		wantShare(t, s.name+": mappers near", trials, 90, func(t *trial) bool { return t.mappers.within(yarnTaskPercent) })
		wantShare(t, s.name+": files near", trials, 90, func(t *trial) bool {
			return t.created.within(yarnFilePercent) && t.left.within(yarnFilePercent)
		})
		wantShare(t, s.name+": in range", trials, 95, func(t *trial) bool { return t.mappersAndFiles(figure.inRange) })
		wantShare(t, s.name+": narrow", trials, 60, func(t *trial) bool { return t.mappersAndFiles(figure.narrow) })
		wantShare(t, s.name+": CPU near", trials, 66, func(t *trial) bool { return t.cpu.within(cpuPercent) })
	}
	for _, r := range results {
		if !r.sameRows(r.Runs[ours]) {
			t.Errorf("%s wrote other rows when tuned", r.Job)
		}
	}
}

// checkFilesNear asserts the share of scripts, as written, whose files are predicted within 10%.
func checkFilesNear(t *testing.T, results []result, leastJobs int) {
	t.Helper()
	const leastPercent = 90
	trials := writtenSide.measured(results)
	created := table.Count(trials, func(t *trial) bool { return t.created.near() })
	left := table.Count(trials, func(t *trial) bool { return t.left.near() })
	if len(trials) < leastJobs || 100*min(created, left) < leastPercent*len(trials) {
		t.Errorf("of %d jobs, %d have files created and %d files left within 10%%: want %d%%, of at least %d",
			len(trials), created, left, leastPercent, leastJobs)
	}
}

// mustBeExact reports whether the task counts depend on nothing that hiveset cannot see.
func (r *record) mustBeExact() bool { return r.Engine == conf.MR && r.Goals.Nodes == 1 }

// checkTrials asserts what must hold for every job.
func checkTrials(t *testing.T, r result) {
	t.Helper()
	for _, s := range sides {
		got := s.trial(r)
		switch {
		case got == nil:
		case got.passedButKilled() || got.falseAlarm(), got.measured && !got.inRange(),
			got.measured && r.mustBeExact() && (!got.mappers.exact() || !got.reducers.exact()):
			t.Errorf("%s: %s", s.name, strings.Join(r.misses(got), "; "))
		}
	}
}

func TestReportShowsAWrongPrediction(t *testing.T) {
	r, err := loadRecord(recordsDir + "/4.0.1-mr-copy-days.json")
	if err != nil {
		t.Fatal(err)
	}
	r.Runs[defaults].Stages[0].TableMappers = 777
	r.Runs[ours].KilledBy = fileCap
	dir := t.TempDir()
	if err := r.save(dir); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	s := Survey{Replay: dir, Engines: []conf.Engine{conf.MR}, Jobs: *regexp.MustCompile("")}
	if err := s.Run(t.Context(), bench.Options{Versions: []hivetest.Version{r.Version}, Stdout: &out}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"observed 777 (out of range)", "passed check, but killed at file cap"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}
