package tune_test

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestFreeSlotsKeepALongJobSharedOut(t *testing.T) {
	mappersOn := func(slots int) int64 {
		s := newSite()
		s.cluster.Slots, s.goals.MaxSplitBytes = slots, 8<<30
		return s.last(t, "SELECT id FROM visits").Tuned.Mappers.Expected
	}
	// For these 6.4 GB, more tasks only cost more on one slot, but end sooner on a hundred.
	if one, hundred := mappersOn(1), mappersOn(100); one > 4 || hundred < 6 {
		t.Errorf("%d mappers on one slot and %d on a hundred, want at most 4 and at least 6", one, hundred)
	}
}

func TestBeforeHive4ASplitHoldsHundredsOfFilesAndNotThousands(t *testing.T) {
	mappersOn := func(version string) int64 {
		s := newSite("least", version)
		s.own = map[string]*hive.Input{"crumbs": source("crumbs", 0, 20_000, 5*kB)}
		return s.last(t, "SELECT id FROM crumbs").Tuned.Mappers.Expected
	}
	// In one split, Hive 3 would go through 20,000 files for each of them.
	if three, four := mappersOn("hive=3.1"), mappersOn("hive=4.0"); three < 20 || three > 100 || four != 1 {
		t.Errorf("%d mappers on Hive 3 and %d on Hive 4, want 20 to 100, and 1", three, four)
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

func TestASavingDoesNotRiskAFileOfTwiceTheTarget(t *testing.T) {
	// Nothing says how the rows fall among the 60 countries, so one may get all that a mapper reads.
	s := newSite()
	s.cluster.Slots = 1
	wantSettings(t, s.last(t, "SELECT id FROM visits").Settings, "mapred.max.split.size=1073741824")
	if mappers := s.last(t, load("visits", "country")).Tuned.Mappers.Expected; 6400*mB/mappers > 2*256*mB {
		t.Errorf("each of %d mappers reads more than two target files", mappers)
	}
}
