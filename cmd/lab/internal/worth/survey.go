// Package worth measures whether hiveset is worth running. It draws statements like those of a warehouse, and runs each
// on real Hive servers as written, under the fixed recipe of hand tuning, and as hiveset tunes it.
package worth

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// DefaultStatements is how many the published figures draw from the default seed.
const DefaultStatements = 68

// mostFaults in a row end the run on a server, since it is then likely to be gone.
const mostFaults = 5

// Survey is one run of the comparison.
type Survey struct {
	Statements uint
	Engines    []conf.Engine
	// Results is a directory that keeps each run, so that nothing unchanged runs twice, or "".
	Results string
	// Untuned leaves hiveset out, and Print prints the statements in place of running them.
	Untuned, Print bool
}

// trial is a statement on one release and engine.
type trial struct {
	statement
	version hivetest.Version
	engine  conf.Engine
}

func (t trial) settings() []string {
	return append([]string{conf.ExecutionEngine.Name + "=" + string(t.engine)}, t.start...)
}

func (t trial) sets() string { return bench.Sets(t.settings()...) }

func (t trial) String() string {
	return fmt.Sprintf("Hive %s, %s, %s", t.version, t.engine, t.statement)
}

// Run prints the totals, and fails if hiveset misses an aim.
func (s *Survey) Run(ctx context.Context, o bench.Options) error {
	statements := s.draw(o)
	if len(statements) == 0 {
		return errors.New("-statements takes a positive number")
	}
	if s.Print {
		for _, drawn := range statements {
			fmt.Fprintf(o.Stdout, "-- %s %s\n%s%s\n", drawn, drawn.start, drawn.setup, drawn.script)
		}
		return nil
	}
	program, err := ownDigest()
	if err != nil {
		return err
	}
	var outcomes []outcome
	for _, version := range o.Versions {
		c := comparer{Survey: s, lab: &lab{version: version}, program: program, sources: digest(warehouse())}
		more, faults := c.compareAll(ctx, o, statements)
		outcomes, err = append(outcomes, more...), errors.Join(err, faults)
	}
	writeReport(o.Stdout, outcomes)
	return errors.Join(err, ctx.Err(), missedAims(outcomes))
}

func (s *Survey) draw(o bench.Options) (statements []statement) {
	numbers := slices.Clone(o.Only)
	for number := 0; len(o.Only) == 0 && number < int(s.Statements); number++ {
		numbers = append(numbers, number)
	}
	for _, number := range numbers {
		statements = append(statements, drawStatement(o.Seed, number))
	}
	return statements
}

// ownDigest stands for the hiveset that is built into this program.
func ownDigest() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	return digest(program), err
}

// comparer runs statements on one release. Program and sources are digests, on which saved results depend.
type comparer struct {
	*Survey
	lab              *lab
	program, sources string
}

func (c comparer) compareAll(ctx context.Context, o bench.Options, statements []statement) (outcomes []outcome, faults error) {
	defer c.lab.stop()
	inARow := 0
	for _, s := range statements {
		for _, engine := range c.Engines {
			if ctx.Err() != nil || inARow == mostFaults {
				return outcomes, faults
			}
			t := trial{s, c.lab.version, engine}
			result, err := c.compare(ctx, t)
			if err != nil {
				faults, inARow = errors.Join(faults, fmt.Errorf("%s: %w", t, err)), inARow+1
				fmt.Fprintf(o.Stderr, "%s: %s\n", t, err)
				continue
			}
			outcomes, inARow = append(outcomes, result), 0
			fmt.Fprintf(o.Stderr, "%s: %s\n", t, result.summary())
		}
	}
	return outcomes, faults
}

func (c comparer) inputs(t trial, more ...string) []string {
	return append([]string{string(t.version), c.sources, t.sets(), t.setup}, more...)
}

func (c comparer) run(ctx context.Context, t trial, script string) (*run, error) {
	sent, err := bench.Statements(script)
	if err != nil {
		return nil, err
	}
	r, err := saved(c.Results, c.inputs(t, sent...), func() (run, error) { return c.lab.observe(ctx, t, script) })
	return &r, err
}

func (c comparer) compare(ctx context.Context, t trial) (o outcome, err error) {
	o.trial = t
	if o.runs[asWritten], err = c.run(ctx, t, t.script); err != nil || !o.runnable() {
		return o, err
	}
	if t.widest != "" {
		if o.widest, err = c.run(ctx, t, t.widest); err != nil {
			return o, err
		} else if o.widest.Failure != "" {
			return o, errors.New("listing the rows that Hive may choose: " + o.widest.Failure)
		}
	}
	if o.runs[underRecipe], err = c.run(ctx, t, bench.Sets(bench.Recipe...)+t.distributed); err != nil || c.Untuned {
		return o, err
	}
	o.tuning, err = saved(c.Results, c.inputs(t, c.program, t.script), func() (tuning, error) { return c.lab.tune(ctx, t) })
	if err != nil {
		return o, err
	}
	if o.runs[tuned] = o.runs[asWritten]; o.tuning.Script != t.script {
		o.runs[tuned], err = c.run(ctx, t, o.tuning.Script)
	}
	return o, err
}
