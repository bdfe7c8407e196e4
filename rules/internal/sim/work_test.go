package sim_test

import (
	"math"
	"testing"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

func TestEachJVMAndMasterIsPaidFor(t *testing.T) {
	assumed := sim.DefaultAssumptions()
	assumed.Costs.JVM.Expected, assumed.Costs.MapReduceMaster.Expected = 1, 100
	threeSlots := func(s *scenario) { s.cluster.Slots = 3 }
	for name, test := range map[string]struct {
		changes []change
		want    float64
	}{
		"15 mappers":                      {[]change{threeSlots}, 115},
		"a merge of 3 tasks is a job too": {[]change{set(conf.MergeAverageSize, "100000000")}, 218},
		"Tez keeps its containers":        {[]change{threeSlots, onTez}, 3},
	} {
		if work := simulate(&assumed, test.changes...).Work; math.Abs(work.CPUSeconds-work.TaskSeconds-test.want) > 1e-6 {
			t.Errorf("%s: %+v, want %v seconds beside the tasks'", name, work, test.want)
		}
	}
}

func TestOnlyCombinedSplitsBeforeHive4LookUpEachFileForEach(t *testing.T) {
	assumed := sim.DefaultAssumptions()
	assumed.Costs.SpeltPartition.Expected = 1
	for name, test := range map[string]struct {
		change change
		want   float64
	}{
		// Each of 60 files goes through the 4 of its split, and spells out its own partition and all 6.
		"four files a split": {onHive2, 1680},
		// The walk ends with a partition, after half of its 10 files on average.
		"one split":    {set(conf.MaxSplit, "600000000"), 2100},
		"Hive 4":       {func(s *scenario) { s.major = 4 }, 0},
		"not combined": {groupedByTez, 0},
	} {
		if got := simulate(&assumed, test.change).Work.LookupSeconds; got != test.want {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}
