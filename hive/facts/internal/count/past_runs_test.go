package count

import (
	"slices"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

// past returns a run that wrote one file to each partition.
func pastRun(input int64, partitions ...int64) (run hive.PastRun) {
	run.InputBytes = input
	for _, bytes := range partitions {
		run.Partitions = append(run.Partitions, hive.Contents{Files: 1, Bytes: bytes})
	}
	return run
}

func today(units, input int64, runs ...hive.PastRun) history {
	return history{Units: units, InputBytes: input, Runs: runs}
}

func between(low, expected, high int64) hive.Range {
	return hive.Range{Low: low, Expected: expected, High: high}
}

func TestPartitionsOfPastRuns(t *testing.T) {
	of := func(count int) hive.PastRun { return pastRun(100, slices.Repeat([]int64{1}, count)...) }
	for name, test := range map[string]struct {
		history
		want hive.Range
	}{
		"a tenth either way where all agree": {today(1, 100, of(20), of(20), of(20)), between(18, 20, 22)},
		"their spread either way":            {today(1, 100, of(18), of(24), of(20)), between(12, 20, 30)},
		"twice that for two runs":            {today(1, 100, of(20), of(20)), between(16, 20, 24)},
		"a backfill of three days":           {today(3, 300, of(20), of(20), of(20)), between(54, 60, 66)},
		"one run is no evidence":             {today(1, 100, of(20)), hive.Range{}},
		"nor are runs that disagree":         {today(1, 100, of(20), of(40), of(20)), hive.Range{}},
		"nor runs on far less input":         {today(1, 201, of(20), of(20), of(20)), hive.Range{}},
	} {
		if got, agree := test.Partitions(); got != test.want || agree != (test.want != hive.Range{}) {
			t.Errorf("%s: %v (%t), want %v", name, got, agree, test.want)
		}
	}
}

func TestBytesOfPastRuns(t *testing.T) {
	quarter := []hive.PastRun{pastRun(400, 100), pastRun(800, 150, 50), pastRun(600, 150)}
	steady := []hive.PastRun{pastRun(400, 100), pastRun(800, 100), pastRun(500, 100)}
	for name, test := range map[string]struct {
		history
		aggregates bool
		want       hive.Range
	}{
		"a quarter of today's input":      {today(1, 4000, quarter...), false, between(900, 1000, 1100)},
		"as before, if no input is known": {today(2, 0, steady...), false, between(180, 200, 220)},
		// Scaled by the input they give 1,000, 500 and 800, which spread by 500.
		"groups that stay may yet grow": {today(1, 4000, steady...), true, between(90, 100, 1500)},
		// Twice the input, to a power of 0.8 to 1.2, and a quarter either way.
		"one run of known input":     {today(1, 800, pastRun(400, 1000)), false, between(1393, 2000, 2872)},
		"but not of unknown":         {today(1, 800, pastRun(0, 1000)), false, hive.Range{}},
		"nor runs under other names": {history{Units: 1, Runs: steady, Others: true}, false, hive.Range{}},
		"ratios that disagree":       {today(1, 4000, pastRun(400, 100), pastRun(400, 300)), false, hive.Range{}},
	} {
		got, agree := test.Bytes(test.aggregates)
		if agree != (test.want != hive.Range{}) || agree && got != test.want {
			t.Errorf("%s: %v (%t), want %v", name, got, agree, test.want)
		}
	}
}
