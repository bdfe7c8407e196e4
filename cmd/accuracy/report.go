package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
)

// group is the results of one version, engine and file system.
type group struct {
	name    string
	results []result
}

func (r *record) place() string {
	place := fmt.Sprintf("%s %s", r.Version, r.Engine)
	if r.Goals.Cluster().Nodes > 1 {
		place += " HDFS"
	}
	if r.OnS3 {
		place += " S3"
	}
	return place
}

func (r *record) label() string {
	if r.HeldOut {
		return r.Job + " (held out)"
	}
	return r.Job
}

func groupsOf(results []result) []group {
	var groups []group
	for _, r := range results {
		if len(groups) == 0 || groups[len(groups)-1].name != r.place() {
			groups = append(groups, group{name: r.place()})
		}
		last := &groups[len(groups)-1]
		last.results = append(last.results, r)
	}
	return groups
}

// side chooses one of a result's trials.
type side struct {
	name  string
	trial func(result) *trial
}

var (
	writtenSide = side{"as written", func(r result) *trial { return r.written }}
	tunedSide   = side{"tuned", func(r result) *trial { return r.tuned }}
	sides       = []side{writtenSide, tunedSide}
)

func writeReport(w io.Writer, results []result, missesOnly bool) error {
	slices.SortFunc(results, func(a, b result) int {
		return cmp.Or(cmp.Compare(b.Version, a.Version), cmp.Compare(a.Goals.Cluster().Nodes, b.Goals.Cluster().Nodes), cmp.Compare(a.Engine, b.Engine), cmp.Compare(a.Job, b.Job))
	})
	tables := localTables
	if len(results) > 0 && results[0].OnYARN {
		tables = yarnTables
	}
	for _, t := range tables(results, missesOnly) {
		if err := t.write(w); err != nil {
			return err
		}
	}
	return nil
}

func localTables(results []result, missesOnly bool) []*table {
	groups, halves := groupsOf(results), byHoldOut(results)[:2]
	tables := []*table{
		summaryTable("Predictions, as written", groups, writtenSide),
		summaryTable("Predictions, tuned", groups, tunedSide),
		summaryTable("Fitted and held-out jobs, as written", halves, writtenSide),
		summaryTable("Fitted and held-out jobs, tuned", halves, tunedSide),
		checkTable(results), killTable(results), settingsTable(groups), lossTable(results), missTable(results), failureTable(results),
	}
	if !missesOnly {
		for _, g := range groups {
			each := []*table{jobTable(g, writtenSide), jobTable(g, tunedSide), jobSettingsTable(g)}
			tables = append(tables, slices.DeleteFunc(each, func(t *table) bool { return len(t.rows) == 0 })...)
		}
	}
	return tables
}

// measured returns the trials that have figures.
func (s side) measured(results []result) []*trial {
	var trials []*trial
	for _, r := range results {
		if t := s.trial(r); t != nil && t.measured {
			trials = append(trials, t)
		}
	}
	return trials
}

func summaryTable(title string, groups []group, s side) *table {
	summary := newTable(title+", each with the median of high / low", "Hive", "Runs", "Mappers exact", "Reducers exact", "Created within 10%",
		"Left within 10% or one", "All four in range", "High at most 3 x low", "Classic mappers exact", "Classic created within 10%")
	var all []*trial
	add := func(name string, trials []*trial) {
		summary.add(name, fmt.Sprint(len(trials)),
			shareAndWidth(trials, mappersOf, figure.exact), shareAndWidth(trials, reducersOf, figure.exact),
			shareAndWidth(trials, createdOf, figure.near), shareAndWidth(trials, leftOf, func(f figure) bool { return f.within(10) }),
			share(trials, (*trial).inRange), share(trials, func(t *trial) bool { return t.mappersAndFiles(figure.narrow) }),
			share(trials, func(t *trial) bool { return t.mappers.classic == t.mappers.observed }),
			share(trials, func(t *trial) bool { return withinTenth(t.created.classic, t.created.observed) }))
	}
	for _, g := range groups {
		if trials := s.measured(g.results); len(trials) > 0 {
			add(g.name, trials)
			all = append(all, trials...)
		}
	}
	if len(summary.rows) > 1 {
		add("all", all)
	}
	return summary
}

