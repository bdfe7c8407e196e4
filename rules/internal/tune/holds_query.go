package tune

import (
	"cmp"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// addForQuery holds the tasks whose bounds show in the rows.
func (h holds) addForQuery(s *statement) {
	relies := s.Traits.Relies
	if cause := relies[hql.OnSplits]; cause != "" {
		h.fix(ofSample, cause+" takes its rows from each split", readKeys...)
	}
	for _, kind := range []struct {
		on      hql.Reliance
		against *harm
		why     string
		// shows is true for what the plan gives a place.
		shows bool
	}{
		{hql.OnSeed, ofSeed, "%s starts anew in each task", true},
		{hql.OnScript, ofScript, "%s runs its program once for each task", true},
		{hql.OnState, ofState, "Hive takes %s for stateful, and it starts anew in each task", false},
		{hql.OnUnknown, ofUnasked, "%s may start anew in each task", false},
	} {
		if relies[kind.on] == "" {
			continue
		}
		why := sprintf(kind.why, relies[kind.on])
		h.fix(kind.against, why, readKeys...)
		if s.mayRunInReducers() && (!kind.shows || !s.Job.Plan.StateInMappers) {
			h.fix(kind.against, why, slices.Concat(reducerKeys, sortKeys)...)
		}
	}
}

// mayRunInReducers reports a shuffle that is the query's own, and neither for statistics nor for sorted partitions.
func (s *statement) mayRunInReducers() bool {
	job := cmp.Or(s.Unsorted, s.Job)
	return job.Sketched || slices.ContainsFunc(job.Plan.Stages, func(stage hive.Stage) bool {
		return stage.Shuffle != nil && slices.ContainsFunc(stage.Shuffle.Flows, func(flow hive.Flow) bool { return !flow.Summarized })
	})
}

// addForOrder keeps a stage of one task whole, where the rows take their order from that.
func (h holds) addForOrder(s *statement) {
	const ofResult = "the result"
	cause := cmp.Or(s.Traits.Relies[hql.OnOrder], s.Later.Order)
	if cause == "" && s.Traits.SortedByTask && len(s.Inserts) == 0 {
		cause = ofResult
	}
	if cause == "" || s.simulator == nil {
		return
	}
	why, f := cause+" has its order from one task, which must not be split", s.under(s.Untuned)
	alone := func(tasks hive.Range) bool { return tasks.Low <= 1 && tasks.High >= 1 }
	// A sketch lacks the task that sorts a subquery.
	hidden := s.Job.Sketched && s.Traits.SortedWithin
	if bytes := f.largestTask(alone); (bytes > 0 || hidden) && cause != ofResult {
		h.noSmallerSplits(ofOrder, why, s, bytes)
	}
	if s.Later.Order != "" && f.anyWrite(func(w sim.Write) bool { return alone(w.Writers) }) {
		h.fix(ofOrder, why, sortKeys...)
	}
	if s.Job.Sketched && s.Traits.SortedByTask {
		h.noMoreReducers(ofOrder, why, s.Untuned)
	}
	// Any other shuffle keeps a key's rows together, and so in their order, however many reducers it has.
	for at, stage := range f.job.Plan.Stages {
		if stage.Shuffle != nil && !stage.Shuffle.Single && alone(f.outcome.Loads[at].Tasks) && (s.Traits.SortedByTask || s.Later.Order != "") {
			h.noMoreReducers(ofOrder, why, s.Untuned)
		}
	}
}

// largestTask returns the most bytes that a mapper reads, in the stages whose tasks pass the test. It is 0 for none.
func (f *forecast) largestTask(test func(tasks hive.Range) bool) (bytes int64) {
	if f.outcome == nil {
		return 0
	}
	for at, load := range f.outcome.Loads {
		if f.job.Plan.Stages[at].Shuffle == nil && test(load.Tasks) {
			bytes = max(bytes, load.Bytes/max(load.Tasks.Expected, 1), 1)
		}
	}
	return bytes
}

func anyTasks(hive.Range) bool { return true }
