package count

import (
	"slices"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

// finished is a run that read so many bytes, and left partitions of 100 bytes.
func finished(input, partitions int64) hive.Run {
	return hive.Run{Plan: "p", Writes: []hive.RunWrite{{Units: 1, InputBytes: input, Sizes: []hive.SizeClass{{Partitions: partitions, Files: partitions, Bytes: 100 * partitions}}}}}
}

// killed is a run that read 1,000 bytes.
func killed(reached int64, all bool) hive.Run {
	return hive.Run{Plan: "p", Writes: []hive.RunWrite{{Units: 1, InputBytes: 1000, Reached: reached, All: all}}}
}

func watchedToday(plan string, units, input int64, runs ...hive.Run) history {
	h := watchedHistory(runs, 0, plan)
	h.Units, h.InputBytes = units, input
	return h
}

func TestWatchedRunsAreScaledToTodaysInput(t *testing.T) {
	for name, c := range map[string]struct {
		history
		partitions, bytes hive.Range
	}{
		// One run leaves a quarter each way.
		"the same input": {watchedToday("p", 1, 1000, finished(1000, 100)), hive.Range{Low: 80, Expected: 100, High: 125}, hive.Range{Low: 8000, Expected: 10_000, High: 12_500}},
		"no input known": {watchedToday("", 1, 0, finished(1000, 100)), hive.Range{Low: 80, Expected: 100, High: 125}, hive.Range{Low: 8000, Expected: 10_000, High: 12_500}},
		"another plan":   {watchedToday("q", 1, 1000, finished(1000, 100)), hive.Range{Low: 40, Expected: 100, High: 250}, hive.Range{Low: 4000, Expected: 10_000, High: 25_000}},
		"three days":     {watchedToday("p", 3, 3000, finished(1000, 100)), hive.Range{Low: 240, Expected: 300, High: 375}, hive.Range{Low: 24_000, Expected: 30_000, High: 37_500}},
		// 32 to the powers 0.8 and 1.2 is 16 and 64.
		"32 times the input": {watchedToday("p", 1, 32_000, finished(1000, 100)), hive.Range{Low: 80, Expected: 100, High: 4000}, hive.Range{Low: 128_000, Expected: 320_000, High: 800_000}},
		// Several leave a tenth beyond the least and the greatest, and the latest is expected.
		"runs that differ":     {watchedToday("p", 1, 1000, finished(1000, 110), finished(1000, 200), finished(1000, 150)), hive.Range{Low: 100, Expected: 150, High: 220}, hive.Range{Low: 10_000, Expected: 15_000, High: 22_000}},
		"an empty day between": {watchedToday("p", 1, 1000, finished(1000, 100), hive.Run{Writes: []hive.RunWrite{{}}}), hive.Range{Low: 80, Expected: 100, High: 125}, hive.Range{Low: 8000, Expected: 10_000, High: 12_500}},
	} {
		partitions, _ := c.Partitions()
		if bytes, known := c.Bytes(false); partitions != c.partitions || bytes != c.bytes || !known {
			t.Errorf("%s: partitions %v and bytes %v, want %v and %v", name, partitions, bytes, c.partitions, c.bytes)
		}
	}
}

func TestRunsShowHowAFigureGrows(t *testing.T) {
	// Partitions that have doubled with the input do so again, less a little for the usual growth of none.
	if got, _ := watchedToday("p", 1, 8000, finished(1000, 10), finished(2000, 20), finished(4000, 40)).Partitions(); got.Expected != 79 {
		t.Errorf("growing partitions: %v", got)
	}
	// With one run, four times the rows make twice the groups.
	if got, _ := watchedToday("p", 1, 4000, finished(1000, 10)).Bytes(true); got != (hive.Range{Low: 800, Expected: 2000, High: 5000}) {
		t.Errorf("groups: %v", got)
	}
}

func TestAKillCountsUntilARunFinishes(t *testing.T) {
	for name, c := range map[string]struct {
		history
		want hive.Range
	}{
		"after the job":      {watchedToday("p", 1, 1000, finished(1000, 5), killed(1500, true)), hive.Range{Low: 1200, Expected: 1500, High: 1875}},
		"in one task":        {watchedToday("p", 1, 1000, killed(100, false)), hive.Range{Low: 80, Expected: 100, High: 1000}},
		"in a task, later":   {watchedToday("p", 1, 1000, killed(1000, false)), hive.Range{Low: 800, Expected: 1000, High: 4000}},
		"a quarter is tried": {watchedToday("p", 1, 250, killed(2000, true)), hive.Range{Low: 400, Expected: 500, High: 2500}},
		"and then finished":  {watchedToday("p", 1, 1000, killed(1500, true), finished(1000, 5)), hive.Range{}},
	} {
		if got, _ := c.partitionsAfterKill(1000); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestSizeClassesKeepTheTotalsAndTheLargest(t *testing.T) {
	var partitions []hive.Contents
	for i := range int64(1000) {
		partitions = append(partitions, hive.Contents{Files: 2, Bytes: i + 1})
	}
	classes := hive.SizeClasses(partitions)
	back := hive.PastRun{Partitions: partitionsIn(classes)}
	if len(classes) != 64 || classes[0] != (hive.SizeClass{Partitions: 1, Files: 2, Bytes: 1000}) || len(back.Partitions) != 1000 || back.Bytes() != 500_500 ||
		slices.ContainsFunc(back.Partitions, func(p hive.Contents) bool { return p.Files != 2 }) {
		t.Errorf("%d partitions of %d bytes come back from %v", len(back.Partitions), back.Bytes(), classes)
	}
}
