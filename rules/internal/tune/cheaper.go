package tune

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// cheaper resizes tasks for as long as every goal is met as well and the job costs clearly less.
func cheaper(c *candidate) *candidate {
	for range mostSteps {
		from := c
		for _, neighbour := range append(largerTasks(from), fewerLookups(from)...) {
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
	// Nothing bounds what a join or a lateral view makes of a larger split.
	splits := splitsFollowCost(c.search) && !growsUnmeasured(c, func(w sim.Write) bool { return !w.InReducers })
	reducers := shuffles && c.choice.reducers == 0
	larger := func(size, most int64, free bool, steps float64) int64 {
		if !free || steps == 0 {
			return size
		}
		return max(int64(min(threeDigits(float64(size)*math.Pow(step, steps)), float64(most))), size)
	}
	// Tez needs fewer containers only once every stage has fewer tasks, so the two sizes also grow together.
	for _, ofSplits := range []float64{0, 0.25, 0.5, 1, 1.5, 2} {
		for _, ofReducers := range []float64{0, 0.5, 1, 2, 4} {
			other := c.choice
			other.splitBytes = larger(other.splitBytes, b.goals.MaxSplitBytes, splits, ofSplits)
			other.reducerBytes = larger(other.reducerBytes, mostReducerBytes(c), reducers, ofReducers)
			if other != c.choice {
				others = append(others, other)
			}
		}
	}
	return others
}

// splitsFollowCost is false for a query that the user has not named, which may do any amount of work for each byte.
func splitsFollowCost(search *search) bool {
	return search.basis.goals.TargetMappers == 0 && search.lead().Index != hive.NoIndex && search.free(conf.MaxSplit, conf.GroupMaxSize)
}

// mostReducerBytes gives a reducer up to the largest split of what is really sent, where Hive sizes it from more.
func mostReducerBytes(c *candidate) int64 {
	o := c.lead().outcome
	overstated := min(max(o.SizedFromBytes/max(o.ShuffledBytes, 1), 1), mostReducerSplits)
	return overstated * c.search.basis.goals.MaxSplitBytes
}

// fewerLookups returns smaller splits, where going through a split's files for each one costs more than its mapper does.
func fewerLookups(c *candidate) (others []choice) {
	o, costs := c.lead().outcome, &c.search.basis.assumed.Costs
	mappers := float64(max(o.Mappers.Expected, 1))
	// The sum of the two is least where they are equal.
	more := math.Sqrt(o.Work.LookupSeconds / (mappers * (costs.MapReduceTask.Expected + costs.JVM.Expected)))
	if more <= 1 || !splitsFollowCost(c.search) {
		return nil
	}
	size := min(float64(c.choice.splitBytes), float64(c.search.lead().input.Bytes)/mappers)
	for _, factor := range []float64{more, math.Sqrt(more)} {
		other := c.choice
		other.splitBytes = max(int64(threeDigits(size/factor)), 1)
		others = append(others, other)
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

const (
	// fewFiles spared are not worth more CPU, unless they are small.
	fewFiles = 4
	// smallFilesInTarget is the ratio of Hive's own sizes for a merged file and a small one.
	smallFilesInTarget = 16
)

// gainsMuch reports whether tuning may halve a write's files, if they are many or small, or spares it one that is too large.
func gainsMuch(before, after sim.Write, targetBytes int64) bool {
	files, fewest := before.Left.Expected, after.Left.Expected
	if after.SizeOrigin == hive.SizeAssumed {
		fewest = after.Left.Low
	}
	burden := files-fewest > fewFiles || before.Bytes.Expected/max(files, 1) < targetBytes/smallFilesInTarget
	return 2*fewest <= files && burden || before.LargestFile.Expected > max(fileSizeSlack*targetBytes, after.LargestFile.Expected)
}
