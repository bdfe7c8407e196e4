package sim_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

func factorsOf(assumed *sim.Assumptions) map[string]*sim.Factor {
	factors := map[string]*sim.Factor{}
	for _, fields := range []reflect.Value{reflect.ValueOf(assumed).Elem(), reflect.ValueOf(&assumed.Costs).Elem()} {
		for i := range fields.NumField() {
			if factor, ok := fields.Field(i).Addr().Interface().(*sim.Factor); ok {
				factors[fields.Type().Field(i).Name] = factor
			}
		}
	}
	return factors
}

func TestEveryFactorIsOrderedAndHasAnOrigin(t *testing.T) {
	for name, f := range factorsOf(new(sim.DefaultAssumptions())) {
		if f.Low <= 0 || f.Low > f.Expected || f.Expected > f.High {
			t.Errorf("%s = %v, %v, %v: want 0 < Low <= Expected <= High", name, f.Low, f.Expected, f.High)
		}
		if len(strings.Fields(f.Origin)) < 3 {
			t.Errorf("%s has the origin %q: want a reason", name, f.Origin)
		}
	}
}

func TestAMeasuredFactorReplacesTheDefault(t *testing.T) {
	assumed := sim.DefaultAssumptions()
	assumed.ORCDensity = sim.Factor{Low: 0.125, Expected: 0.25, High: 0.5}
	// An eighth, a quarter and a half of 600 MB.
	if got, want := simulate(&assumed, storedAs(hive.ORC)).Writes[0].Bytes, between(75*mB, 150*mB, 300*mB); got != want {
		t.Errorf("bytes = %+v, want %+v", got, want)
	}
}

// searchFactors are read by the rules, not by the simulator.
var searchFactors = []string{
	"Mappers", "SplitShrink", "SplitShrinkPerStall", "SizeStep", "FilesPerSplitAim",
	"SaltsPerFile", "SaltColumns", "ORCColumnBytes", "ParquetColumnBytes", "WriterHeapShare",
}

func TestEveryFactorOfTheModelChangesAnOutcome(t *testing.T) {
	cutSmall := set(conf.MaxSplit, "2500000")
	scenarios := [][]change{
		{onHDFS}, {groupedByTez}, {groupedByTez, reading(hive.ORC)}, {scatteredBefore}, {gatheringStatistics},
		{groupedByTez, reading(hive.ORC), func(s *scenario) { s.job.Inputs[0].RawRatio, s.cluster.Slots = 8, 1000 }},
		{onTez, onHDFS, cutSmall, reading(hive.ORC)}, {onTez, onHDFS, cutSmall, reading(hive.Parquet)},
	}
	for _, test := range sizeCases {
		scenarios = append(scenarios, test.changes)
	}
	for _, test := range slices.Concat(mapperCases, reducerCases, byteCases, createdCases) {
		scenarios = append(scenarios, test.changes)
	}
	for name := range factorsOf(&sim.Assumptions{}) {
		if slices.Contains(searchFactors, name) {
			continue
		}
		assumed := sim.DefaultAssumptions()
		f := factorsOf(&assumed)[name]
		f.Low, f.Expected, f.High = f.Low/100, f.Expected/100, f.High/100
		if !slices.ContainsFunc(scenarios, func(changes []change) bool {
			return !reflect.DeepEqual(simulate(&assumed, changes...), simulate(nil, changes...))
		}) {
			t.Errorf("a hundredth of %s changes no outcome", name)
		}
	}
}
