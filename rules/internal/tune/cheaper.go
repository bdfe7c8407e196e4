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
			other.reducerBytes = larger(other.reducerBytes, mostReducerSplits*b.goals.MaxSplitBytes, reducers, ofReducers)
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
