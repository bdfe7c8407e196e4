package loads

import (
	"errors"
	"fmt"
	"math"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

// comparison is what is saved of one load. A way that has not run has an empty series.
type comparison struct {
	load
	defaults, recipe, tuned, swept series
}

func compare(saved results, loads []load) (all []comparison, err error) {
	keep := func(s series, fault error) series {
		err = errors.Join(err, fault)
		return s
	}
	for _, l := range loads {
		c := comparison{load: l, defaults: keep(saved.read(l, way{})), recipe: keep(saved.read(l, l.recipe())), tuned: keep(saved.chosen(l))}
		if l.Swept {
			c.swept = keep(sweep(l.steps(), func(w way) (series, error) { return saved.read(l, w) }))
		}
		all = append(all, c)
	}
	return all, err
}

// faults names each run of hiveset's that failed, and each run whose rows are not those of the defaults.
func faults(all []comparison) (err error) {
	for _, c := range all {
		for _, s := range []series{c.defaults, c.recipe, c.tuned} {
			for _, r := range s.Runs {
				switch {
				case r.Failure != "":
					err = errors.Join(err, fmt.Errorf("%s %v %s", c.Name, s.Way.Settings, r))
				case len(c.defaults.Runs) > 0 && r.Rows != c.defaults.Runs[0].Rows:
					err = errors.Join(err, fmt.Errorf("%s %v gave other rows", c.Name, s.Way.Settings))
				}
			}
		}
	}
	return err
}

func figure(format string, value float64) string {
	if math.IsNaN(value) {
		return "-"
	}
	return fmt.Sprintf(format, value)
}

func costTable(all []comparison) fmt.Stringer {
	t := table.New[comparison]("CPU seconds of a load and one read: the median, over the defaults', and the runs",
		"Load", "Hive", "Defaults", "Recipe", "hiveset", "Best of the sweep", "Files left")
	for _, c := range all {
		cell := func(s series) string {
			if len(s.Runs) == 0 {
				return "-"
			}
			return fmt.Sprintf("%.0f, %s (%d)", s.cost(), figure("%.2f", s.cost()/c.defaults.cost()), len(s.Runs))
		}
		files := func(s series) string {
			return figure("%.0f", s.median(func(r run) float64 { return float64(r.Files) }))
		}
		t.Row(c.Name, fmt.Sprint(c.Hive, ", ", c.Engine.Title()), cell(c.defaults), cell(c.recipe), cell(c.tuned), cell(c.swept),
			files(c.defaults)+", "+files(c.recipe)+", "+files(c.tuned))
	}
	whole := table.Where(all, func(c comparison) bool { return !math.IsNaN(c.defaults.cost() + c.recipe.cost() + c.tuned.cost()) })
	mean := func(of func(comparison) series) string {
		var logs float64
		for _, c := range whole {
			logs += math.Log(of(c).cost() / c.defaults.cost())
		}
		return figure("%.2f", math.Exp(logs/float64(len(whole))))
	}
	t.Row(fmt.Sprint("Geometric mean of ", len(whole)), "", "",
		mean(func(c comparison) series { return c.recipe }), mean(func(c comparison) series { return c.tuned }), "", "")
	return t
}

func partsTable(all []comparison) fmt.Stringer {
	t := table.New[run]("Where the CPU seconds go, as medians", "Load", "Settings")
	column := func(heading string, part func(run) float64) {
		t.Column(heading, func(runs []run) any { return figure("%.0f", series{Runs: runs}.median(part)) })
	}
	column("Tasks", func(r run) float64 { return r.Load.taskSeconds() })
	column("Starts and masters", func(r run) float64 { return r.Load.CPU.Containers - r.Load.taskSeconds() })
	column("HiveServer2", func(r run) float64 { return r.Load.CPU.Server })
	column("HDFS and YARN", func(r run) float64 { return r.Load.CPU.HDFS + r.Load.CPU.YARN })
	column("The read", func(r run) float64 { return r.Read.CPU.Total() })
	for _, c := range all {
		t.Add(c.defaults.Runs, c.Name, "defaults")
		t.Add(c.tuned.Runs, c.Name, "hiveset")
	}
	return t
}

// taskSeconds is what tasks have counted themselves, which leaves out the start of their JVMs.
func (u usage) taskSeconds() (seconds float64) {
	for _, j := range u.Jobs {
		seconds += float64(j.CPUMillis) / 1000
	}
	return seconds
}
