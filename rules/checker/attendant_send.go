package checker

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/relay"
	"github.com/hiveset/hiveset/rules/internal/gate"
	"github.com/hiveset/hiveset/rules/internal/trend"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// survive is deferred where a fault of ours must not cost the client its session.
func (a *attendant) survive(s gate.Statement) {
	if cause := recover(); cause != nil {
		a.note("internal error while watching %s: %v", s.Place(), cause)
	}
}

// send stops a job that has been planned, or sends it with its settings and reports on it when it has ended.
func (a *attendant) send(s gate.Statement, watch *relay.Watch, join joiner) hive.Decision {
	if len(s.Facts.Inserts) > 0 {
		clear(a.jobless)
	}
	switch gap := s.Facts.Gap; gap.Kind {
	case hive.Rejected:
		return hive.Decision{} // Hive says it best.
	case hive.Undecided:
		a.note("%s runs untuned: %s", s.Place(), gap.Detail)
		return hive.Decision{}
	}
	refusal, news := a.judge.Rule(s)
	if refusal != "" {
		return hive.Decision{Refusal: refusal}
	}
	a.watcher.Planned(a.checker.reportOf([]report.Statement{news}))
	if keys := tune.Suspects(s.Facts.FailedKeys); len(keys) > 0 {
		a.note("%s is not given %s: an earlier run failed as tuned, and finished as written", s.Place(), keyNames(keys))
	}
	if r := s.Facts.Regression; r != nil && !a.goals.AsWritten {
		a.note("%s keeps its own settings: its last %d tuned runs cost %.1f times those as written", s.Place(), r.Tuned, r.Ratio)
	}
	run := s.Run(a.checker.config.Secrets)
	run.Server, run.Started = a.checker.address.URL.Server(), time.Now().UTC()
	decision := watch.Sending(run.Settings)
	untune := func() {
		run.Settings, run.Predicted, s.Verdict.Settings = nil, gate.Predicted(s.Verdict, s.Verdict.AsWritten), nil
	}
	decision.OverlayRefused = func(reason string) {
		a.note("%s runs untuned: %s", s.Place(), reason)
		untune()
	}
	if s.CanFailByTuning() {
		decision.Retry = func(ending hive.Ending) bool {
			if run.Retried = a.retries(s, watch, ending); run.Retried {
				run.FailedSettings = run.Settings
				untune()
			}
			return run.Retried
		}
	}
	decision.Ended = func(ctx context.Context, ending hive.Ending) {
		defer a.survive(s)
		run.Seconds = time.Since(run.Started).Round(time.Millisecond).Seconds()
		listing, cancel := context.WithTimeout(ctx, a.timeout())
		defer cancel()
		if err := watch.Observe(listing, join, ending, s.InForce(), &run); err != nil && ctx.Err() == nil {
			a.note("what %s wrote could not be listed: %v", s.Place(), err)
		}
		s.Hindsight(a.site.Load().Server, a.goals, &run)
		a.watcher.Ran(run)
		defer func() { a.keep(run) }()
		if a.checker.config.Compact {
			run.Compacted = a.compactAfter(ctx, watch.Written, run.Predicted.FilesLeft)
		}
	}
	return decision
}

// retries reports whether a tuned statement that has failed runs again as written, and tells the user.
func (a *attendant) retries(s gate.Statement, watch *relay.Watch, ending hive.Ending) bool {
	if relay.WasKilled(ending) {
		return false // The line after the job says so.
	}
	if reason := cmp.Or(watch.Effect(ending), s.WorseAsWritten(a.goals)); reason != "" {
		a.note("%s failed as tuned, and is not run again as written: %s", s.Place(), reason)
		return false
	}
	cause := relay.Cause(ending, a.checker.config.Secrets)
	a.note("%s failed as tuned before it had any effect, and runs again as written: %s", s.Place(), cause)
	return true
}

func keyNames(keys []*conf.Key) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	return strings.Join(names, ", ")
}

func (a *attendant) keep(run hive.Run) {
	if journal := a.checker.journal; journal != nil {
		run.SavedBefore = trend.SavedBefore(journal.Of(run.Server, run.Job), run.Started)
		if err := journal.Add(run); err != nil {
			a.note("the run is not kept: %v", err)
		}
	}
}
