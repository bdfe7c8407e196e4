package accuracy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
)

// result is a record with what today's model says of it.
type result struct {
	*record
	// written and tuned are nil without a run of that kind.
	written, tuned *trial
	// outdated is true where hiveset would choose other settings than those of the tuned run.
	outdated bool
}

// trial is one script's prediction beside what Hive did.
type trial struct {
	mappers, reducers, allReducers, created, left figure
	// cpu is in seconds, on YARN.
	cpu figure
	// classicMappers is the estimate of hand tuning.
	classicMappers int64
	// measured is false where the script never ran to its end, so that the figures are empty.
	measured bool
	killedBy limit
	// errors names the rules that failed `check`.
	errors []string
}

// mappersAndFiles reports whether the mappers, the files created and the files left all pass a test.
func (t *trial) mappersAndFiles(test func(figure) bool) bool {
	return test(t.mappers) && test(t.created) && test(t.left)
}

func (t *trial) inRange() bool { return t.mappersAndFiles(figure.inRange) && t.reducers.inRange() }

// limitRules names the rule that should foresee each kill.
var limitRules = map[limit]string{
	fileCap:           "created-files",
	partitionsPerTask: "partitions-per-task",
	partitionsInAll:   "dynamic-partitions",
	strictMode:        "dynamic-mode",
	lostRows:          "store-merge",
}

// passedButKilled and falseAlarm are the two ways in which `check` can be wrong.
func (t *trial) passedButKilled() bool { return t.killedBy != "" && len(t.errors) == 0 }

func (t *trial) falseAlarm() bool {
	forLimit := func(rule string) bool { return slices.Contains(t.errors, rule) }
	return t.killedBy == "" && slices.ContainsFunc(slices.Collect(maps.Values(limitRules)), forLimit)
}

// misses lists the goals that a trial falls short of.
func (r *record) misses(t *trial) []string {
	var misses []string
	if t.passedButKilled() {
		misses = append(misses, "passed check, but killed at "+string(t.killedBy))
	}
	if t.falseAlarm() {
		misses = append(misses, fmt.Sprintf("ran despite the errors %v", t.errors))
	}
	if !t.measured {
		return misses
	}
	for _, goal := range scaleOf(r.OnYARN).predictions {
		f := goal.of(t)
		text := fmt.Sprintf("%s %s, observed %d", goal.name, f.prediction(), f.observed)
		if !f.inRange() {
			misses = append(misses, text+" (out of range)")
		} else if !goal.met(f) || r.OnYARN && !f.narrow() {
			misses = append(misses, text)
		}
	}
	return misses
}

func judgeAll(ctx context.Context, records []*record) (results []result, faults error) {
	for _, r := range records {
		judged, err := judge(ctx, r)
		if err != nil {
			faults = errors.Join(faults, fmt.Errorf("%s: %w", r, err))
			continue
		}
		results = append(results, judged)
	}
	return results, faults
}

// judge predicts from a record's snapshot, which was taken before any run.
func judge(ctx context.Context, r *record) (result, error) {
	judged := result{record: r}
	config := r.config()
	config.SnapshotReader = bytes.NewReader(r.Snapshot)
	c, err := checker.Open(ctx, config)
	if err != nil {
		return judged, err
	}
	if run := r.Runs[defaults]; run != nil {
		verdict, err := check(ctx, c, r.Script)
		if err != nil {
			return judged, err
		}
		judged.written = r.newTrial(verdict, verdict.AsWritten, run, r.asWritten())
	}
	if run := r.Runs[ours]; run != nil {
		verdict, err := check(ctx, c, run.Script)
		if err != nil {
			return judged, err
		}
		// Today's model may choose other settings than those that ran, and promised nothing for these.
		script, figures, err := tune(ctx, c, r.Script)
		if judged.outdated = err != nil || !maps.Equal(r.inForce(script), r.inForce(run.Script)); judged.outdated {
			figures = verdict.AsWritten
		}
		judged.tuned = r.newTrial(verdict, figures, run, run)
	}
	return judged, nil
}

// newTrial takes the kill from one run, and the counts from one that finished.
func (r *record) newTrial(verdict report.Statement, predicted report.Figures, first, whole *run) *trial {
	t := &trial{killedBy: first.KilledBy, measured: whole.finished()}
	for _, finding := range verdict.Findings {
		if finding.Severity == report.Error {
			t.errors = append(t.errors, finding.Rule)
		}
	}
	if !t.measured {
		return t
	}
	t.classicMappers = r.classicMappers(verdict, first.Script)
	t.mappers = figure{predicted.Mappers, whole.mappers()}
	t.reducers = figure{predicted.Reducers, whole.reducers()}
	t.allReducers = figure{predicted.AllReducers, whole.allReducers()}
	t.cpu = figure{new(hive.Exactly(predicted.CPUSeconds)), int64(math.Round(whole.cpuSeconds()))}
	t.created = figure{predicted.FilesCreated, whole.filesCreated()}
	t.left = figure{predicted.FilesLeft, whole.filesLeft()}
	return t
}
