// Package accuracy runs jobs on real Hive servers, and prints hiveset's predictions against what happened.
package accuracy

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// Survey is one run of the comparison.
type Survey struct {
	Engines []conf.Engine
	Jobs    regexp.Regexp
	// Save and Replay are directories of records.
	Save, Replay string
	YARN, S3     bool
}

// Run measures the jobs or loads their records, and prints the tables.
func (s *Survey) Run(ctx context.Context, o bench.Options) (err error) {
	var records []*record
	switch {
	case s.Save != "" && s.Replay != "":
		return errors.New("-replay runs nothing that -save could keep")
	case s.Replay != "":
		records, err = loadRecords(s.Replay)
		records = table.Where(records, func(r *record) bool {
			return r.OnYARN == s.YARN && r.OnS3 == s.S3 && slices.Contains(s.Engines, r.Engine) &&
				s.Jobs.MatchString(r.Job) && slices.Contains(o.Versions, r.Version)
		})
	case slices.Contains(s.Engines, conf.Spark) && !slices.Equal(o.Versions, []hivetest.Version{hivetest.Hive2}):
		return errors.New("spark needs -hive 2")
	default:
		records, err = s.measure(ctx, o)
	}
	if len(records) == 0 {
		return errors.Join(err, errors.New("no job to report"))
	}
	results, judgeErr := judgeAll(ctx, records)
	writeReport(o.Stdout, results, s.YARN)
	return errors.Join(err, judgeErr)
}

func (s *Survey) measure(ctx context.Context, o bench.Options) (records []*record, faults error) {
	stores := []bench.Store{bench.Disk, bench.HDFS}
	if s.YARN {
		stores = []bench.Store{bench.YARN}
	} else if s.S3 {
		stores = []bench.Store{bench.S3}
	}
	for _, version := range o.Versions {
		for _, store := range stores {
			measure := func(ctx context.Context, b *bench.Bench, j job) (*record, error) {
				r, err := lab{Bench: b, store: store, saved: s.Save}.measure(ctx, j, comparedSets)
				if err == nil && s.Save != "" {
					err = r.save(s.Save)
				}
				return r, err
			}
			server, jobs := serverOf(version, store, s.Engines), s.jobsOn(version, store)
			measured, err := bench.Each(ctx, o.Stderr, server, slices.Values(jobs), measure)
			records, faults = append(records, measured...), errors.Join(faults, err)
		}
	}
	return records, faults
}

// jobsOn returns the chosen jobs that a server can run, each with an engine.
func (s *Survey) jobsOn(version hivetest.Version, store bench.Store) (chosen []job) {
	major := hive.Version(version).Major()
	for _, j := range scaleOf(s.YARN).jobs {
		if j.HDFS != (store == bench.HDFS) || j.Since > major || !s.Jobs.MatchString(j.Name) {
			continue
		}
		for _, engine := range s.Engines {
			// Before Hive 4, Tez in local mode cannot use HDFS.
			if cmp.Or(j.Engine, engine) == engine && (engine != conf.Tez || !j.HDFS || major >= 4) {
				chosen = append(chosen, j.on(engine))
			}
		}
	}
	return chosen
}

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
