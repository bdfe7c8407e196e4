package tune

import (
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
	"github.com/hiveset/hiveset/rules/report"
)

var partitionsPerTask = &Rule{
	Name:    "partitions-per-task",
	Summary: "check that no task writes more partitions than the per-node limit allows",
	figure:  report.Partitions,
	raise:   raisePartitionsPerTask,
	check:   checkPartitionsPerTask,
}

func raisePartitionsPerTask(p *setPass) {
	raisePartitionLimit(p, conf.MaxPartitionsPerTask, "one task writes", func(_ hive.Insert, w sim.Write) hive.Range { return w.PerTask })
	// Larger splits give a task more partitions, so without a count this limit
	// could stop a job that passed before.
	for _, s := range p.search.statements {
		if !s.dynamic() || p.search.basis.server.Assumed && s.Job == nil {
			continue
		}
		settings := p.candidate.settingsFor(s)
		respread := slices.ContainsFunc(taskKeys, func(key *conf.Key) bool { return settings.Text(key) != s.Untuned.Text(key) })
		switch overall := min(settings.Int(conf.MaxPartitions), mostPartitions); {
		case overall <= settings.Int(conf.MaxPartitionsPerTask):
		case s.mayPassTaskLimit(settings):
			p.propose(conf.MaxPartitionsPerTask, intText(overall), because("with no count of the partitions, one task may write as many as the whole insert may"))
		case respread && slices.ContainsFunc(s.Inserts, mayOutgrowRuns):
			p.propose(conf.MaxPartitionsPerTask, intText(overall), because("the tasks are changed, and this run may have more partitions than earlier ones"))
		}
	}
}

// mayOutgrowRuns reports a count from runs that may have had other literals, or that do not agree with any other.
func mayOutgrowRuns(in hive.Insert) bool {
	return in.Evidence == hive.ByHistory && (in.History.Watched || in.Rough)
}

// partitionsThatPass is one over the limit, which Hive tests before it adds a partition.
func partitionsThatPass(settings conf.Values) int64 {
	return settings.Int(conf.MaxPartitionsPerTask) + 1
}

func checkPartitionsPerTask(p *checkPass) {
	s, f := p.statement, p.forecast
	most := partitionsThatPass(f.settings)
	for i, write := range f.writes {
		severity := p.breach(write.PerTask, most, &s.Inserts[i])
		if !s.Inserts[i].Dynamic() || severity == report.None {
			continue
		}
		sortKey, _, _ := s.basis.server.SortKey()
		p.reportWrite(i, note{
			severity: severity, cures: []*conf.Key{conf.MaxPartitionsPerTask, sortKey, conf.Reducers},
			message: sprintf("one task writes %s of %s, over the limit of %s for each task (error 20004)",
				figureText(write.PerTask, most, "partition"), s.target(i), humanize.Comma(most-1)),
			remedy: p.orDistribute(i, p.howToRaise(conf.MaxPartitionsPerTask, withMargin(write.PerTask.High))) + unlessFewer(s.Inserts[i]),
		})
	}
}

// mostPerTask returns the most that the limit is raised for: all that the insert may write.
func mostPerTask(s *statement, insert int, w sim.Write) int64 {
	const fitsAnInt = 1_000_000_000 // with its margin
	most := max(s.Untuned.Int(conf.MaxPartitions), mostPartitions)
	if w.Sorted {
		most *= min(bucketsOf(s.Inserts[insert]), fitsAnInt) // A sorting task counts each bucket as a partition.
	}
	return min(most, fitsAnInt)
}
