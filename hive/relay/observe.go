package relay

import (
	"cmp"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/relay/internal/joblog"
)

// readLog notes a run's outcome, and the figures that its log gives.
func readLog(s *hive.Statement, ending hive.Ending, inForce conf.Values, run *hive.Run) {
	var plan *hive.Plan
	if s.Job != nil {
		plan = s.Job.Plan
	}
	run.Outcome, run.Observed = ending.Outcome, joblog.Observed(joblog.Jobs(ending.Log), plan)
	if kill, killed := joblog.KillIn(ending); killed {
		noteKill(s.Inserts, kill, inForce, run)
	}
}

// noteKill keeps how far a run had got. Hive does not say which write broke the limit, so only a lone one learns.
func noteKill(inserts []hive.Insert, kill joblog.Kill, inForce conf.Values, run *hive.Run) {
	run.Outcome, run.KilledBy = hive.Killed, kill.Limit.Name
	reached := *cmp.Or(kill.Reached, new(int64))
	switch kill.Limit {
	case conf.MaxPartitionsPerTask:
		reached = max(reached, inForce.Int(kill.Limit)+1) + 1 // Hive tests the limit before it adds one.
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
	at := slices.IndexFunc(inserts, hive.Insert.Dynamic)
	if at < 0 {
		run.Observed.Partitions = nil
	} else if !slices.ContainsFunc(inserts[at+1:], hive.Insert.Dynamic) {
		run.Writes[at].Reached, run.Writes[at].All = reached, all
	}
}

// noteFiles counts what each write has left. Listed is nil for one that was not watched.
func noteFiles(inserts []hive.Insert, listed []*facts.Written, run *hive.Run) {
	var partitions, files, bytes int64
	sized := true
	for i, written := range listed {
		if written == nil {
			run.Observed.AtLeast = run.Observed.AtLeast || !sharesTarget(inserts[:i], inserts[i])
			continue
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
}
