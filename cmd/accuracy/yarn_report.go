package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// On YARN, block placement moves every count a little.
const (
	yarnTaskPercent, yarnFilePercent = 10, 15
	cpuPercent                       = 25
	// dearFactor is the most CPU, over that of the defaults, for a job whose files are not halved.
	dearFactor = 1.1
)

func (t *trial) mappersNear() bool { return t.mappers.within(yarnTaskPercent) }
func (t *trial) filesNear() bool {
	return t.created.within(yarnFilePercent) && t.left.within(yarnFilePercent)
}

// byHoldOut returns the fitted jobs, the held-out ones, and all.
func byHoldOut(results []result) []group {
	those := func(heldOut bool) []result {
		return slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.HeldOut != heldOut })
	}
	return []group{{"fitted", those(false)}, {"held out", those(true)}, {"all", results}}
}

func yarnTables(results []result, missesOnly bool) []*table {
	tables := []*table{yarnSummary(results), yarnCosts(results), yarnJobCosts("Where our settings fall short", results, true), missTable(results), failureTable(results)}
	if !missesOnly {
		all := group{"on YARN", results}
		tables = append(tables, jobTable(all, writtenSide), jobTable(all, tunedSide), yarnJobCosts("Each job", results, false))
	}
	return tables
}

func yarnSummary(results []result) *table {
	t := newTable("Predictions on YARN, each with the median of high / low", "Script", "Jobs", "Runs", "Mappers within 10% or one", "All reducers within 10% or one",
		"Created within 15% or one", "Left within 15% or one", "Mappers and files in range", "Their high at most 3 x low", "CPU within 25%")
	for _, s := range sides {
		for _, g := range byHoldOut(results) {
			if trials := s.measured(g.results); len(trials) > 0 {
				near := func(percent int64) func(figure) bool { return func(f figure) bool { return f.within(percent) } }
				t.add(s.name, g.name, fmt.Sprint(len(trials)),
					shareAndWidth(trials, mappersOf, near(yarnTaskPercent)), shareAndWidth(trials, allReducersOf, near(yarnTaskPercent)),
					shareAndWidth(trials, createdOf, near(yarnFilePercent)), shareAndWidth(trials, leftOf, near(yarnFilePercent)),
					share(trials, func(t *trial) bool { return t.mappersAndFiles(figure.inRange) }),
					share(trials, func(t *trial) bool { return t.mappersAndFiles(figure.narrow) }),
					share(trials, func(t *trial) bool { return t.cpu.within(cpuPercent) }))
			}
		}
	}
	return t
}

// tooDear reports a run that costs more than the defaults' without halving their files.
func (r *record) tooDear(run *run) bool {
	other := r.Runs[defaults]
	return run.cpuSeconds() > dearFactor*other.cpuSeconds() && 2*run.filesLeft() > other.filesLeft()
}

func (r *record) bucketed() bool { return strings.Contains(r.job().tables, "CLUSTERED BY") }

// ranUnder returns the results that finished under the defaults and under a set of settings.
func ranUnder(results []result, set settingSet) []result {
	return slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !r.Runs[set].finished() || !r.Runs[defaults].finished() })
}

func yarnCosts(results []result) *table {
	t := newTable("Settings on YARN. Ratios are geometric means over the defaults, for the loads of small files", "Jobs", "Settings", "Runs", "Same rows",
		"Files at most 1.25 x ideal", "No file over 2 x target", "Over 1.1 x CPU, files not halved", "Loads", "CPU", "Wall time", "Later scan")
	for _, g := range byHoldOut(results) {
		for _, set := range comparedSets {
			ran := ranUnder(g.results, set)
			if len(ran) == 0 {
				continue
			}
			unbucketed := slices.DeleteFunc(slices.Clone(ran), func(r result) bool { return r.bucketed() })
			loads := slices.DeleteFunc(slices.Clone(ran), func(r result) bool { return !r.job().smallFiles })
			t.add(g.name, string(set), fmt.Sprint(len(ran)), fmt.Sprint(count(ran, func(r result) bool { return r.sameRows(r.Runs[set]) })),
				share(unbucketed, func(r result) bool { return r.fewFiles(r.Runs[set]) }),
				share(unbucketed, func(r result) bool { return r.noHugeFile(r.Runs[set]) }),
				fmt.Sprint(count(ran, func(r result) bool { return r.tooDear(r.Runs[set]) })), fmt.Sprint(len(loads)),
				fmt.Sprintf("%.2f", meanRatio(loads, set, (*run).cpuSeconds)),
				fmt.Sprintf("%.2f", meanRatio(loads, set, func(r *run) float64 { return r.Seconds })),
				fmt.Sprintf("%.2f", meanRatio(loads, set, func(r *run) float64 { return float64(r.ScanMillis) })))
		}
	}
	return t
}

// meanRatio returns the geometric mean of a measure under some settings over that under the defaults.
func meanRatio(results []result, set settingSet, measure func(*run) float64) float64 {
	var logs float64
	for _, r := range results {
		logs += math.Log(measure(r.Runs[set]) / measure(r.Runs[defaults]))
	}
	return math.Exp(logs / float64(max(len(results), 1)))
}

func yarnJobCosts(title string, results []result, lossesOnly bool) *table {
	t := newTable(title+": files left / ideal, largest file over target, CPU seconds, seconds of a later scan", "Job", "Shortfall", "Defaults", "Recipe", "Ours")
	for _, r := range results {
		if r.Runs[ours] == nil || !r.Runs[defaults].finished() || lossesOnly && len(r.losses()) == 0 {
			continue
		}
		t.add(append([]string{r.label(), strings.Join(r.losses(), ", ")}, r.settingsCells()...)...)
	}
	return t
}
