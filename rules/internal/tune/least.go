package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

// least returns the candidate with every key that it can do without left as the session has it.
func least(full *candidate) *candidate {
	search := full.search
	if !search.predicts() {
		return full
	}
	// Keys that act together go together first. A minimum goes before the size above it.
	groups := [][]*conf.Key{slices.Concat(layoutKeys, modeKeys), layoutKeys, slices.Concat(formatKeys, splitKeys), mergeKeys, reducerKeys}
	for _, key := range slices.Concat(layoutKeys, modeKeys) {
		groups = append(groups, []*conf.Key{key})
	}
	best := full
	changed := func(key *conf.Key) bool { return best.lead().settings.Text(key) != search.inSession(key) }
	for _, keys := range groups {
		if !slices.ContainsFunc(keys, changed) {
			continue
		}
		fewer := best.choice
		fewer.stay |= setOf(keys...)
		if next := search.try(fewer).withLimits(); servesLike(next, full) {
			best = next
		}
	}
	return best
}

const (
	// A key stays for its saving alone if that is a twentieth of the job, and also
	// either a few tasks or some seconds of CPU.
	worthwhileFactor                   = 1.05
	worthwhileTasks, worthwhileSeconds = 4, 5
	// worthwhileMappers is the margin at the top of their range.
	worthwhileMappers = 15
)

// servesLike reports whether a candidate does as well as the full one, in what is
// expected and at the top of each range.
func servesLike(c, full *candidate) bool {
	f, other := c.lead(), full.lead()
	if !c.score.servesAs(full.score) || hasMoreFaults(f, other) {
		return false
	}
	if c.score.meetsMore(full.score) {
		return true
	}
	for i, write := range f.outcome.Writes {
		if float64(write.Left.High) > fileCountSlack*float64(max(write.Ideal, other.outcome.Writes[i].Left.High)) {
			return false
		}
		small := mayLeaveSmallFiles(f, i)
		if write.MergeSwitch != nil && small && differ(f, other, write.MergeSwitch, conf.MergeAverageSize, conf.MergeSize) {
			return false
		}
		if (write.MergeTasks > 0 || small) && eitherSwitchMayAct(f, i) && differ(f, other, conf.MergeMapFiles, conf.MergeMapredFiles) {
			return false
		}
	}
	if sparesSmallSplits(other, f) {
		return false
	}
	costly := func(own, least, margin float64) bool { return own > max(worthwhileFactor*least, least+margin) }
	return !(saves(full, c) && costly(f.outcome.Work.CPUSeconds, other.outcome.Work.CPUSeconds, worthwhileSeconds)) &&
		!costly(float64(f.outcome.Tasks), float64(other.outcome.Tasks), worthwhileTasks) &&
		!costly(float64(f.outcome.Mappers.High), 2*float64(other.outcome.Mappers.High), worthwhileMappers)
}

// smallSplitBytes is Hive's own bound for a small file. A mapper takes longer to start than to read that.
const smallSplitBytes = 16_000_000

// sparesSmallSplits reports whether a forecast has fewer mappers than another, whose mappers have little to read.
func sparesSmallSplits(f, than *forecast) bool {
	fewer, _ := mapLoad(f)
	mappers, bytes := mapLoad(than)
	return mappers > worthwhileFactor*fewer && bytes < mappers*smallSplitBytes
}

// mapLoad sums the map stages, those that read an earlier stage's files included.
func mapLoad(f *forecast) (mappers, bytes float64) {
	for at, load := range f.outcome.Loads {
		if f.job.Plan.Stages[at].Shuffle == nil {
			mappers, bytes = mappers+float64(load.Tasks.Expected), bytes+float64(load.Bytes)
		}
	}
	return mappers, bytes
}

// mayLeaveSmallFiles reports whether the most files are too many for the fewest bytes.
func mayLeaveSmallFiles(f *forecast, i int) bool {
	write := f.outcome.Writes[i]
	fewest := float64(write.Ideal) * float64(write.Bytes.Low) / float64(max(write.Bytes.Expected, 1))
	return float64(write.Left.High) > fileCountSlack*max(fewest, float64(f.statement.Inserts[i].Partitions.High), 1)
}

// eitherSwitchMayAct reports whether mappers write in a job that MapReduce may take for one
// with reducers. It picks the switch early, as before a join becomes a map join.
func eitherSwitchMayAct(f *forecast, write int) bool {
	joins := slices.ContainsFunc(f.job.Plan.Feeds(write), func(feed hive.Feed) bool { return feed.Grows })
	return f.outcome.Writes[write].MergeSwitch == conf.MergeMapFiles && (joins || shuffles(f.job))
}

func shuffles(job *hive.Job) bool {
	return slices.ContainsFunc(job.Plan.Stages, func(stage hive.Stage) bool { return stage.Shuffle != nil })
}

func differ(f, other *forecast, keys ...*conf.Key) bool {
	return slices.ContainsFunc(keys, func(key *conf.Key) bool { return f.settings.Text(key) != other.settings.Text(key) })
}

// hasMoreFaults reports whether a rule finds a fault in one forecast that it does not find in the other.
func hasMoreFaults(f, other *forecast) bool {
	faults := func(f *forecast) []note {
		p := newCheckPass(f)
		p.tuned = true
		// The others are the same under any settings.
		return slices.DeleteFunc(p.checked(), func(n note) bool { return len(n.cures) == 0 && n.rule != badValue })
	}
	worst := map[subject]report.Severity{}
	for _, n := range faults(other) {
		if known, ok := worst[n.subject()]; !ok || n.severity.AtLeast(known) {
			worst[n.subject()] = n.severity
		}
	}
	return slices.ContainsFunc(faults(f), func(n note) bool {
		known, ok := worst[n.subject()]
		return !ok || !known.AtLeast(n.severity)
	})
}
