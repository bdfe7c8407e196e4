// Package relay watches the statements that a client runs through hiveset, and keeps the record of those runs.
package relay

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/relay/internal/joblog"
)

// Watch follows one statement from just before it is sent.
type Watch struct {
	guest     *facts.Guest
	statement *hive.Statement
	// targets holds how each write's target stood, or nil where that was not noted.
	targets []*facts.Watch
	// summary is nil unless Tez logs its counters for our sake.
	summary *joblog.Summary
}

// Begin notes how a statement's targets stand. What cannot be noted is not observed, and the statement runs all the same.
func Begin(ctx context.Context, guest *facts.Guest, s *hive.Statement) *Watch {
	w := &Watch{guest: guest, statement: s, targets: make([]*facts.Watch, len(s.Inserts))}
	if s.Untuned.Engine() == conf.Tez {
		if may, err := guest.MayTurnOn(ctx, joblog.TezSummary); err != nil {
			return w
		} else if may {
			w.summary = &joblog.Summary{}
		}
	}
	for i, insert := range s.Inserts {
		if insert.Table == nil || s.Gap.Kind == hive.Rejected || sharesTarget(s.Inserts[:i], insert) {
			continue
		}
		target, err := guest.Watch(ctx, s, i)
		if err != nil {
			break
		}
		w.targets[i] = target
	}
	return w
}

// sharesTarget reports whether the files of a write cannot be told from those of one of the others.
func sharesTarget(others []hive.Insert, insert hive.Insert) bool {
	return slices.ContainsFunc(others, func(other hive.Insert) bool {
		n := min(len(other.Static), len(insert.Static))
		return other.Table != nil && insert.Table != nil && other.Table.Name == insert.Table.Name && slices.Equal(other.Static[:n], insert.Static[:n])
	})
}

// Sending returns the decision that sends the statement under these settings. Tez also logs its counters, which the client is spared.
func (w *Watch) Sending(settings []conf.Pair) hive.Decision {
	decision := hive.Decision{Overlay: map[string]string{}}
	for _, setting := range settings {
		decision.Overlay[setting.Key] = setting.Value
	}
	if w.summary != nil {
		decision.Overlay[joblog.TezSummary], decision.Hidden = "true", w.summary.Holds
	}
	return decision
}

// Observe fills in what came of a run, as far as the server tells. The error says why its files could not be listed.
func (w *Watch) Observe(ctx context.Context, join func(context.Context) (*hs2.Session, error), ending hive.Ending, inForce conf.Values, run *hive.Run) error {
	readLog(w.statement, ending, inForce, run)
	if run.Outcome != hive.Finished || !slices.ContainsFunc(w.targets, func(target *facts.Watch) bool { return target != nil }) {
		return nil
	}
	session, err := join(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	listed := make([]*facts.Written, len(w.targets))
	for i, target := range w.targets {
		if target == nil {
			continue
		}
		written, err := w.guest.Written(ctx, session, target)
		if err != nil {
			return err
		}
		listed[i] = &written
	}
	noteFiles(w.statement.Inserts, listed, run)
	return nil
}
