package sim

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// mapStage adds a map stage, and returns how many of its tasks read tables.
func (s *simulation) mapStage(at int) (mappers span) {
	stage := s.job.Plan.Stages[at]
	var result stageResult
	// sides holds the tasks and bytes of each input, of which a map join keeps the largest.
	var sides []stageResult
	if input := s.shape.mapInputs[at]; input != nil {
		splits := input.count(s.splitting(input))
		mappers = spanOf(splits.Tasks).times(input.doubt)
		mappers.low = max(math.Floor(mappers.low), min(float64(splits.Tasks.Low), 1))
		s.outcome.MostFilesPerMapper = max(s.outcome.MostFilesPerMapper, splits.MaxFiles)
		result = stageResult{tasks: mappers, read: input.bytes, opened: input.files}
		for _, scan := range stage.Scans {
			share := s.shape.scanBytes[scan].expected / max(input.bytes.expected, 1)
			sides = append(sides, stageResult{tasks: mappers.scaled(share).each(math.Floor).atLeast(exactly(1)), read: s.shape.scanBytes[scan]})
		}
	}
	if readsOneRow(s.job.Plan, stage) {
		mappers, result.tasks = mappers.plus(exactly(1)), result.tasks.plus(exactly(1))
	}
	tables := len(sides)
	for _, spill := range stage.Spills {
		side := s.reread(spill)
		result.tasks, result.read, sides = result.tasks.plus(side.tasks), result.read.plus(side.read), append(sides, side)
	}
	result.tasks = result.tasks.atLeast(exactly(1))
	if len(sides) > 1 && at+1 < len(s.job.Plan.Stages) && s.job.Plan.Stages[at+1].Shuffle != nil && s.job.Plan.Stages[at+1].Shuffle.Optional && !s.onTez {
		mappers = s.joinAtRunTime(&result, sides, tables, mappers)
	}
	s.stages = append(s.stages, result)
	return mappers
}

// readsOneRow reports whether a stage has VALUES or a SELECT without FROM, for which Hive gives a task a file of its own making.
func readsOneRow(plan *hive.Plan, stage hive.Stage) bool {
	return len(stage.Scans)+len(stage.Spills) == 0 || slices.ContainsFunc(stage.Scans, func(scan int) bool { return plan.Scans[scan].OneRow })
}

// reread returns the tasks that read an earlier job's scratch files.
func (s *simulation) reread(spill hive.Spill) stageResult {
	bytes, files := s.volume(spill.Flows, scratch), s.stages[spill.Stage].tasks
	how := s.splitting(&mapInput{blockSize: conf.BlockSize})
	if how.splitter != combining {
		return stageResult{tasks: files.atLeast(bytes.scaled(1 / float64(how.blockBytes)).each(math.Ceil)), read: bytes}
	}
	most := float64(max(how.sizes.Max, 1))
	fileBytes := bytes.expected / max(files.expected, 1)
	return stageResult{read: bytes, tasks: span{
		low:      max(math.Ceil(bytes.low/(2*most)), 1),
		expected: max(math.Ceil(bytes.expected/filled(most, fileBytes)), 1),
		high:     max(math.Ceil(bytes.high/most), 1),
	}}
}

// filled returns the bytes of a task that takes files of one size until it has
// the maximum. A larger file is cut into pieces of at most that size.
func filled(most, fileBytes float64) float64 {
	if fileBytes <= 0 || fileBytes >= 2*most {
		return most
	}
	return math.Ceil(most/fileBytes) * fileBytes
}

// joinAtRunTime allows for Hive's choice of a map join, which it makes if all
// inputs but the largest are small. It returns the tasks that read tables.
func (s *simulation) joinAtRunTime(stage *stageResult, sides []stageResult, tables int, mappers span) span {
	big := slices.IndexFunc(sides, func(side stageResult) bool {
		return !slices.ContainsFunc(sides, func(other stageResult) bool { return other.read.expected > side.read.expected })
	})
	var small span
	for i, side := range sides {
		if i != big {
			small = small.plus(side.read)
		}
	}
	limit := float64(s.settings.Int(conf.SmallTableSize))
	if small.low > limit {
		return mappers
	}
	joined := sides[big].tasks
	joined.low, joined.high = min(joined.low, 1), stage.tasks.high
	joinedMappers := joined.atMost(mappers)
	if big >= tables {
		joinedMappers = span{high: mappers.high}
	}
	if small.expected > limit {
		stage.tasks = stage.tasks.or(joined)
		return mappers.or(joinedMappers)
	}
	stage.tasks, stage.inMappers = joined, true
	return joinedMappers
}
