package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// tolerableFactor is how much more CPU a job may take for files that are not much fewer.
const tolerableFactor = 1.1

// withoutDearPass gives up a merge or a sort that goes over the rows once more for little gain.
func withoutDearPass(c *candidate) *candidate {
	if c.lead().outcome == nil {
		return c
	}
	plain := staying(c, slices.Concat(mergeKeys, sortKeys))
	if !movesMoreData(c, plain) || !tooDear(c, plain) {
		return c
	}
	return cheaper(plain).withLimits()
}

// unlessTooDear returns the session's own layout where tuning would cost more and gain little.
func unlessTooDear(c *candidate) *candidate {
	if plain := staying(c, layoutKeys); c.lead().outcome != nil && tooDear(c, plain) {
		return plain
	}
	return c
}

// staying returns the candidate with some keys left as the session has them.
func staying(c *candidate, keys []*conf.Key) *candidate {
	other := c.choice
	other.stay |= setOf(keys...)
	return c.search.try(other).withLimits()
}

// tooDear reports whether a candidate takes clearly more CPU than a plainer one, and gains little by it.
func tooDear(c, plain *candidate) bool {
	tuned, untuned := c.lead(), plain.lead()
	if tuned.outcome.Work.CPUSeconds <= tolerableFactor*untuned.outcome.Work.CPUSeconds ||
		slices.Compare(c.score[:wrongFileSizes], plain.score[:wrongFileSizes]) < 0 || c.score[crowded] < plain.score[crowded] ||
		hasMoreFaults(untuned, tuned) {
		return false
	}
	for i, before := range untuned.outcome.Writes {
		after := tuned.outcome.Writes[i]
		tooLarge := before.LargestFile.Expected > max(fileSizeSlack*c.search.basis.goals.TargetFileBytes, after.LargestFile.Expected)
		if tooLarge || halvesFiles(before, after, movesMoreData(c, plain)) || !tuned.statement.counted(i) {
			return false
		}
	}
	return true
}

// movesMoreData reports whether a candidate costs more by its rows, and not only by its tasks.
func movesMoreData(c, than *candidate) bool {
	return c.lead().outcome.Work.DataSeconds > than.lead().outcome.Work.DataSeconds+worthwhileSeconds
}

// halvesFiles reports whether tuning may halve a write's files. Where that moves more data, they must also be many.
func halvesFiles(before, after sim.Write, movesMore bool) bool {
	files, fewest := before.Left.Expected, after.Left.Expected
	if after.SizeOrigin == hive.SizeAssumed {
		fewest = after.Left.Low
	}
	return 2*fewest <= files && (!movesMore || files > after.Left.Expected+fewSpareFiles)
}