func (t *trial) inRange() bool {
	return t.mappers.inRange() && t.reducers.inRange() && t.created.inRange() && t.left.inRange()
}

func checkTable(results []result) *table {
	checks := newTable("Kills against check", "Script", "Killed", "Killed, yet passed check", "Ran", "Ran, yet had a limit error")
	for _, s := range sides {
		var trials []*trial
		for _, r := range results {
			if t := s.trial(r); t != nil {
				trials = append(trials, t)
			}
		}
		if len(trials) > 0 {
			checks.add(s.name,
				fmt.Sprint(count(trials, func(t *trial) bool { return t.killedBy != "" })), fmt.Sprint(count(trials, (*trial).passedButKilled)),
				fmt.Sprint(count(trials, func(t *trial) bool { return t.killedBy == "" && t.measured })), fmt.Sprint(count(trials, (*trial).falseAlarm)))
		}
	}
	return checks
}

// killTable lists the jobs that were killed, and those that Tez let past the file cap.
func killTable(results []result) *table {
	kills := newTable("Jobs over a limit", "Hive", "Job", "Hive's verdict", "Errors from check", "Warnings", "With our settings")
	for _, r := range results {
		if r.written == nil {
			continue
		}
		verdict := "killed: " + string(r.written.killedBy)
		if r.written.killedBy == "" {
			if r.Engine != conf.Tez || r.written.created.observed <= scaledFileCap {
				continue
			}
			verdict = fmt.Sprintf("ran, with %d files", r.written.created.observed)
		}
		kills.add(r.place(), r.Job, verdict, listOf(r.written.errors), listOf(r.written.warnings), outcome(r.Runs[ours]))
	}
	return kills
}

func listOf(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }

func outcome(r *run) string {
	switch {
	case r == nil:
		return "-"
	case r.KilledBy != "":
		return "killed"
	case r.Failure != "":
		return "failed"
	}
	return "ran"
}

func missTable(results []result) *table {
	misses := newTable("Missed predictions", "Hive", "Job", "Script", "Predicted and observed")
	for _, s := range sides {
		for _, r := range results {
			if t := s.trial(r); t != nil && len(r.misses(t)) > 0 {
				misses.add(r.place(), r.label(), s.name, strings.Join(r.misses(t), "; "))
			}
		}
	}
	return misses
}

func failureTable(results []result) *table {
	failures := newTable("Runs that Hive failed for another reason than a limit", "Hive", "Job", "Settings", "Error")
	for _, r := range results {
		for _, set := range []settingSet{defaults, lifted, recipe, ours} {
			if run := r.Runs[set]; run != nil && run.Failure != "" {
				failures.add(r.place(), r.Job, string(set), fmt.Sprintf("%.120s", run.Failure))
			}
		}
	}
	return failures
}

func jobTable(g group, s side) *table {
	each := newTable(fmt.Sprintf("Hive %s, %s: predicted / observed", g.name, s.name),
		"Job", "Mappers", "Classic", "Reducers", "Files created", "Classic", "Files left")
	cell := func(f figure) string { return fmt.Sprintf("%s / %d", formatRange(f.predicted), f.observed) }
	for _, r := range g.results {
		t, name := s.trial(r), r.label()
		if t == nil || !t.measured {
			continue
		}
		if r.Probe {
			name += " (probe)"
		}
		each.add(name, cell(t.mappers), fmt.Sprint(t.mappers.classic), cell(t.reducers), cell(t.created), fmt.Sprint(t.created.classic), cell(t.left))
	}
	return each
}
