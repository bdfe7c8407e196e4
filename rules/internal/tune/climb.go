package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// bestCandidate returns the best block that the server takes: in full, or with
// only the keys that one statement needs.
func bestCandidate(b *basis, carried leftovers, onlyNeeded bool, statements ...*statement) *candidate {
	find := func(ignoreRefusals bool) *candidate {
		search := newSearch(b, statements...)
		search.carried, search.ignoreRefusals = carried, ignoreRefusals
		c := climb(search)
		if onlyNeeded {
			c = unlessTooDear(least(withoutDearPass(c)))
		}
		c.isLeast = onlyNeeded
		return c
	}
	best := find(false)
	if len(b.server.Refusals) > 0 {
		best.unrestricted = find(true)
	}
	return best
}

// mostSteps bounds a climb. Each step can change a size fourfold.
const mostSteps = 10

// climb starts from the classic values, with and without sorting, and goes on
// for as long as a goal is unmet and a neighbour comes nearer to it.
func climb(search *search) *candidate {
	if !search.predicts() {
		return search.try(choice{}).withLimits()
	}
	search.first = choice{splitBytes: firstSplit(search), reducerBytes: firstReducerBytes(search)}
	var best *candidate
	for _, sorted := range sortings(search) {
		start := search.first
		start.sorted = sorted
		c := search.try(withTrueReducers(search.try(start)))
		for step := 0; step < mostSteps && c.score.troubled(); step++ {
			from := c
			for _, neighbour := range slices.Concat(otherSplits(from), otherReducers(from), sizesInForce(from)) {
				if next := search.try(neighbour); next.score.meetsMore(c.score) {
					c = next
				}
			}
			if c == from {
				break
			}
		}
		if c = withoutIdleReducers(cheaper(withoutMerge(c))); best == nil || c.score.beats(best.score) || keepsItsSort(c, best) {
			best = c
		}
	}
	return best.withLimits()
}

// keepsItsSort reports whether a candidate keeps the sort in force, and does as well as one that has a merge in its place.
// Rows of mixed partitions are slower to write, which the cost leaves out: on YARN that and the merge ate up the saving.
func keepsItsSort(c, unsorted *candidate) bool {
	return c.choice.sorted && c.search.lead().sortsAlready() && merges(unsorted) && !merges(c) && !unsorted.score.meetsMore(c.score)
}

// sizesInForce returns the sizes that the job has without a block, where ours may kill it.
func sizesInForce(c *candidate) []choice {
	if c.score[killed]+c.score[mayBeKilled] == 0 {
		return nil
	}
	splitKey := conf.MaxSplit
	if c.lead().settings.Engine() == conf.Tez {
		splitKey = conf.GroupMaxSize
	}
	return []choice{{
		splitBytes:   max(c.search.inForce(splitKey), 1),
		reducerBytes: max(c.search.inForce(conf.BytesPerReducer), 1),
		reducers:     max(c.search.inForce(conf.Reducers), 0),
		sorted:       c.choice.sorted,
	}}
}

// withoutMerge returns a neighbour whose writers make files that need no merge, or else the candidate itself.
func withoutMerge(c *candidate) *candidate {
	if !merges(c) || needsMerge(c) {
		return c
	}
	best := c
	for _, neighbour := range slices.Concat(otherSplits(c), otherReducers(c)) {
		if neighbour.splitBytes < c.choice.splitBytes || neighbour.reducerBytes < c.choice.reducerBytes {
			continue
		}
		next := c.search.try(neighbour)
		if !merges(next) && !c.score.meetsMore(next.score) && next.score[cost] < best.score[cost] {
			best = next
		}
	}
	return best
}

// needsMerge reports a merge after a join or a lateral view whose output nothing has measured.
// It then sizes files better than an estimate can.
func needsMerge(c *candidate) bool {
	return growsUnmeasured(c, func(w sim.Write) bool { return w.MergeTasks > 0 })
}

// growsUnmeasured reports whether rows may be multiplied, and a write that passes the test is of doubtful size.
func growsUnmeasured(c *candidate, test func(sim.Write) bool) bool {
	return c.search.any(mayGrow) && c.anyWrite(func(w sim.Write) bool {
		return test(w) && (w.SizeOrigin == hive.SizeAssumed || w.Bytes.High > fileSizeSlack*w.Bytes.Expected)
	})
}

func mayGrow(s *statement) bool {
	return s.Job != nil && s.Job.Plan.HasSink(func(sink hive.Sink) bool {
		return slices.ContainsFunc(sink.Feeds, func(feed hive.Feed) bool { return feed.Grows })
	})
}

func merges(c *candidate) bool {
	return c.anyWrite(func(w sim.Write) bool { return w.MergeTasks > 0 })
}
