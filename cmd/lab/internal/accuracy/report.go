package accuracy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/conf"
)

// group is the results that share a row of a table.
type group struct {
	name    string
	results []result
}

func (r *record) place() string {
	place := fmt.Sprintf("%s %s", r.Version, r.Engine)
	if r.Goals.Nodes > 1 {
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

// byPlace groups results that are sorted by their place.
func byPlace(results []result) (groups []group) {
	for _, r := range results {
		if len(groups) == 0 || groups[len(groups)-1].name != r.place() {
			groups = append(groups, group{name: r.place()})
		}
		last := &groups[len(groups)-1]
		last.results = append(last.results, r)
	}
	return groups
}

func byHoldOut(results []result) []group {
	return []group{
		{"fitted", table.Where(results, func(r result) bool { return !r.HeldOut })},
		{"held out", table.Where(results, func(r result) bool { return r.HeldOut })},
		{"all", results},
	}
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

func (s side) trials(results []result) (trials []*trial) {
	for _, r := range results {
		if t := s.trial(r); t != nil {
			trials = append(trials, t)
		}
	}
	return trials
}

// measured returns the trials that have figures.
func (s side) measured(results []result) []*trial {
	return table.Where(s.trials(results), func(t *trial) bool { return t.measured })
}

func tablesOf(results []result, yarn, missesOnly bool) []*table.Table {
	slices.SortFunc(results, func(a, b result) int {
		return cmp.Or(cmp.Compare(b.Version, a.Version), cmp.Compare(a.Goals.Nodes, b.Goals.Nodes),
			cmp.Compare(a.Engine, b.Engine), cmp.Compare(a.Job, b.Job))
	})
	groups := byHoldOut(results)
	if !yarn {
		groups = append(groups, byPlace(results)...)
	}
	tables := []*table.Table{summaryTable(groups, yarn), settingsTable(groups)}
	if yarn {
		tables = append(tables, costTable(groups))
	} else {
		tables = append(tables, checkTable(results), killTable(results))
	}
	short := table.Where(results, func(r result) bool { return len(r.losses()) > 0 })
	tables = append(tables, outputTable("Where our settings fall short", short), missTable(results), failureTable(results))
	if !missesOnly {
		tables = append(tables, jobTable(results), outputTable("Each job", results))
	}
	return tables
}

// tally is a column that counts the trials that pass a test.
type tally struct {
	title string
	test  func(*trial) bool
}

func summaryTable(groups []group, yarn bool) *table.Table {
	tallies := []tally{
		{"All four in range", (*trial).inRange},
		{"High at most 3 x low", func(t *trial) bool { return t.mappersAndFiles(figure.narrow) }},
		{"Classic mappers exact", func(t *trial) bool { return t.mappers.classic == t.mappers.observed }},
		{"Classic created within 10%", func(t *trial) bool { return withinTenth(t.created.classic, t.created.observed) }},
	}
	if yarn {
		tallies = []tally{
			{"Mappers and files in range", func(t *trial) bool { return t.mappersAndFiles(figure.inRange) }}, tallies[1],
			{"All three exact", func(t *trial) bool { return t.mappersAndFiles(figure.exact) }},
			{"CPU within 25%", func(t *trial) bool { return t.cpu.within(cpuPercent) }},
		}
	}
	header := []string{"Script", "Jobs", "Runs"}
	for _, goal := range goalsOn(yarn) {
		header = append(header, goal.name+" "+goal.margin)
	}
	for _, column := range tallies {
		header = append(header, column.title)
	}
	summary := table.New("Predictions, each with the median of high / low", header...)
	for _, s := range sides {
		for _, g := range groups {
			trials := s.measured(g.results)
			if len(trials) == 0 {
				continue
			}
			row := []any{s.name, g.name, len(trials)}
			for _, goal := range goalsOn(yarn) {
				row = append(row, goal.summary(trials))
			}
			for _, column := range tallies {
				row = append(row, table.Share(trials, column.test))
			}
			summary.Add(row...)
		}
	}
	return summary
}

func checkTable(results []result) *table.Table {
	checks := table.New("Kills against check", "Script", "Killed", "Killed, yet passed check", "Ran", "Ran, yet had a limit error")
	for _, s := range sides {
		count := func(test func(*trial) bool) int { return table.Count(s.trials(results), test) }
		checks.Add(s.name, count(func(t *trial) bool { return t.killedBy != "" }), count((*trial).passedButKilled),
			count(func(t *trial) bool { return t.killedBy == "" && t.measured }), count((*trial).falseAlarm))
	}
	return checks
}

// killTable lists the jobs that were killed, and those that Tez let past the file cap.
func killTable(results []result) *table.Table {
	kills := table.New("Jobs over a limit", "Hive", "Job", "Hive's verdict", "Errors from check", "Warnings", "With our settings")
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
		kills.Add(r.place(), r.Job, verdict, listOf(r.written.errors), listOf(r.written.warnings), outcome(r.Runs[ours]))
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

func missTable(results []result) *table.Table {
	misses := table.New("Missed predictions", "Hive", "Job", "Script", "Predicted and observed")
	for _, s := range sides {
		for _, r := range results {
			if t := s.trial(r); t != nil && len(r.misses(t)) > 0 {
				misses.Add(r.place(), r.label(), s.name, strings.Join(r.misses(t), "; "))
			}
		}
	}
	for _, r := range table.Where(results, func(r result) bool { return r.outdated }) {
		misses.Add(r.place(), r.label(), tunedSide.name, "ran under other settings than hiveset would choose")
	}
	return misses
}

func failureTable(results []result) *table.Table {
	failures := table.New("Runs that Hive failed for another reason than a limit", "Hive", "Job", "Settings", "Error")
	for _, r := range results {
		for _, set := range []SettingSet{defaults, lifted, recipe, ours} {
			if run := r.Runs[set]; run != nil && run.Failure != "" {
				failures.Add(r.place(), r.Job, string(set), fmt.Sprintf("%.120s", run.Failure))
			}
		}
	}
	return failures
}

func jobTable(results []result) *table.Table {
	each := table.New("Each job: predicted / observed",
		"Hive", "Job", "Script", "Mappers", "Classic", "Reducers", "Files created", "Classic", "Files left", "Probe")
	cell := func(f figure) string { return fmt.Sprintf("%s / %d", f.prediction(), f.observed) }
	for _, s := range sides {
		for _, r := range results {
			if t := s.trial(r); t != nil && t.measured {
				each.Add(r.place(), r.label(), s.name, cell(t.mappers), t.mappers.classic, cell(t.reducers),
					cell(t.created), t.created.classic, cell(t.left), r.Probe)
			}
		}
	}
	return each
}
