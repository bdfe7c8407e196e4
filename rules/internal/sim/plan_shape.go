package sim

import (
	"github.com/hiveset/hiveset/hive"
)

// planShape holds what follows from a plan whatever the settings.
type planShape struct {
	// sources has one entry for each stage; nil where it reads no table.
	mapInputs []*mapInput
	// scanBytes has the bytes on disk of each scan.
	scanBytes []span
	targets   []*target
	spreads   map[spreadKey]*writerSpread
}

func (s *Simulator) shapeOf(job *hive.Job) *planShape {
	if known := s.shapes[job]; known != nil {
		return known
	}
	sh := &planShape{spreads: map[spreadKey]*writerSpread{}}
	for _, input := range job.Inputs {
		_, bytes, origin := input.Totals()
		sh.scanBytes = append(sh.scanBytes, s.assumed.doubtOfBytes(origin).scaled(float64(bytes)))
	}
	for _, stage := range job.Plan.Stages {
		sh.mapInputs = append(sh.mapInputs, s.mapInputOf(job, stage.Scans))
	}
	for i, insert := range s.inserts {
		sh.targets = append(sh.targets, newTarget(job, i, insert))
	}
	s.shapes[job] = sh
	return sh
}
