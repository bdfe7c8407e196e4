package tune_test

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestFreeSlotsKeepALongJobSharedOut(t *testing.T) {
	mappersOn := func(slots int) int64 {
		s := newSite()
		s.cluster.Slots = slots
		return s.last(t, "SELECT id FROM visits").Tuned.Mappers.Expected
	}
	// 6.4 GB in the largest splits make six tasks. More only cost more on one slot, but end sooner on a hundred.
	if one, hundred := mappersOn(1), mappersOn(100); one != 6 || hundred != 16 {
		t.Errorf("%d mappers on one slot and %d on a hundred, want 6 and 16", one, hundred)
	}
}

func TestAShortJobOnTezWarmsUpFewContainers(t *testing.T) {
	s := newSite("least", "tez")
	s.own, s.cluster.Slots = map[string]*hive.Input{"day": source("day", 0, 3000, 100*kB)}, 50
	verdict := s.last(t, "SELECT id FROM day")
	// Groups of at least 50 MiB: 300 MB / 52.4 MB, and one more.
	wantFigure(t, "mappers as written", verdict.AsWritten.Mappers, 6)
	if tuned := verdict.Tuned; tuned.Mappers.Expected > 2 || tuned.CPUSeconds >= verdict.AsWritten.CPUSeconds {
		t.Errorf("tuned: %v mappers and %d CPU seconds, from %d", tuned.Mappers, tuned.CPUSeconds, verdict.AsWritten.CPUSeconds)
	}
}

func TestAMergeMustHalveTheFilesToBeWorthMoreCPU(t *testing.T) {
	merges := func(reducers string) bool {
		s := newSite("least")
		s.own = map[string]*hive.Input{"giga": source("giga", 0, 4, 256*mB)}
		verdict := s.last(t, "SET mapred.reduce.tasks="+reducers+"; INSERT INTO t SELECT id, url FROM giga DISTRIBUTE BY id")
		return find(verdict.Settings, "hive.merge.mapredfiles").Value == "true"
	}
	// Writing 1,024 MB again leaves four files either way.
	if merges("7") || !merges("8") {
		t.Errorf("merges seven files: %t; eight: %t", merges("7"), merges("8"))
	}
}

func TestASavingDoesNotRiskAFileOfTwiceTheTarget(t *testing.T) {
	// Nothing says how the rows fall among the 60 countries, so one may get all that a mapper reads.
	s := newSite()
	s.cluster.Slots = 1
	wantSettings(t, s.last(t, "SELECT id FROM visits").Settings, "mapred.max.split.size=1073741824")
	if mappers := s.last(t, load("visits", "country")).Tuned.Mappers.Expected; 6400*mB/mappers > 2*256*mB {
		t.Errorf("each of %d mappers reads more than two target files", mappers)
	}
}
