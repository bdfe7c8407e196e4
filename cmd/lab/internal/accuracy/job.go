package accuracy

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/conf"
)

// job is one statement to predict and run. jobs.hql explains its fields.
type job struct {
	name, setup, script                   string
	heldOut, unsorted, onHDFS, smallFiles bool
	since                                 int
	engine                                conf.Engine
}

// day stands for the date of a recurring job's run.
const day = "{day}"

func readJobs(file string) (jobs []job) {
	for _, c := range cardsOf(file, "held-out", "unsorted", "hdfs", "small-files", "since", "engine") {
		since, _ := strconv.Atoi(c.Marks["since"])
		jobs = append(jobs, job{
			name: c.Name, setup: c.Setup, script: c.Script, since: since, engine: conf.Engine(c.Marks["engine"]),
			heldOut: c.Is("held-out"), unsorted: c.Is("unsorted"), onHDFS: c.Is("hdfs"), smallFiles: c.Is("small-files"),
		})
	}
	return jobs
}

func (j job) String() string { return j.name + " on " + string(j.engine) }

func (j job) on(engine conf.Engine) job {
	j.engine = engine
	return j
}

// jobNamed returns the zero job if there is none of that name.
func jobNamed(name string) job {
	named := table.Where(slices.Concat(scaledDown.jobs, fullSize.jobs), func(j job) bool { return j.name == name })
	return append(named, job{})[0]
}

func (j job) recurs() bool { return strings.Contains(j.script, day) }

// scriptOn returns the script of one of clickDays.
func (j job) scriptOn(at int) string { return strings.ReplaceAll(j.script, day, dateOf(at)) }

func today() int { return len(clickDays) - 1 }

func dateOf(day int) string { return firstDay.AddDate(0, 0, day).Format(time.DateOnly) }

// site returns the SETs of the job's setup.
func (j job) site() string { return strings.Join(setLine.FindAllString(j.setup, -1), "") }
