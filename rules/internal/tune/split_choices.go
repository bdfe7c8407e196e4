package tune

import (
	"math"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
	"github.com/hiveset/hiveset/rules/report"
)

// ClassicSplit is the smaller of the average file times the most files in a
// split, and the total over the mappers wanted.
func ClassicSplit(files, bytes, mappers int64, goals report.Goals) int64 {
	byFiles := math.Floor(float64(bytes) * float64(goals.MaxFilesPerSplit) / float64(max(files, 1)))
	return max(min(int64(min(byFiles, float64(goals.MaxSplitBytes))), bytes/max(mappers, 1)), 1)
}

func classicSplitOf(search *search) int64 {
	input, goals, mappers := search.lead().input, search.basis.goals, search.basis.defaultMappers()
	if goals.TargetMappers > 0 && input.Bytes > 0 {
		return ClassicSplit(input.Files, input.Bytes, goals.TargetMappers, goals)
	}
	if input.Bytes/mappers >= goals.TargetFileBytes {
		return ClassicSplit(input.Files, input.Bytes, mappers, goals)
	}
	// A block outlives today's data, so a small input does not get a small split.
	size := min(goals.TargetFileBytes, goals.MaxSplitBytes)
	if input.Files > goals.MaxFilesPerSplit && input.Bytes > 0 {
		size = min(size, ClassicSplit(input.Files, input.Bytes, 1, goals))
	}
	return size
}

// reachMappers shrinks a split size until it gives the tasks wanted, which
// bytes / wanted seldom does, since a split is closed only once it is over the
// size. Where no size does, it returns the largest that gives the most.
func reachMappers(b *basis, size, wanted int64, tasks func(size int64) int64) int64 {
	const mostTries, mostStalls = 40, 12
	shrink, hurry := b.assumed.SplitShrink, b.assumed.SplitShrinkPerStall.Expected
	best, most := size, tasks(size)
	for try, stalls, got := 0, 0, most; got < wanted && size > 1 && try < mostTries && stalls < mostStalls; try++ {
		factor := min(max(float64(got)/float64(wanted), shrink.Low), shrink.High-hurry*float64(stalls))
		size = max(int64(float64(size)*factor), 1)
		if got, stalls = tasks(size), stalls+1; got > most {
			best, most, stalls = size, got, 0
		}
	}
	return best
}

func firstSplit(search *search) int64 {
	classic := classicSplitOf(search)
	if !search.free(conf.MaxSplit, conf.GroupMaxSize) {
		return classic
	}
	return reachMappers(search.basis, classic, search.basis.wantedMappers(search.lead().input.Bytes), func(size int64) int64 {
		return search.try(choice{splitBytes: size, reducerBytes: firstReducerBytes(search)}).lead().outcome.Mappers.Expected
	})
}

// otherSplits returns the neighbouring choices that could meet more goals.
func otherSplits(c *candidate) (others []choice) {
	if !c.search.free(conf.MaxSplit, conf.GroupMaxSize) {
		return nil
	}
	b := c.search.basis
	step := b.assumed.SizeStep.Expected
	factors := []float64{step, step * step}
	if smallerSplitsMayHelp(c) {
		factors = append(factors, 1/step, 1/(step*step))
	}
	if most := c.lead().outcome.MostFilesPerMapper; most > b.goals.MaxFilesPerSplit {
		factors = []float64{b.assumed.FilesPerSplitAim.Expected * float64(b.goals.MaxFilesPerSplit) / float64(most)}
		if c.score[killed] > 0 {
			factors = append(factors, step)
		}
	}
	for _, factor := range factors {
		other := c.choice
		other.splitBytes = max(int64(min(float64(other.splitBytes)*factor, float64(b.goals.MaxSplitBytes))), 1)
		others = append(others, other)
	}
	return others
}

// smallerSplitsMayHelp spares the search simulations, which are slow on millions of files.
func smallerSplitsMayHelp(c *candidate) bool {
	mappersWrite := c.anyWrite(func(w sim.Write) bool { return !w.InReducers })
	return c.score[tooManyFilesPerSplit]+c.score[tooFewMappers] > 0 ||
		mappersWrite && (c.score.breaksGoal() || c.score[littleMargin] > 0)
}
