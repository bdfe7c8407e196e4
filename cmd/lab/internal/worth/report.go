package worth

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

func writeReport(out io.Writer, outcomes []outcome) {
	totals := table.New[outcome]("Totals: as written / recipe / hiveset, where the recipe's rows are right", "Hive", "Engine")
	totals.Count("Runnable", outcome.runnable)
	totals.Count("Recipe right", outcome.comparable)
	totals.Column("Mappers", byWay("%d", mappers))
	totals.Column("Of them merging", byWay("%d", func(r *run) int { return r.Merging }))
	totals.Column("Files left", byWay("%d", files))
	totals.Column("Seconds", byWay("%.0f", func(r *run) float64 { return r.Seconds }))
	totals.Count("Splits held", outcome.held)
	totals.Count("Rows differ", tuned.differs)
	var servers [][2]string
	for _, o := range outcomes {
		if !slices.Contains(servers, o.server()) {
			servers = append(servers, o.server())
			totals.Add(table.Where(outcomes, func(other outcome) bool { return other.server() == o.server() }), string(o.version), string(o.engine))
		}
	}
	totals.Add(outcomes, "all", "both")
	fmt.Fprint(out, totals)
	fmt.Fprintf(out, "hiveset holds the splits in %d of %d statements.\n\n",
		statements(outcomes, outcome.held), statements(outcomes, outcome.runnable))

	list(out, "Splits held", outcomes, outcome.held, func(o outcome) string {
		return fmt.Sprintf("%s; told: %t; recipe right: %t", o.tuning.Hold, o.tuning.Told, o.comparable())
	})
	list(out, "More than the recipe", outcomes, outcome.trails, outcome.summary)
	list(out, "Other rows under hiveset", outcomes, tuned.differs, outcome.summary)
	list(out, "Other rows under the recipe", outcomes, underRecipe.differs, func(o outcome) string { return strings.Join(o.features, ", ") })
	list(out, "Not runnable as written", outcomes, func(o outcome) bool { return !o.runnable() }, outcome.summary)
}

func (o outcome) server() [2]string { return [2]string{string(o.version), string(o.engine)} }

func byWay[N int | int64 | float64](format string, figure func(*run) N) func([]outcome) any {
	return func(outcomes []outcome) any {
		var cells []string
		compared := table.Where(outcomes, outcome.comparable)
		for w := range ways {
			if slices.ContainsFunc(compared, func(o outcome) bool { return o.runs[w] != nil }) {
				cells = append(cells, fmt.Sprintf(format, sum(compared, w, figure)))
			}
		}
		return strings.Join(cells, " / ")
	}
}

// list prints the outcomes that pass a test, if any does.
func list(out io.Writer, title string, outcomes []outcome, test func(outcome) bool, describe func(outcome) string) {
	listed := table.New[outcome](title, "Statement", "Hive", "Engine", "What")
	outcomes = table.Where(outcomes, test)
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return a.number - b.number })
	for _, o := range outcomes {
		listed.Row(fmt.Sprint(o.number), string(o.version), string(o.engine), describe(o))
	}
	if len(outcomes) > 0 {
		fmt.Fprint(out, listed)
	}
}
