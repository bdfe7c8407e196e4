package tune

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// cheaper gives tasks more to do for as long as every goal is met as well and the job costs clearly less.
func cheaper(c *candidate) *candidate {
	for range mostSteps {
		from := c
		for _, neighbour := range largerTasks(from) {
			next := c.search.try(neighbour)
			losesMerge := needsMerge(from) && !merges(next)
			if !losesMerge && !risksMoreSkew(next, from) && next.score.servesAs(from.score) && saves(next, from) && next.score[cost] < c.score[cost] {
				c = next
			}
		}
		if c == from {
			break
		}
	}
	return c
}

// risksMoreSkew reports whether skew that nothing has measured could make a file too large, and larger than before.
func risksMoreSkew(c, than *candidate) bool {
	for i, f := range c.forecasts {
		for j, write := range f.writes {
			if write.LargestFile.High > max(fileSizeSlack*c.search.basis.goals.TargetFileBytes, than.forecasts[i].outcome.Writes[j].LargestFile.High) {
				return true
			}
		}
	}
	return false
}

func largerTasks(c *candidate) (others []choice) {
	b := c.search.basis
	step := b.assumed.SizeStep.Expected
	shuffles := slices.ContainsFunc(c.forecasts, func(f *forecast) bool { return f.outcome != nil && f.outcome.AllReducers.Expected > 1 })
	// A query that the user has not named may do any amount of work for each byte.
	splits := b.goals.TargetMappers == 0 && c.search.lead().Index != hive.NoIndex && c.search.free(conf.MaxSplit, conf.GroupMaxSize)
	// Nothing bounds what a join or a lateral view makes of a larger split.
	splits = splits && !growsUnmeasured(c, func(w sim.Write) bool { return !w.InReducers })
	reducers := shuffles && c.choice.reducers == 0
	larger := func(size int64, free bool, steps float64) int64 {
		if !free || steps == 0 {
			return size
		}
		return max(int64(min(threeDigits(float64(size)*math.Pow(step, steps)), float64(b.goals.MaxSplitBytes))), size)
	}
	// Tez needs fewer containers only once every stage has fewer tasks, so the two sizes also grow together.
	for _, ofSplits := range []float64{0, 0.25, 0.5, 1, 1.5, 2} {
		for _, ofReducers := range []float64{0, 0.5, 1, 2, 4} {
			other := c.choice
			other.splitBytes, other.reducerBytes = larger(other.splitBytes, splits, ofSplits), larger(other.reducerBytes, reducers, ofReducers)
			if other != c.choice {
				others = append(others, other)
			}
		}
	}
	return others
}

// threeDigits rounds a size, so that it is easy to read in a script.
func threeDigits(size float64) float64 {
	unit := math.Pow10(int(math.Log10(max(size, 100))) - 2)
	return math.Round(size/unit) * unit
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
