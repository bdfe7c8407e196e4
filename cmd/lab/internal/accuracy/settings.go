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

// allFinished reports whether no run was killed or failed, so that totals over such jobs favour no kill.
func (r result) allFinished() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(r.Runs)), func(run *run) bool { return !run.finished() })
}

// shaped leaves out the targets on YARN whose buckets fix the number of their files.
func (r *record) shaped() bool {
	return !r.OnYARN || !strings.Contains(jobNamed(r.Job).Setup, "CLUSTERED BY")
}

// compared is a job under one set of settings.
type compared struct {
	result
	run *run
}

// under returns the jobs that ran under a set of settings and under ours, but for those that Hive cannot run at all.
func under(results []result, set settingSet) (all []compared) {
	for _, r := range results {
		if r.Runs[set] != nil && r.Runs[ours] != nil && r.asWritten().finished() {
			all = append(all, compared{r, r.Runs[set]})
		}
	}
	return all
}

func settingsTable(groups []group) fmt.Stringer {
	t := table.New[compared]("Defaults, recipe and our settings", "Jobs", "Settings")
	t.Column("Runs", table.Size)
	t.Count("Killed or failed", func(c compared) bool { return !c.run.finished() })
	t.Count("Same rows", func(c compared) bool { return c.sameRows(c.run) })
	shareOfShaped := func(heading string, goal func(*record, *run) bool) {
		t.Column(heading, func(all []compared) any {
			return table.Share(table.Where(all, compared.shaped), func(c compared) bool { return goal(c.record, c.run) })
		})
	}
	shareOfShaped("Files at most 1.25 x ideal", (*record).fewFiles)
	shareOfShaped("No file over 2 x target", (*record).noHugeFile)
	t.Column("Files left / ideal", func(all []compared) any {
		all = table.Where(all, compared.allFinished)
		return fmt.Sprint(sum(all, func(c compared) int64 { return c.run.filesLeft() }), " / ",
			sum(all, func(c compared) int64 { return c.ideal(c.run) }))
	})
	for _, g := range groups {
		for _, set := range comparedSets {
			t.Add(under(g.results, set), g.name, string(set))
		}
	}
	return t
}

// costTable is for YARN. In local mode tasks run one at a time, in one process, so times say little.
func costTable(groups []group) fmt.Stringer {
	t := table.New[compared]("Loads of small files: geometric means over the defaults", "Jobs", "Settings")
	t.Column("Loads", table.Size)
	t.Column("CPU", meanOverDefaults((*run).cpuSeconds))
	t.Count("Less CPU than ours", func(c compared) bool { return c.run.cpuSeconds() < c.Runs[ours].cpuSeconds() })
	t.Column("Wall time", meanOverDefaults(func(r *run) float64 { return r.Seconds }))
	t.Column("Later scan", meanOverDefaults(func(r *run) float64 { return float64(r.ScanMillis) }))
	for _, g := range groups {
		loads := table.Where(g.results, func(r result) bool { return r.allFinished() && jobNamed(r.Job).SmallFiles })
		t.Add(under(loads, recipe), g.name, string(recipe))
		t.Add(under(loads, ours), g.name, string(ours))
	}
	return t
}

func meanOverDefaults(measure func(*run) float64) func([]compared) any {
	return func(loads []compared) any {
		var logs float64
		for _, c := range loads {
			logs += math.Log(measure(c.run) / measure(c.Runs[defaults]))
		}
		return fmt.Sprintf("%.2f", math.Exp(logs/float64(len(loads))))
	}
}

func outputTable(results []result) fmt.Stringer {
	t := table.New[result]("Each job: files left / ideal, largest file over target, and what the run took",
		"Job", "Defaults", "Recipe", "Ours")
	for _, r := range results {
		t.Row(r.String(), r.output(defaults), r.output(recipe), r.output(ours))
	}
	return t
}

func (r *record) output(set settingSet) string {
	run := r.Runs[set]
	if !run.finished() {
		return outcome(run)
	}
	cost := fmt.Sprintf("%.1f s", run.Seconds)
	if r.OnYARN {
		cost = fmt.Sprintf("%.0f s of CPU, scan %.1f s", run.cpuSeconds(), float64(run.ScanMillis)/1000)
	}
	if r.asWritten().finished() && !r.sameRows(run) {
		cost += ", DIFFERENT ROWS"
	}
	largest := float64(run.largestFile()) / float64(r.Goals.TargetFileBytes)
	return fmt.Sprintf("%d / %d, %.1fx, %s", run.filesLeft(), r.ideal(run), largest, cost)
}
