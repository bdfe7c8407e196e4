package sim

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/internal/sim/split"
)

// writerSpread says which groups of partitions the tasks of one sink see.
type writerSpread struct {
	tasks  span
	groups []groupSpread
	// perTask is the most partitions that one task sees.
	perTask span
}

// groupSpread is one group's part of a writerSpread.
type groupSpread struct {
	writers span
	// share is the fraction of the sink's bytes that belongs to the group, and
	// largest the fraction of those that the busiest writer has.
	share, largest float64
	// files and pieces count the source files and their pieces; 0 where the
	// writers read no table.
	files, pieces float64
}

type spreadKey struct {
	insert, sink int
	splitting
}

// spreadOf returns who writes which groups through an insert's sink.
func (s *simulation) spreadOf(insert, at int) *writerSpread {
	t := s.shape.targets[insert]
	sink := t.sinks[at]
	if !s.followsFiles(sink) {
		return s.afterMixing(t, sink)
	}
	input := s.shape.mapInputs[sink.stage]
	key := spreadKey{insert, at, s.splitting(input)}
	if s.shape.spreads[key] == nil {
		fed := t.sinks[at].feeding(input)
		splits := input.cut(key.splitting, !fed.uniform)
		if splits.Parts == nil {
			return s.afterMixing(t, sink)
		}
		s.shape.spreads[key] = followFiles(t, fed, input, splits).amongChunks(input.chunks)
	}
	return s.shape.spreads[key]
}

// amongChunks leaves out the tasks whose piece of a file starts no stripe or row group.
func (s *writerSpread) amongChunks(chunks float64) *writerSpread {
	if chunks == 0 || chunks >= s.tasks.expected {
		return s
	}
	busy := chunks / s.tasks.expected
	fewer := func(writers span, files float64) span {
		expected := max(writers.expected*busy, min(writers.expected, 1))
		return span{min(writers.low, files, expected), expected, writers.high}
	}
	for g := range s.groups {
		ofGroup := &s.groups[g]
		ofGroup.writers, ofGroup.largest = fewer(ofGroup.writers, ofGroup.files), min(ofGroup.largest/busy, 1)
	}
	s.tasks = fewer(s.tasks, 1)
	return s
}

// followsFiles reports whether each writer sees the groups of its own files and no others.
func (s *simulation) followsFiles(sink fileSink) bool {
	stage := s.job.Plan.Stages[sink.stage]
	for i, feed := range sink.Feeds {
		if len(feed.Scans) == 0 || !slices.Contains(stage.Scans, feed.Scans[0]) || sink.members[i].Scan >= 0 && sink.members[i].Scan != feed.Scans[0] {
			return false
		}
	}
	return len(sink.Feeds) > 0
}

// followFiles counts, split by split, the groups that the mappers see.
func followFiles(t *target, fed *feeding, input *mapInput, splits split.Result) *writerSpread {
	type tally struct {
		lastTask                         int32
		tasks, pieces, bytes, open, most int64
	}
	tallies := make([]tally, len(t.groups))
	spread := &writerSpread{groups: make([]groupSpread, len(t.groups))}
	var task int32
	var total, busy float64
	var seen span
	for _, part := range splits.Parts {
		if part.Bytes == 0 {
			continue
		}
		for _, g := range fed.of(part.Dir) {
			if part.Task+1 != task {
				task, seen, busy = part.Task+1, span{}, busy+1
			}
			n := &tallies[g]
			if n.lastTask != task {
				n.lastTask, n.tasks, n.open = task, n.tasks+1, 0
				seen = seen.plus(t.groups[g].partitions)
				spread.perTask = spread.perTask.atLeast(seen)
			}
			n.pieces, n.bytes, n.open = n.pieces+part.Files, n.bytes+part.Bytes, n.open+part.Bytes
			n.most, total = max(n.most, n.open), total+float64(part.Bytes)
		}
	}
	for dir := range input.dirs {
		for _, g := range fed.of(int32(dir)) {
			spread.groups[g].files += float64(input.dirs[dir].Files)
		}
	}
	all := spanOf(splits.Tasks).times(input.doubt)
	sure := all.exact() && splits.Spread == 1
	spread.tasks = exactly(busy)
	if !sure {
		spread.tasks = span{min(busy, 1), busy, all.high}
		if busy == all.expected {
			spread.tasks.low = math.Floor(all.low)
		}
		spread.perTask = spread.perTask.times(span{0, splits.ExpectedSpread, 0}).atMost(t.partitions)
		spread.perTask.high = t.partitions.high
	}
	for g, n := range tallies {
		if n.tasks == 0 {
			continue
		}
		ofGroup := &spread.groups[g]
		ofGroup.share, ofGroup.largest, ofGroup.pieces = float64(n.bytes)/total, float64(n.most)/float64(n.bytes), float64(n.pieces)
		if ofGroup.writers = exactly(float64(n.tasks)); !sure {
			ofGroup.writers = scattered(*ofGroup, spread.tasks, splits.ExpectedSpread, input.doubt)
		}
	}
	return spread
}

