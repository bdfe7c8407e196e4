package accuracy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// job is one statement to predict and run. It reads the database src, and
// writes tables in a database that is new for every run.
type job struct {
	name string
	// tables creates the targets beforehand.
	tables string
	// script ends with the statement.
	script string
	// site is where this job's cluster departs from scaledSite. It is not part
	// of the script, so hiveset is free to change it.
	site []conf.Pair
	// unsorted turns off Hive 4's sorted dynamic partitioning, as it is in Hive 2 and 3.
	unsorted bool
	onHDFS   bool
	// since is the first major version that has the job's features.
	since int
	// engine is fixed for a job on YARN, and smallFiles set where that is a load of small files.
	engine     conf.Engine
	smallFiles bool
}

func (j job) String() string { return j.name + " on " + string(j.engine) }

func (j job) on(engine conf.Engine) job {
	j.engine = engine
	return j
}

// jobNamed returns the zero job if there is none of that name.
func jobNamed(name string) job {
	named := table.Where(slices.Concat(jobs, yarnJobs), func(j job) bool { return j.name == name })
	return append(named, job{})[0]
}

func (j job) heldOut() bool {
	return slices.ContainsFunc(slices.Concat(heldOutJobs, heldOutOnYARN), func(other job) bool { return other.name == j.name })
}

func (j job) recurs() bool { return strings.Contains(j.script, day) }

// scriptOn returns the script of one of clickDays.
func (j job) scriptOn(at int) string {
	return strings.ReplaceAll(j.script, day, dateOf(at)) + ";\n"
}

func today() int { return len(clickDays) - 1 }

func dateOf(day int) string { return firstDay.AddDate(0, 0, day).Format(time.DateOnly) }

// start returns the settings with which the job's sessions begin.
func (j job) start(major int) []conf.Pair {
	pairs := append([]conf.Pair{engineIs(j.engine)}, j.site...)
	if j.unsorted {
		pairs = append(pairs, unsorted(major))
	}
	return pairs
}

func engineIs(engine conf.Engine) conf.Pair {
	return conf.Pair{Key: conf.ExecutionEngine.Name, Value: string(engine)}
}

func unsorted(major int) conf.Pair {
	key, _, off := hive.Server{Version: hive.Version(strconv.Itoa(major))}.SortKey()
	return conf.Pair{Key: key.Name, Value: off}
}

// sets renders settings as SET statements.
func sets(pairs ...conf.Pair) string {
	var text strings.Builder
	for _, pair := range pairs {
		fmt.Fprintf(&text, "SET %s=%s;\n", pair.Key, pair.Value)
	}
	return text.String()
}
