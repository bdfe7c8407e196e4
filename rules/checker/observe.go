package checker

import (
	"cmp"
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/internal/joblog"
	"github.com/hiveset/hiveset/rules/internal/tune"
)

// observe fills in what came of a run, as far as the server tells.
func (a *attendant) observe(ctx context.Context, p *pending, ending hive.Ending, run *hive.Run) {
	s := p.facts
	s.Inserts = slices.Clone(s.Inserts)
	var plan *hive.Plan
	if s.Job != nil {
		plan = s.Job.Plan
	}
	run.Outcome, run.Observed = ending.Outcome, joblog.Observed(joblog.Jobs(ending.Log), plan)
	if kill, killed := joblog.KillIn(ending); killed {
		noteKill(p, kill, run)
	} else if ending.Outcome == hive.Finished && slices.ContainsFunc(p.watches, func(w *facts.Watch) bool { return w != nil }) {
		if err := a.list(ctx, p, run); err != nil && ctx.Err() == nil {
			a.note("what %s wrote could not be listed: %v", p.place(), err)
		}
	}
	for i, write := range run.Writes {
		count := write.Reached
		for _, class := range write.Sizes {
			count += class.Partitions
		}
		if insert := &s.Inserts[i]; count > 0 && insert.Dynamic() && (count != insert.Partitions.Expected || !insert.Counted()) {
			insert.Partitions, insert.Evidence = hive.Exactly(count), hive.ByFlag
		}
	}
	if mappers := run.Observed.Mappers; mappers != nil {
		run.Slots = tune.SlotsBehind(a.server, p.facts, a.goals, p.inForce(), *mappers)
	}
	if run.Outcome == hive.Finished || run.Outcome == hive.Killed {
		run.Limits = tune.LimitUses(a.server, s, a.goals)
	}
}

// noteKill keeps how far a run had got. Hive does not say which write broke the limit, so only a lone one learns.
func noteKill(p *pending, kill joblog.Kill, run *hive.Run) {
	run.Outcome, run.KilledBy = hive.Killed, kill.Limit.Name
	reached := *cmp.Or(kill.Reached, new(int64))
	switch kill.Limit {
	case conf.MaxPartitionsPerTask:
		reached = max(reached, p.inForce().Int(kill.Limit)+1) + 1 // Hive tests the limit before it adds one.
	case conf.MaxCreatedFiles:
		run.Observed.FilesCreated = kill.Reached
		writers := run.Observed.Mappers
		if writers == nil && run.Predicted.Mappers != nil {
			writers = &run.Predicted.Mappers.Expected
		}
		if writers == nil {
			return
		}
		reached = (reached + *writers - 1) / max(*writers, 1)
	}
	all := kill.Limit == conf.MaxPartitions
	run.Observed.Partitions, run.Observed.AtLeast = &reached, !all
	at := slices.IndexFunc(p.facts.Inserts, hive.Insert.Dynamic)
	if at < 0 {
		run.Observed.Partitions = nil
	} else if !slices.ContainsFunc(p.facts.Inserts[at+1:], hive.Insert.Dynamic) {
		run.Writes[at].Reached, run.Writes[at].All = reached, all
	}
}

// list counts what each write has left.
func (a *attendant) list(ctx context.Context, p *pending, run *hive.Run) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.checker.address.Timeout, hs2.DefaultTimeout))
	defer cancel()
	session, err := p.join(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	var partitions, files, bytes int64
	sized, inserts := true, p.facts.Inserts
	for i, watch := range p.watches {
		if watch == nil {
			run.Observed.AtLeast = run.Observed.AtLeast || !sharesTarget(inserts[:i], inserts[i])
			continue
		}
		written, err := p.guest.Written(ctx, session, watch)
		if err != nil {
			return err
		}
		for _, partition := range written.Partitions {
			files, bytes = files+partition.Files, bytes+partition.Bytes
		}
		if len(inserts[i].Table.PartitionColumns) > 0 {
			partitions += int64(len(written.Partitions))
		}
		sized, run.Observed.AtLeast = sized && !written.Unsized, run.Observed.AtLeast || written.AtLeast
		if !written.Unsized && !written.AtLeast && !sharesTarget(inserts[i+1:], inserts[i]) {
			run.Writes[i].Sizes = hive.SizeClasses(written.Partitions)
		}
	}
	if run.Observed.Partitions = &partitions; sized {
		run.Observed.FilesLeft, run.Observed.Bytes = &files, &bytes
	}
	return nil
}
