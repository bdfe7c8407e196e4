// Package accuracy runs jobs on real Hive servers, and prints hiveset's predictions against what happened.
package accuracy

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// Survey is one run of the comparison.
type Survey struct {
	Engines []conf.Engine
	Sets    []SettingSet
	Jobs    regexp.Regexp
	// Save and Replay are directories of records.
	Save, Replay string
	YARN, S3     bool
	// Server is the directory of a server that runs on YARN, or "" to start one.
	Server string
	// Probe gives hiveset --probe even where statistics give a count of partitions.
	Probe      bool
	MissesOnly bool
}

// Run measures the jobs or loads their records, and prints the tables.
func (s *Survey) Run(ctx context.Context, o bench.Options) (err error) {
	var records []*record
	switch {
	case s.Save != "" && s.Replay != "":
		return errors.New("-replay runs nothing that -save could keep")
	case s.Server != "" && !s.YARN:
		return errors.New("-server goes with -yarn")
	case s.Replay != "":
		records, err = loadRecords(s.Replay)
		records = table.Where(records, func(r *record) bool {
			return r.OnYARN == s.YARN && r.OnS3 == s.S3 && slices.Contains(s.Engines, r.Engine) &&
				s.Jobs.MatchString(r.Job) && (len(o.Versions) == 0 || slices.Contains(o.Versions, r.Version))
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
	return errors.Join(err, judgeErr, table.Write(o.Stdout, tablesOf(results, s.YARN, s.MissesOnly)...))
}

func (s *Survey) measure(ctx context.Context, o bench.Options) (records []*record, faults error) {
	all, stores := jobs, []bench.Store{bench.Disk, bench.HDFS}
	if s.YARN {
		all, stores = yarnJobs, []bench.Store{bench.YARN}
	} else if s.S3 {
		stores = []bench.Store{bench.S3}
	}
	if len(o.Versions) == 0 {
		o.Versions = []hivetest.Version{hivetest.Hive4}
	}
	for _, version := range o.Versions {
		for _, store := range stores {
			chosen := table.Where(all, func(j job) bool {
				return j.onHDFS == (store == bench.HDFS) && j.since <= hive.Version(version).Major() && s.Jobs.MatchString(j.name)
			})
			if len(chosen) > 0 && ctx.Err() == nil {
				measured, err := s.measureOn(ctx, o.Stderr, version, store, chosen)
				records, faults = append(records, measured...), errors.Join(faults, err)
			}
		}
	}
	return records, faults
}

func (s *Survey) measureOn(
	ctx context.Context, progress io.Writer, version hivetest.Version, store bench.Store, chosen []job,
) ([]*record, error) {
	l, err := s.startLab(version, store)
	if err != nil {
		return nil, err
	}
	defer l.Stop()
	var cases []job
	for _, j := range chosen {
		for _, engine := range s.Engines {
			if cmp.Or(j.engine, engine) == engine && (engine != conf.Tez || l.HasTez()) {
				cases = append(cases, j.on(engine))
			}
		}
	}
	return bench.Each(ctx, progress, slices.Values(cases), func(ctx context.Context, j job) (*record, error) {
		r, err := l.measure(ctx, j, s.Sets)
		if err != nil {
			return nil, err
		}
		return r, s.keep(r)
	})
}

// keep saves a record, with the runs of an earlier one that were not repeated.
func (s *Survey) keep(r *record) error {
	if s.Save == "" {
		return nil
	}
	if earlier, err := loadRecord(r.path(s.Save)); err == nil && earlier.Script == r.Script {
		maps.Copy(earlier.Runs, r.Runs)
		r.Runs = earlier.Runs
	}
	return r.save(s.Save)
}
