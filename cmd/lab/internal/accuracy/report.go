package accuracy

import (
	"fmt"
	"io"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

// group is the results that share a row of a table.
type group struct {
	name    string
	results []result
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

func writeReport(w io.Writer, results []result, yarn bool) {
	groups := []group{
		{"fitted", table.Where(results, func(r result) bool { return !r.HeldOut })},
		{"held out", table.Where(results, func(r result) bool { return r.HeldOut })},
		{"all", results},
	}
	fmt.Fprintf(w, "%s%s", summaryTable(groups, yarn), settingsTable(groups))
	if yarn {
		fmt.Fprint(w, costTable(groups))
	}
	fmt.Fprintf(w, "%s%s%s", checkTable(results), missTable(results), outputTable(results))
}

func summaryTable(groups []group, yarn bool) fmt.Stringer {
	summary := table.New[*trial]("Predictions, each with the median of high / low", "Script", "Jobs")
	summary.Column("Runs", table.Size)
	for _, goal := range scaleOf(yarn).predictions {
		summary.Column(goal.name+" "+goal.margin, goal.summary)
	}
	summary.Share("All four in range", (*trial).inRange)
	summary.Share("Mappers and files in range", func(t *trial) bool { return t.mappersAndFiles(figure.inRange) })
	summary.Share("High at most 3 x low", func(t *trial) bool { return t.mappersAndFiles(figure.narrow) })
	summary.Share("All three exact", func(t *trial) bool { return t.mappersAndFiles(figure.exact) })
	summary.Share("Classic mappers exact", func(t *trial) bool { return t.classicMappers == t.mappers.observed })
	if yarn {
		summary.Share("CPU within 25%", func(t *trial) bool { return t.cpu.within(cpuPercent) })
	}
	for _, s := range sides {
		for _, g := range groups {
			summary.Add(s.measured(g.results), s.name, g.name)
		}
	}
	return summary
}

func checkTable(results []result) fmt.Stringer {
	checks := table.New[*trial]("Kills against check", "Script")
	checks.Count("Killed", func(t *trial) bool { return t.killedBy != "" })
	checks.Count("Killed, yet passed check", (*trial).passedButKilled)
	checks.Count("Ran", func(t *trial) bool { return t.killedBy == "" && t.measured })
	checks.Count("Ran, yet had a limit error", (*trial).falseAlarm)
	for _, s := range sides {
		checks.Add(s.trials(results), s.name)
	}
	return checks
}

func missTable(results []result) fmt.Stringer {
	misses := table.New[result]("Missed predictions", "Job", "Script", "Predicted and observed")
	for _, r := range results {
		for _, s := range sides {
			if t := s.trial(r); t != nil && len(r.misses(t)) > 0 {
				misses.Row(r.String(), s.name, strings.Join(r.misses(t), "; "))
			}
		}
		if r.outdated {
			misses.Row(r.String(), tunedSide.name, "ran under other settings than hiveset would choose")
		}
	}
	return misses
}
