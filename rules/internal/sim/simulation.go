package sim

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// simulation is one plan under one set of settings.
type simulation struct {
	assumed         *Assumptions
	major           int
	cluster         hive.Cluster
	targetFileBytes float64
	job             *hive.Job
	shape           *planShape
	settings        conf.Values
	onTez           bool

	stages []stageResult
	// counters holds the files created, by job.
	counters map[int]span
	// merges holds a stage for each write that may be merged.
	merges  []mergeStage
	outcome Outcome
}

// stageResult is what one stage comes to.
type stageResult struct {
	tasks span
	// read is a map stage's input on disk.
	read span
	// shuffled is what a reduce stage is sent, and opened the files that a map stage opens.
	shuffled, opened float64
	// files and written are what its sinks make in the targets, the bytes by format.
	files   float64
	written map[hive.Format]float64
	// keys is how many shuffle keys share its rows, or 0 for any number.
	keys float64
	// inMappers is true for a reduce stage whose join the mappers are expected to do.
	inMappers bool
}

func (s *simulation) predict() *Outcome {
	s.countTasks()
	for i := range s.shape.targets {
		s.outcome.Writes = append(s.outcome.Writes, s.write(i))
	}
	for _, created := range s.counters {
		s.outcome.Counter = s.outcome.Counter.Max(created.rounded())
	}
	s.outcome.Work = s.work()
	return &s.outcome
}

func (s *simulation) countTasks() {
	var mappers, first, all span
	for i, stage := range s.job.Plan.Stages {
		if stage.Shuffle == nil {
			mappers = mappers.plus(s.mapStage(i))
		} else {
			reducers := s.reduceStage(i)
			// A join that the mappers do may yet have been the first.
			if all = all.plus(reducers); first.expected == 0 {
				if first.high > 0 {
					reducers = reducers.or(span{1, 1, first.high})
				}
				first = reducers
			}
		}
		tasks := s.stages[i].tasks
		s.outcome.Loads = append(s.outcome.Loads, s.load(i))
		if !s.stages[i].inMappers {
			s.outcome.Tasks += whole(tasks.expected)
		}
		for _, sink := range stage.Sinks {
			if sink.Insert == hive.NoInsert {
				s.counters[stage.Job] = s.counters[stage.Job].plus(tasks)
			}
		}
	}
	s.outcome.Mappers, s.outcome.Reducers, s.outcome.AllReducers = mappers.rounded(), first.rounded(), all.rounded()
}

func (s *simulation) load(at int) Load {
	stage := &s.stages[at]
	load := Load{Tasks: stage.tasks.rounded(), Bytes: whole(stage.read.expected + stage.shuffled)}
	if input := s.shape.mapInputs[at]; input != nil && input.wholeFiles {
		load.WholeFiles = s.splitting(input).splitter != combining
	}
	return load
}
