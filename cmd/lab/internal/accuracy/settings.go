package accuracy

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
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

// tooDear reports a run that takes a tenth more CPU than the defaults' without halving their files.
func (r *record) tooDear(run *run) bool {
	other := r.Runs[defaults]
	return run.cpuSeconds() > 1.1*other.cpuSeconds() && 2*run.filesLeft() > other.filesLeft()
}

// ranUnder returns the results that have a run under a set of settings, but for those that Hive cannot run at all.
func ranUnder(results []result, set SettingSet) []result {
	return table.Where(results, func(r result) bool { return r.Runs[set] != nil && r.asWritten().finished() })
}

// allFinished reports whether no run was killed or failed, so that totals over such jobs favour no kill.
func (r result) allFinished() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(r.Runs)), func(run *run) bool { return !run.finished() })
}

func settingsTable(groups []group) *table.Table {
	t := table.New("Defaults, recipe and our settings", "Jobs", "Settings", "Runs", "Killed or failed", "Same rows",
		"Files at most 1.25 x ideal", "No file over 2 x target", "Files left / ideal")
	for _, g := range groups {
		for _, set := range ComparedSets {
			ran := ranUnder(ranUnder(g.results, ours), set)
			if len(ran) == 0 {
				continue
			}
			var left, ideal int64
			for _, r := range table.Where(ran, result.allFinished) {
				left, ideal = left+r.Runs[set].filesLeft(), ideal+r.ideal(r.Runs[set])
			}
			shaped := table.Where(ran, func(r result) bool {
				return !r.OnYARN || !strings.Contains(jobNamed(r.Job).tables, "CLUSTERED BY")
			})
			t.Add(g.name, set, len(ran), table.Count(ran, func(r result) bool { return !r.Runs[set].finished() }),
				table.Count(ran, func(r result) bool { return r.sameRows(r.Runs[set]) }),
				table.Share(shaped, func(r result) bool { return r.fewFiles(r.Runs[set]) }),
				table.Share(shaped, func(r result) bool { return r.noHugeFile(r.Runs[set]) }), fmt.Sprint(left, " / ", ideal))
		}
	}
	return t
}

// costTable is for YARN. In local mode tasks run one at a time, in one process, so times say little.
func costTable(groups []group) *table.Table {
	t := table.New("Loads of small files: geometric means over the defaults",
		"Jobs", "Settings", "Loads", "CPU", "Wall time", "Later scan")
	for _, g := range groups {
		for _, set := range []SettingSet{recipe, ours} {
			loads := table.Where(ranUnder(g.results, set), func(r result) bool { return r.allFinished() && jobNamed(r.Job).smallFiles })
			mean := func(measure func(*run) float64) string {
				var logs float64
				for _, r := range loads {
					logs += math.Log(measure(r.Runs[set]) / measure(r.Runs[defaults]))
				}
				return fmt.Sprintf("%.2f", math.Exp(logs/float64(len(loads))))
			}
			if len(loads) > 0 {
				t.Add(g.name, set, len(loads), mean((*run).cpuSeconds), mean(func(r *run) float64 { return r.Seconds }),
					mean(func(r *run) float64 { return float64(r.ScanMillis) }))
			}
		}
	}
	return t
}

// losses lists the goals that our settings miss.
func (r *record) losses() (losses []string) {
	run, untuned := r.Runs[ours], r.Runs[defaults]
	if run == nil || !r.asWritten().finished() {
		return nil
	}
	if !run.finished() {
		return []string{outcome(run)}
	}
	for loss, lost := range map[string]bool{
		"different rows":           !r.sameRows(run),
		"more CPU":                 r.OnYARN && r.tooDear(run),
		"more CPU than the recipe": r.OnYARN && r.Runs[recipe].finished() && run.cpuSeconds() > r.Runs[recipe].cpuSeconds(),
		"too many files":           !r.fewFiles(run),
		"file too large":           !r.noHugeFile(run),
		// Timings on one machine vary, so only a clear gap counts.
		"twice as slow": untuned.finished() && run.Seconds > max(2*untuned.Seconds, untuned.Seconds+2),
	} {
		if lost {
			losses = append(losses, loss)
		}
	}
	slices.Sort(losses)
	return losses
}

func outputTable(title string, results []result) *table.Table {
	t := table.New(title+": files left / ideal, largest file over target, and what the run took",
		"Hive", "Job", "Shortfall", "Defaults", "Recipe", "Ours")
	for _, r := range ranUnder(results, ours) {
		t.Add(r.place(), r.label(), strings.Join(r.losses(), ", "), r.output(defaults), r.output(recipe), r.output(ours))
	}
	return t
}

func (r *record) output(set SettingSet) string {
	run := r.Runs[set]
	if !run.finished() {
		return outcome(run)
	}
	cost := fmt.Sprintf("%.1f s", run.Seconds)
	if r.OnYARN {
		cost = fmt.Sprintf("%.0f s of CPU, scan %.1f s", run.cpuSeconds(), float64(run.ScanMillis)/1000)
	}
	largest := float64(run.largestFile()) / float64(r.Goals.TargetFileBytes)
	return fmt.Sprintf("%d / %d, %.1fx, %s", run.filesLeft(), r.ideal(run), largest, cost)
}