// scattered widens a group's writers for what the listing's order leaves out:
// tasks that are filled node by node, or are more or fewer than expected.
func scattered(ofGroup groupSpread, tasks span, reach float64, doubt span) span {
	inOrder := ofGroup.writers.expected
	writers := span{
		low:      1,
		expected: max(inOrder, occupied(min(inOrder*reach, tasks.expected), ofGroup.pieces)),
		high:     min(tasks.high, ofGroup.pieces*doubt.high+math.Ceil((tasks.high-tasks.expected)*ofGroup.share)),
	}
	if inOrder == tasks.expected {
		writers.low, writers.expected = max(math.Floor(tasks.low*ofGroup.share), 1), inOrder
	}
	if reach == 1 {
		writers.expected = inOrder
	}
	return writers
}

// afterMixing returns the spread of writers that may get rows from anywhere:
// reducers, and mappers that read scratch files or take a value from a map join.
func (s *simulation) afterMixing(t *target, sink fileSink) *writerSpread {
	tasks := s.stages[sink.stage].tasks
	spread := &writerSpread{tasks: tasks, groups: make([]groupSpread, len(t.groups))}
	sourcePartitions, total := make([]float64, len(t.groups)), 0.0
	for i, feed := range sink.Feeds {
		member, bytes := sink.members[i], max(s.flowVolume(feed.Flow, scratch).expected, 1)
		total += bytes
		if member.Scan < 0 {
			g := member.ByPartition[0]
			spread.groups[g].share += bytes
			if len(feed.Scans) > 0 {
				sourcePartitions[g] += float64(len(s.job.Inputs[feed.Scans[0]].Directories))
			}
			continue
		}
		for partition, g := range member.ByPartition {
			if g != hive.NoGroup {
				onDisk := max(float64(s.job.Inputs[member.Scan].Directories[partition].Bytes), 1)
				spread.groups[g].share += bytes * onDisk / max(s.shape.scanBytes[member.Scan].expected, 1)
				sourcePartitions[g]++
			}
		}
	}
	fanout, bySource := s.routing(t, sink)
	var pairs float64
	for g := range spread.groups {
		ofGroup := &spread.groups[g]
		if ofGroup.share /= total; ofGroup.share == 0 {
			continue
		}
		ofGroup.writers = span{1, tasks.expected, tasks.high}
		keys := fanout
		if bySource {
			keys = max(sourcePartitions[g], 1)
		}
		if keys > 0 {
			ofGroup.writers = span{1, s.reducersReached(tasks.expected, keys), min(tasks.high, keys)}
		}
		ofGroup.largest = 1 / ofGroup.writers.expected
		if keys > 0 {
			ofGroup.largest = fullestBin(tasks.expected, keys) / keys
		}
		pairs += t.groups[g].partitions.expected * ofGroup.writers.expected
	}
	spread.perTask = t.partitions
	spread.perTask.low = math.Ceil(t.partitions.low / max(tasks.high, 1))
	spread.perTask.expected = min(fullestBin(tasks.expected, math.Round(pairs)), t.partitions.expected)
	return spread
}

// routing returns how many shuffle keys one target partition has, or 0 for any
// number, or else that it has one for each of its source partitions.
func (s *simulation) routing(t *target, sink fileSink) (fanout float64, bySource bool) {
	if s.job.Plan.Stages[sink.stage].Shuffle == nil || s.stages[sink.stage].inMappers || t.buckets > 0 {
		return 0, false
	}
	bySource = true
	for i, feed := range sink.Feeds {
		if bySource = bySource && feed.BySourcePartition; i == 0 || fanout > 0 && feed.Fanout > 0 {
			fanout = max(fanout, float64(feed.Fanout))
		} else {
			fanout = 0
		}
	}
	return fanout, bySource
}

// reducersReached returns how many reducers get any of some keys. Hive 2's hash
// sends consecutive numbers to consecutive reducers; later ones scatter them.
func (s *simulation) reducersReached(reducers, keys float64) float64 {
	if s.major < 3 && !s.onTez {
		return min(reducers, keys)
	}
	return occupied(reducers, keys)
}
