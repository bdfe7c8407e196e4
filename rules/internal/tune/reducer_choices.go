package tune

import (
	"math"
	"math/big"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// firstReducerBytes gives a reducer one target file's worth. Where reducers
// write nothing lasting, it never makes them fewer than they are.
func firstReducerBytes(search *search) int64 {
	target := search.basis.goals.TargetFileBytes
	reducersMayWrite := func(s *statement) bool {
		return s.Sorted != nil || s.Job != nil && slices.ContainsFunc(s.Job.Plan.Stages, writesInReducers)
	}
	if search.any(reducersMayWrite) {
		return target
	}
	return max(min(target, search.inForce(conf.BytesPerReducer)), 1)
}

func writesInReducers(stage hive.Stage) bool { return stage.Shuffle != nil && writesTarget(stage) }

func writesTarget(stage hive.Stage) bool {
	return slices.ContainsFunc(stage.Sinks, func(sink hive.Sink) bool { return sink.Insert != hive.NoInsert })
}

// staleFactor is how far short of the files Tez's estimate must be to be overruled.
const staleFactor = 4

// withTrueReducers fixes the count where Tez would size it from stale statistics.
func withTrueReducers(c *candidate) choice {
	chosen, f := c.choice, c.lead()
	stale := f.outcome.ShuffledBytes > staleFactor*max(f.outcome.SizedFromBytes, chosen.reducerBytes/2)
	if stale && f.settings.Engine() == conf.Tez && len(c.forecasts) == 1 {
		chosen.reducers = min((f.outcome.ShuffledBytes-1)/chosen.reducerBytes+1, max(c.search.inForce(conf.MaxReducers), 1))
	}
	return chosen
}

// mostReducerSplits bounds a reducer's share, in splits of the largest size.
const mostReducerSplits = 4

// otherReducers returns the neighbouring choices that could meet more goals.
func otherReducers(c *candidate) (others []choice) {
	if !slices.ContainsFunc(c.forecasts, func(f *forecast) bool { return f.outcome != nil && f.outcome.ShuffledBytes > 0 }) {
		return nil
	}
	b, most := c.search.basis, max(c.search.inForce(conf.MaxReducers), 1)
	step := b.assumed.SizeStep.Expected
	factors := []float64{step, step * step, 1 / step, 1 / (step * step)}
	// At the ceiling, only a size that asks for fewer reducers changes anything.
	if asked := c.lead().outcome.SizedFromBytes / c.choice.reducerBytes; asked > most && c.choice.reducers == 0 {
		factors = append(factors, step*float64(asked)/float64(most))
	}
	for _, factor := range factors {
		other := c.choice
		if other.reducers > 0 {
			other.reducers = min(max(int64(float64(other.reducers)/factor), 1), most)
		} else {
			other.reducerBytes = max(int64(min(float64(other.reducerBytes)*factor, float64(mostReducerSplits*b.goals.MaxSplitBytes))), 1)
		}
		others = append(others, other)
	}
	// Under a limit that stays, only more reducers give each fewer partitions.
	for _, f := range c.forecasts {
		for i, write := range f.writes {
			if limit := fixedPerTask(c.search, f, i, write); write.Keyed && write.PerTask.Expected > limit {
				other := c.choice
				other.reducers = min(primeFrom(4*f.statement.Inserts[i].Partitions.Expected/max(limit, 1)), most)
				others = append(others, other)
			}
		}
	}
	return others
}

// fixedPerTask returns the most partitions that one task may write, under the limits that no block can raise.
func fixedPerTask(search *search, f *forecast, insert int, w sim.Write) int64 {
	limit := int64(math.MaxInt64)
	if search.pinned(f.statement, conf.MaxPartitionsPerTask) {
		limit = partitionsThatPass(f.settings)
	}
	if pool, bounded := parquetPoolOf(f, insert, w); bounded {
		limit = min(limit, pool.surely)
	}
	return limit
}

// primeFrom spreads keys that rise in equal steps, as dates do, over all reducers.
func primeFrom(n int64) int64 {
	for !big.NewInt(n).ProbablyPrime(0) {
		n++
	}
	return n
}

// withoutIdleReducers lowers the ceiling where every shuffle has only a few keys.
func withoutIdleReducers(c *candidate) *candidate {
	lower := c.choice
	for _, f := range c.forecasts {
		keys, bounded := shuffleKeys(f)
		if !bounded {
			return c
		}
		lower.mostReducers = max(lower.mostReducers, primeFrom(2*min(keys, mostPartitions)))
	}
	if lower.mostReducers >= c.search.inForce(conf.MaxReducers) {
		return c
	}
	if next := c.search.try(lower); next.score.beats(c.score) {
		return next
	}
	return c
}

// shuffleKeys returns the most distinct keys in any shuffle, if each is by
// target partition: on the way to the files, or to their column statistics.
func shuffleKeys(f *forecast) (keys int64, bounded bool) {
	if !f.statement.runsJob() {
		return 0, true
	}
	if !f.allCounted() || len(f.statement.Inserts) == 0 {
		return 0, false
	}
	var partitions int64
	for _, insert := range f.statement.Inserts {
		if partitions += insert.Partitions.High; insert.Evidence.Hint() || insert.Table != nil && insert.Table.Buckets > 0 {
			return 0, false
		}
	}
	for at, stage := range f.job.Plan.Stages {
		if stage.Shuffle == nil || stage.Shuffle.Single {
			continue
		}
		readLater := slices.ContainsFunc(f.job.Plan.Stages, func(later hive.Stage) bool {
			return slices.ContainsFunc(later.Spills, func(spill hive.Spill) bool { return spill.Stage == at })
		})
		if len(stage.Sinks) == 0 || readLater && !writesInReducers(stage) {
			return 0, false
		}
		keys = max(keys, partitions)
		for _, sink := range stage.Sinks {
			for _, feed := range sink.Feeds {
				if sink.Insert != hive.NoInsert && feed.Fanout == 0 {
					return 0, false
				}
				keys = max(keys, min(partitions, mostPartitions)*max(feed.Fanout, 1))
			}
		}
	}
	return keys, true
}
