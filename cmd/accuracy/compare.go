package main

import (
	"fmt"
	"slices"
	"strings"
)

// The goals for output: at most 1.25 times the ideal number of files, and none over twice the target.
func (r *record) fewFiles(run *run) bool {
	return run.finished() && 4*run.filesLeft() <= 5*r.ideal(run)
}
func (r *record) noHugeFile(run *run) bool {
	return run.finished() && run.largestFile() <= 2*r.Goals.TargetFileBytes
}

func (r *record) ideal(run *run) int64 { return run.idealFiles(r.Goals.TargetFileBytes) }

// sameRows reports whether a run wrote the rows that the script writes untuned.
func (r *record) sameRows(run *run) bool {
	return run.finished() && r.asWritten().finished() && run.Checksum == r.asWritten().Checksum
}

// setsRun returns the sets of settings to compare: all, or all but a recipe that never ran.
func setsRun(results []result) []settingSet {
	if slices.ContainsFunc(results, func(r result) bool { return r.Runs[recipe] != nil }) {
		return comparedSets
	}
	return []settingSet{defaults, ours}
}

// compared returns the results that ran under every such set, but for those that Hive cannot run at all.
func compared(results []result) []result {
	sets := setsRun(results)
	return slices.DeleteFunc(slices.Clone(results), func(r result) bool {
		return slices.ContainsFunc(sets, func(set settingSet) bool { return r.Runs[set] == nil }) || !r.asWritten().finished()
	})
}

func settingsTable(groups []group) *table {
	t := newTable("Defaults, recipe and our settings", "Hive", "Settings", "Jobs", "Killed or failed", "Same rows",
		"Files at most 1.25 x ideal", "No file over 2 x target", "Files left / ideal", "Seconds")
	for _, g := range groups {
		results := compared(g.results)
		if len(results) == 0 {
			continue
		}
		sets := setsRun(results)
		for _, set := range sets {
			// Totals cover the jobs that finished under every set, so that a kill saves no time.
			var left, ideal int64
			var seconds float64
			for _, r := range results {
				if run := r.Runs[set]; !slices.ContainsFunc(sets, func(s settingSet) bool { return !r.Runs[s].finished() }) {
					left, ideal, seconds = left+run.filesLeft(), ideal+r.ideal(run), seconds+run.Seconds
				}
			}
			t.add(g.name, string(set), fmt.Sprint(len(results)),
				fmt.Sprint(count(results, func(r result) bool { return !r.Runs[set].finished() })),
				fmt.Sprint(count(results, func(r result) bool { return r.sameRows(r.Runs[set]) })),
				share(results, func(r result) bool { return r.fewFiles(r.Runs[set]) }),
				share(results, func(r result) bool { return r.noHugeFile(r.Runs[set]) }),
				fmt.Sprintf("%d / %d", left, ideal), fmt.Sprintf("%.0f", seconds))
		}
	}
	return t
}

// losses lists the goals that our settings miss.
func (r *record) losses() []string {
	run := r.Runs[ours]
	if !run.finished() {
		return []string{outcome(run)}
	}
	var losses []string
	if !r.sameRows(run) {
		losses = append(losses, "different rows")
	}
	if r.OnYARN && r.tooDear(run) {
		losses = append(losses, "more CPU")
	}
	if other := r.Runs[recipe]; r.OnYARN && other.finished() && run.cpuSeconds() > other.cpuSeconds() {
		losses = append(losses, "more CPU than the recipe")
	}
	if !r.fewFiles(run) {
		losses = append(losses, "too many files")
	}
	if !r.noHugeFile(run) {
		losses = append(losses, "file too large")
	}
	// Timings on one machine vary, so only a clear gap counts.
	if other := r.Runs[defaults]; other.finished() && run.Seconds > 2*other.Seconds && run.Seconds > other.Seconds+2 {
		losses = append(losses, "twice as slow")
	}
	return losses
}

const settingsLegend = "files left / ideal, largest file over target, seconds"

func lossTable(results []result) *table {
	t := newTable("Where our settings fall short: "+settingsLegend, "Hive", "Job", "Shortfall", "Defaults", "Recipe", "Ours")
	for _, r := range compared(results) {
		if losses := r.losses(); len(losses) > 0 {
			t.add(append([]string{r.place(), r.Job, strings.Join(losses, ", ")}, r.settingsCells()...)...)
		}
	}
	return t
}

func jobSettingsTable(g group) *table {
	t := newTable(fmt.Sprintf("Hive %s: %s", g.name, settingsLegend), "Job", "Defaults", "Recipe", "Ours")
	for _, r := range compared(g.results) {
		t.add(append([]string{r.Job}, r.settingsCells()...)...)
	}
	return t
}

func (r *record) settingsCells() []string {
	var cells []string
	for _, set := range comparedSets {
		run := r.Runs[set]
		cell := outcome(run)
		if run.finished() {
			cost := fmt.Sprintf("%.1f s", run.Seconds)
			if r.OnYARN {
				cost = fmt.Sprintf("%.0f, %.1f", run.cpuSeconds(), float64(run.ScanMillis)/1000)
			}
			cell = fmt.Sprintf("%d / %d, %.1fx, %s", run.filesLeft(), r.ideal(run), float64(run.largestFile())/float64(r.Goals.TargetFileBytes), cost)
		}
		cells = append(cells, cell)
	}
	return cells
}
