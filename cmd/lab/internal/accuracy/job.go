package accuracy

import (
	"slices"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/conf"
)

// job is one statement to predict and run. jobs.hql explains its fields.
type job struct {
	draw.Card      `yaml:",inline"`
	Engine         conf.Engine
	Since          int
	Unsorted, HDFS bool
	HeldOut        bool `yaml:"held-out"`
	SmallFiles     bool `yaml:"small-files"`
}

// day stands for the date of a recurring job's run.
const day = "{day}"

func (j job) String() string { return j.Name + " on " + string(j.Engine) }

func (j job) on(engine conf.Engine) job {
	j.Engine = engine
	return j
}

// jobNamed returns the zero job if there is none of that name.
func jobNamed(name string) job {
	named := table.Where(slices.Concat(scaledDown.jobs, fullSize.jobs), func(j job) bool { return j.Name == name })
	return append(named, job{})[0]
}

func (j job) recurs() bool { return strings.Contains(j.Script, day) }

// scriptOn returns the script of one of clickDays.
func (j job) scriptOn(at int) string { return strings.ReplaceAll(j.Script, day, dateOf(at)) }

func today() int { return len(clickDays) - 1 }

func dateOf(day int) string { return firstDay.AddDate(0, 0, day).Format(time.DateOnly) }

// site returns the SETs of the job's setup.
func (j job) site() string { return strings.Join(setLine.FindAllString(j.Setup, -1), "") }
