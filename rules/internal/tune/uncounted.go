package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// uncounted reports a dynamic insert that has no count of its partitions, or only a hint.
func uncounted(in hive.Insert) bool { return in.Dynamic() && !in.Counted() }

func (s *statement) lacksCount() bool { return slices.ContainsFunc(s.Inserts, uncounted) }

// mostAllowed returns the most partitions that an insert may come to write without meeting the limit on them all.
// That limit is never raised without a count, since it is all that stops an insert by the wrong column.
func mostAllowed(in hive.Insert, settings conf.Values) int64 {
	most := max(settings.Int(conf.MaxPartitions), 1)
	if in.Bound.Partitions > 0 {
		return min(most, in.Bound.Partitions)
	}
	return most
}

// usualPartitions is the count for which files are sized where nothing tells it: Hive's default for one task.
const usualPartitions = 100

// withAssumedCounts gives an insert of unknown partitions a range up to the most that it may write, so that the
// search looks for settings that are safe at any count.
func withAssumedCounts(inserts []hive.Insert, settings conf.Values) []hive.Insert {
	inserts = slices.Clone(inserts)
	for i, insert := range inserts {
		if insert.Dynamic() && insert.Evidence == hive.NoEvidence {
			most := min(mostAllowed(insert, settings), mostPartitions)
			usual := max(min(most, usualPartitions, settings.Int(conf.MaxPartitionsPerTask), settings.Int(conf.MaxCreatedFiles)/4), 1)
			inserts[i].Partitions = hive.Range{Low: usual, Expected: usual, High: most}
		}
	}
	return inserts
}

// mayPassTaskLimit reports an uncounted insert that may be killed for one task's partitions, and not for its total.
func (s *statement) mayPassTaskLimit(settings conf.Values) bool {
	return slices.ContainsFunc(s.Inserts, func(in hive.Insert) bool {
		return uncounted(in) && mostAllowed(in, settings) > partitionsThatPass(settings)
	})
}

// safeAtBound reports whether no limit would stop the statement, were each insert that has a bound to reach it.
func (f *forecast) safeAtBound(insert int) bool {
	s := f.statement
	most := s.Inserts[insert].Bound.Partitions
	perTask := most
	if f.outcome.Writes[insert].Sorted {
		perTask *= bucketsOf(s.Inserts[insert]) // A sorting task counts each bucket as a partition.
	}
	if most == 0 || most > min(f.settings.Int(conf.MaxPartitions), mostPartitions) ||
		perTask > partitionsThatPass(f.settings) || f.lacksMemoryFor(insert, most) {
		return false
	}
	return !s.uses(conf.MaxCreatedFiles) || f.filesAtBound() <= float64(f.settings.Int(conf.MaxCreatedFiles))
}

// lacksMemoryFor reports whether a task's open files may not fit, were it to write so many of an insert's partitions.
func (f *forecast) lacksMemoryFor(insert int, partitions int64) bool {
	outcome := *f.outcome
	outcome.Writes = slices.Clone(outcome.Writes)
	outcome.Writes[insert].PerTask = hive.Exactly(partitions)
	worst := &forecast{statement: f.statement, settings: f.settings, job: f.job, outcome: &outcome}
	return scoreOfWriters(worst, insert, outcome.Writes[insert]).troubled()
}

// scoreAtAnyCount holds a write of unknown partitions against its task's memory at the top of their range.
func scoreAtAnyCount(f *forecast, insert int, w sim.Write) (s score) {
	in := f.statement.Inserts[insert]
	if in.Dynamic() && in.Evidence == hive.NoEvidence && in.Table != nil && in.Table.Format.Columnar() {
		s[outOfMemory] = oneIf(f.lacksMemoryFor(insert, w.PerTask.High))
	}
	return s
}

// filesAtBound returns the most files that count toward the cap, with a file from each writer in each partition.
func (f *forecast) filesAtBound() float64 {
	var atBound, simulated float64
	for i, in := range f.statement.Inserts {
		if in.Bound.Partitions == 0 {
			continue
		}
		write := f.outcome.Writes[i]
		each := max(write.Writers.High, bucketsOf(in))
		if write.Sorted {
			each = bucketsOf(in)
		}
		most := float64(each) * float64(in.Bound.Partitions)
		if in.Bound.Rows > 0 {
			most = min(most, float64(in.Bound.Rows))
		}
		if in.Split {
			most *= 2
		}
		atBound, simulated = atBound+most, simulated+float64(write.Created.High)
	}
	return atBound + max(float64(f.outcome.Counter.High)-simulated, 0)
}

func bucketsOf(in hive.Insert) int64 {
	if in.Table == nil {
		return 1
	}
	return max(in.Table.Buckets, 1)
}
