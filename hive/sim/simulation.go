package sim

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// simulation is one plan under one set of settings.
type simulation struct {
	assumed         *Assumptions
	major           int
	targetFileBytes float64
	job             *hive.Job
	shape           *planShape
	settings        conf.Values
	onTez           bool

	stages []stageResult
	// counters holds the files created, by job.
	counters map[int]span
	outcome  Outcome
}

// stageResult is what one stage comes to.
type stageResult struct {
	tasks span
	// read is a map stage's input on disk.
	read span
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
	return &s.outcome
}

func (s *simulation) countTasks() {
	var mappers span
	reduced := false
	for i, stage := range s.job.Plan.Stages {
		if stage.Shuffle == nil {
			mappers = mappers.plus(s.mapStage(i))
		} else if reducers := s.reduceStage(i); !reduced {
			s.outcome.Reducers, reduced = reducers.rounded(), true
		}
		tasks := s.stages[i].tasks
		if !s.stages[i].inMappers {
			s.outcome.Tasks += whole(tasks.expected)
			s.outcome.Stages++
		}
		for _, sink := range stage.Sinks {
			if sink.Insert == hive.NoInsert {
				s.counters[stage.Job] = s.counters[stage.Job].plus(tasks)
			}
		}
	}
	s.outcome.Mappers = mappers.rounded()
}
