package loads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

// Survey says what to measure.
type Survey struct {
	// Dir keeps the sources' files and the results.
	Dir  string
	Jobs regexp.Regexp
	// Runs is how many runs each way gets. With none, the survey only reports.
	Runs  uint
	Sweep bool
}

// Run makes the runs that the directory lacks, and prints the table. It fails if a run did, or gave other rows.
func (s *Survey) Run(ctx context.Context, options bench.Options) error {
	if s.Dir == "" {
		return errors.New("the loads take hours: name a -dir, from which a later run can go on")
	}
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return err
	}
	saved := results(filepath.Join(dir, "results"))
	var chosen []load
	for _, version := range options.Versions {
		loads := table.Where(allLoads, func(l load) bool { return l.Hive == version.Major() && s.Jobs.MatchString(l.Name) })
		if chosen = append(chosen, loads...); len(loads) > 0 && s.Runs > 0 && err == nil {
			var c *cluster
			if c, err = startCluster(ctx, version, filepath.Join(dir, "sources")); err == nil {
				err = s.measure(ctx, runner{c, saved, options.Stderr}, loads)
				c.Stop()
			}
		}
	}
	if len(chosen) == 0 {
		return errors.New("no load is chosen: they run on Hive 3 and 4")
	}
	compared, unread := compare(saved, chosen)
	fmt.Fprint(options.Stdout, costTable(compared), partsTable(compared))
	return errors.Join(err, unread, faults(compared))
}

// measure gives each way of each load one run before any gets its next, in an order that turns.
func (s *Survey) measure(ctx context.Context, r runner, loads []load) error {
	ways := map[string][]way{}
	for round := range int(s.Runs) {
		for _, l := range loads {
			if round == 0 {
				tuned, err := r.cluster.tuned(ctx, l)
				if err != nil {
					return fmt.Errorf("%s: %w", l.Name, err)
				}
				if err := r.saved.choose(l, tuned); err != nil {
					return err
				}
				ways[l.Name] = []way{{}, l.recipe(), tuned}
			}
			turn := round % len(ways[l.Name])
			for _, w := range slices.Concat(ways[l.Name][turn:], ways[l.Name][:turn]) {
				if _, err := r.ensure(ctx, l, w, round+1); err != nil {
					return err
				}
			}
		}
	}
	for _, l := range table.Where(loads, func(l load) bool { return l.Swept && s.Sweep }) {
		best, err := sweep(l.steps(), func(w way) (series, error) { return r.ensure(ctx, l, w, 1) })
		if err == nil {
			_, err = r.ensure(ctx, l, best.Way, int(s.Runs))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// runner makes the runs that are not yet saved.
type runner struct {
	cluster  *cluster
	saved    results
	progress io.Writer
}

// ensure returns a series of at least so many runs.
func (r runner) ensure(ctx context.Context, l load, w way, runs int) (series, error) {
	measured, err := r.saved.read(l, w)
	for err == nil && len(measured.Runs) < runs {
		next, fault := r.cluster.measure(ctx, l, w)
		if fault != nil {
			return measured, fmt.Errorf("%s %v: %w", l.Name, w.Settings, fault)
		}
		fmt.Fprintf(r.progress, "%s %v: %s\n", l.Name, w.Settings, next)
		measured.Runs = append(measured.Runs, next)
		err = r.saved.write(l, measured)
	}
	return measured, err
}
