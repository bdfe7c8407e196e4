// Command accuracy runs jobs on real Hive servers and prints hiveset's predictions
// against what happened. docs/accuracy.md describes it and holds its figures.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

// selection is what the flags ask for.
type selection struct {
	versions     []hivetest.Version
	engines      []conf.Engine
	sets         []settingSet
	jobs         *regexp.Regexp
	save, replay string
	missesOnly   bool
	probe        bool
	yarn, s3     bool
	server       string
}

func command(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	s, err := parseFlags(args, stderr)
	if err != nil {
		return err
	}
	var records []*record
	if s.replay != "" {
		records, err = s.load()
	} else {
		records, err = s.measure(ctx, stderr)
	}
	if len(records) == 0 {
		return errors.Join(err, errors.New("no job to report"))
	}
	results, judgeErr := judgeAll(ctx, records)
	return errors.Join(err, judgeErr, writeReport(stdout, results, s.missesOnly))
}

func parseFlags(args []string, stderr io.Writer) (selection, error) {
	var s selection
	flags := flag.NewFlagSet("accuracy", flag.ContinueOnError)
	flags.SetOutput(stderr)
	versions := flags.String("hive", "", "Hive `versions`, of 1,2,3,4 (default 4, or all with -replay)")
	engines := flags.String("engines", "mr,tez", "the `engines` to run on; spark needs -hive 2")
	sets := flags.String("settings", "defaults,recipe,ours", "the `sets` of settings to run under; empty to renew only the snapshots in -save")
	jobs := flags.String("jobs", "", "only jobs whose name matches this `regexp`")
	flags.StringVar(&s.save, "save", "", "write a record of each job to `dir`, keeping its runs under other settings")
	flags.StringVar(&s.replay, "replay", "", "predict from the records in `dir`, with no server")
	flags.BoolVar(&s.yarn, "yarn", false, "run the full-size jobs on YARN, in place of the scaled-down ones in local mode")
	flags.BoolVar(&s.s3, "s3", false, "keep the warehouse in an S3 server on loopback; for Hive 4")
	flags.StringVar(&s.server, "server", "", "with -yarn, use the server that hivetest/serve runs in `dir`, and keep its tables")
	flags.BoolVar(&s.probe, "probe", false, "give hiveset --probe for every job, not only where it has no count of partitions")
	flags.BoolVar(&s.missesOnly, "misses", false, "leave out the tables that list every job")
	if err := flags.Parse(args); err != nil {
		return s, err
	}
	if flags.NArg() > 0 {
		return s, fmt.Errorf("unexpected argument %q: choose jobs with -jobs", flags.Arg(0))
	}
	if s.save != "" && s.replay != "" {
		return s, errors.New("-replay runs nothing that -save could keep")
	}
	if s.server != "" && !s.yarn {
		return s, errors.New("-server goes with -yarn")
	}
	if *versions == "" {
		*versions = "4"
		if s.replay != "" {
			*versions = "1,2,3,4"
		}
	}
	var errs [4]error
	s.versions, errs[0] = parseList(*versions, hivetest.ParseVersion)
	s.engines, errs[1] = parseList(*engines, conf.ParseEngine)
	s.sets, errs[2] = parseList(*sets, parseSet)
	s.jobs, errs[3] = regexp.Compile(*jobs)
	if s.replay == "" && slices.Contains(s.engines, conf.Spark) && !slices.Equal(s.versions, []hivetest.Version{hivetest.Hive2}) {
		return s, errors.New("spark needs -hive 2")
	}
	return s, errors.Join(errs[:]...)
}

func parseList[T any](list string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, name := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		value, err := parse(name)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func parseSet(name string) (settingSet, error) {
	if !slices.Contains(comparedSets, settingSet(name)) {
		return "", fmt.Errorf("unknown settings %q: want defaults, recipe or ours", name)
	}
	return settingSet(name), nil
}

func (s selection) load() ([]*record, error) {
	records, err := loadRecords(s.replay)
	return slices.DeleteFunc(records, func(r *record) bool {
		return r.OnYARN != s.yarn || r.OnS3 != s.s3 || !slices.Contains(s.versions, r.Version) || !slices.Contains(s.engines, r.Engine) || !s.jobs.MatchString(r.Job)
	}), err
}

// measure goes on after a job that cannot be measured, so that one fault does not cost the whole run.
func (s selection) measure(ctx context.Context, progress io.Writer) (records []*record, err error) {
	all := jobs
	if s.yarn {
		all = yarnJobs
	}
	for _, version := range s.versions {
		for _, onHDFS := range []bool{false, true} {
			chosen := slices.DeleteFunc(slices.Clone(all), func(j job) bool {
				return j.onHDFS != onHDFS || onHDFS && s.s3 || j.since > hive.Version(version).Major() || !s.jobs.MatchString(j.name)
			})
			if len(chosen) > 0 && ctx.Err() == nil {
				measured, labErr := s.measureOn(ctx, version, chosen, progress)
				records, err = append(records, measured...), errors.Join(err, labErr)
			}
		}
	}
	return records, err
}

func (s selection) measureOn(ctx context.Context, version hivetest.Version, chosen []job, progress io.Writer) (records []*record, faults error) {
	l, err := s.startLab(ctx, version, chosen[0].onHDFS)
	if err != nil {
		return nil, err
	}
	defer l.stop()
	l.alwaysProbe = s.probe
	for _, j := range chosen {
		for _, engine := range s.engines {
			if ctx.Err() != nil || engine == conf.Tez && !l.server.HasTez() || cmp.Or(j.engine, engine) != engine {
				continue
			}
			began := time.Now()
			r, err := l.measure(ctx, j, engine, s.sets)
			if err == nil {
				records, err = append(records, r), s.keep(r)
			}
			outcome := time.Since(began).Round(100 * time.Millisecond).String()
			if err != nil {
				outcome, faults = err.Error(), errors.Join(faults, fmt.Errorf("%s on %s %s: %w", j.name, version, engine, err))
			}
			fmt.Fprintf(progress, "%s %s %s: %s\n", version, engine, j.name, outcome)
		}
	}
	return records, faults
}

func (s selection) startLab(ctx context.Context, version hivetest.Version, onHDFS bool) (*lab, error) {
	where := localDisk
	switch {
	case s.yarn:
		return startYARNLab(ctx, version, s.server)
	case s.s3:
		where = inS3
	case onHDFS:
		where = inHDFS
	}
	return startLab(ctx, version, where, slices.Contains(s.engines, conf.Spark))
}

// keep saves a record, with the runs of an earlier one that were not repeated.
func (s selection) keep(r *record) error {
	if s.save == "" {
		return nil
	}
	if earlier, err := loadRecord(r.path(s.save)); err == nil && earlier.Script == r.Script {
		maps.Copy(earlier.Runs, r.Runs)
		r.Runs = earlier.Runs
	}
	return r.save(s.save)
}
