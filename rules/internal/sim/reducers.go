package sim

import (
	"cmp"
	"math"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// reduceStage adds a reduce stage, and returns its reducers.
func (s *simulation) reduceStage(at int) span {
	stage := s.job.Plan.Stages[at]
	shuffled := s.volume(stage.Shuffle.Flows, scratch)
	reducers := s.reducers(stage, shuffled)
	result := stageResult{tasks: reducers}
	if stage.Shuffle.Optional && at > 0 {
		mappers := &s.stages[at-1]
		result.tasks, reducers.low = result.tasks.or(mappers.tasks), 0
		if mappers.inMappers {
			result.tasks.expected, result.inMappers, mappers.inMappers, reducers.expected = mappers.tasks.expected, true, false, 0
		}
	}
	if !result.inMappers {
		result.shuffled = shuffled.expected
	}
	s.stages = append(s.stages, result)
	return reducers
}

func (s *simulation) reducers(stage hive.Stage, shuffled span) span {
	fixed, most := s.settings.Int(conf.Reducers), max(s.settings.Int(conf.MaxReducers), 1)
	switch buckets := s.bucketsOf(stage); {
	case buckets > 0 && fixed > 0:
		return exactly(float64(largestDivisor(buckets, fixed)))
	case buckets > 0:
		return exactly(float64(largestDivisor(buckets, most)))
	case stage.Shuffle.Single:
		return exactly(1)
	}
	sizedFrom := s.sizedFrom(stage, shuffled)
	if bytes := whole(shuffled.expected); bytes >= s.outcome.ShuffledBytes {
		s.outcome.ShuffledBytes, s.outcome.SizedFromBytes = bytes, whole(sizedFrom.expected)
	}
	if fixed > 0 {
		return exactly(float64(fixed))
	}
	each := float64(max(s.settings.Int(conf.BytesPerReducer), 1))
	if s.onSpark() {
		each = max(math.Floor(each/2), 1)
	}
	estimate := sizedFrom.each(func(bytes float64) float64 { return min(max(math.Ceil(bytes/each), 1), float64(most)) })
	if s.onTez && stage.Shuffle.Elastic && s.settings.Bool(conf.AutoReducers) {
		return s.elastic(estimate, shuffled.expected/each, float64(most))
	}
	if s.onSpark() { // On a cluster, Hive takes at least one for each core of the executors.
		estimate.high = max(estimate.high, min(cmp.Or(float64(s.cluster.Slots), s.assumed.Slots.High), float64(most)))
	}
	return estimate
}

func (s *simulation) onSpark() bool { return s.settings.Engine() == conf.Spark }

// sizedFrom returns the bytes that Hive divides among a stage's reducers: on
// MapReduce the job's input on disk, elsewhere the optimizer's estimate.
func (s *simulation) sizedFrom(stage hive.Stage, shuffled span) span {
	if s.onTez || s.onSpark() {
		if estimate := stage.Shuffle.EstimatedBytes; estimate > 0 {
			return exactly(float64(estimate))
		}
		return shuffled.times(s.assumed.TezEstimate.span())
	}
	var read span
	for i, earlier := range s.stages {
		if s.job.Plan.Stages[i].Job == stage.Job {
			read = read.plus(earlier.read)
		}
	}
	return read
}

// elastic applies Tez's auto parallelism, which starts with more reducers than
// the estimate and joins them up once it sees how many the data needs.
func (s *simulation) elastic(estimate span, needed, most float64) span {
	shrink, grow := s.settings.Float(conf.MinReducerFactor), s.settings.Float(conf.MaxReducerFactor)
	bounds := func(n float64) (least, start float64) {
		start = min(max(math.Floor(n*grow), 1), most)
		if least = math.Floor(n * shrink); least < 1 || least >= start {
			return max(start, n), max(start, n)
		}
		return least, start
	}
	least, start := bounds(estimate.expected)
	_, high := bounds(estimate.high)
	joined := max(math.Floor(start/max(math.Ceil(needed), least)), 1)
	if !estimate.exact() {
		least = 1
	}
	return span{least, math.Ceil(start / joined), high}
}

// bucketsOf returns the bucket count that fixes a stage's reducers, or 0.
func (s *simulation) bucketsOf(stage hive.Stage) int64 {
	for _, sink := range stage.Sinks {
		if sink.Insert != hive.NoInsert && !sink.Sorted && s.shape.targets[sink.Insert].buckets > 0 {
			return int64(s.shape.targets[sink.Insert].buckets)
		}
	}
	return 0
}

func largestDivisor(n, atMost int64) int64 {
	best := int64(1)
	for d := int64(1); d <= atMost && d*d <= n; d++ {
		if n%d == 0 {
			if n/d <= atMost {
				return n / d
			}
			best = d
		}
	}
	return best
}
