package tune

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/sim"
)

// cheaper gives tasks more to do for as long as every goal is met as well and the job costs clearly less.
func cheaper(c *candidate) *candidate {
	for range mostSteps {
		from := c
		for _, neighbour := range largerTasks(from) {
			next := c.search.try(neighbour)
			// After a join or a lateral view, a merge sizes files better than an estimate can.
			losesMerge := merges(from) && !merges(next) && c.search.any(mayGrow)
			if !losesMerge && next.score.servesAs(from.score) && saves(next, from) && next.score[cost] < c.score[cost] {
				c = next
			}
		}
		if c == from {
			break
		}
	}
	return c
}

func largerTasks(c *candidate) (others []choice) {
	b := c.search.basis
	step := b.assumed.SizeStep.Expected
	shuffles := slices.ContainsFunc(c.forecasts, func(f *forecast) bool { return f.outcome != nil && f.outcome.AllReducers.Expected > 1 })
	// A query that the user has not named may do any amount of work for each byte.
	splits := b.goals.TargetMappers == 0 && c.search.lead().Index != hive.NoIndex && c.search.free(conf.MaxSplit, conf.GroupMaxSize)
	for _, factor := range []float64{math.Sqrt(step), step, step * step} {
		if other := c.choice; splits && other.splitBytes < b.goals.MaxSplitBytes {
			other.splitBytes = int64(min(float64(other.splitBytes)*factor, float64(b.goals.MaxSplitBytes)))
			others = append(others, other)
		}
		if other := c.choice; shuffles && other.reducers == 0 && other.reducerBytes < b.goals.MaxSplitBytes {
			other.reducerBytes = int64(min(float64(other.reducerBytes)*factor, float64(b.goals.MaxSplitBytes)))
			others = append(others, other)
		}
	}
	return others
}

// saves reports whether a candidate costs enough less than another to be worth a setting.
func saves(c, than *candidate) bool { return than.score[cost] > worthwhileFactor*c.score[cost] }

// tolerableFactor is how much more CPU a job may take for files that are not much fewer.
const tolerableFactor = 1.1

// unlessTooDear returns the session's own layout where tuning would cost more and gain little.
func unlessTooDear(c *candidate) *candidate {
	asItIs := c.choice
	asItIs.stay |= setOf(layoutKeys...)
	plain := c.search.try(asItIs).withLimits()
	tuned, untuned := c.lead(), plain.lead()
	if tuned.outcome == nil || tuned.outcome.Work.CPUSeconds <= tolerableFactor*untuned.outcome.Work.CPUSeconds ||
		slices.Compare(c.score[:wrongFileSizes], plain.score[:wrongFileSizes]) < 0 || c.score[crowded] < plain.score[crowded] ||
		hasMoreFaults(untuned, tuned) {
		return c
	}
	for i, write := range untuned.outcome.Writes {
		if gainsMuch(write, tuned.outcome.Writes[i], c.search.basis.goals.TargetFileBytes) || !tuned.statement.counted(i) {
			return c
		}
	}
	return plain
}

// gainsMuch reports whether tuning may halve a write's files, or spares it one that is too large.
func gainsMuch(before, after sim.Write, targetBytes int64) bool {
	fewest := after.Left.Expected
	if after.SizeOrigin == hive.SizeAssumed {
		fewest = after.Left.Low
	}
	return 2*fewest <= before.Left.Expected || before.LargestFile.Expected > max(fileSizeSlack*targetBytes, after.LargestFile.Expected)
}
