package checker

import (
	"cmp"
	"context"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/relay"
	"github.com/hiveset/hiveset/rules/internal/gate"
)

// compactAfter compacts what a job has written. Files is how many it was predicted to leave, or nil.
func (a *attendant) compactAfter(ctx context.Context, targets []facts.Written, files *hive.Range) (done hive.Compacted) {
	for _, written := range targets {
		own := cmp.Or(files, new(hive.Exactly(int64(len(written.Partitions))))).High
		done = done.Plus(a.compactor(a.carried).after(ctx, written, own))
	}
	return done
}

// load lets a LOAD DATA pass, and compacts its partition afterwards.
func (a *attendant) load(ctx context.Context, text string, join joiner) (decision hive.Decision) {
	s := gate.Statement{Text: text}
	err := a.assess(ctx, s, join, func(ctx context.Context, guest *facts.Guest, found assessment) error {
		if len(found.Statements) == 0 || len(found.Statements[0].Loads) == 0 {
			return nil
		}
		listing, err := guest.WatchLoad(ctx, found.Statements[0].Loads[0])
		if err != nil {
			return err
		}
		decision.Ended = func(ctx context.Context, ending hive.Ending) {
			defer a.survive(s)
			if ending.Outcome != hive.Finished {
				return
			}
			if written, err := relay.List(ctx, join, listing); err != nil {
				a.note("what the load wrote could not be listed: %v", err)
			} else {
				a.compactor(a.carried).after(ctx, written[0], 0)
			}
		}
		return nil
	})
	if err != nil && ctx.Err() == nil {
		a.note("no compaction follows the load: %v", err)
	}
	return decision
}
