package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// Options are what the comparisons share of their flags and streams.
type Options struct {
	Versions []hivetest.Version
	Seed     uint64
	// Only, unless empty, holds the numbers of the only cases to run.
	Only           []int
	Stdout, Stderr io.Writer
}

const (
	// caseDeadline is several times what the slowest case takes.
	caseDeadline = time.Hour
	// mostFaults in a row end a run, since the server is then likely to be gone.
	mostFaults = 10
)

// Each runs cases in turn on a server of their own, and prints a line of progress for each.
// One fault fails the run, but costs no other case.
func Each[C, R fmt.Stringer](
	ctx context.Context, progress io.Writer, setup Setup, cases iter.Seq[C], run func(context.Context, *Bench, C) (R, error),
) (results []R, faults error) {
	var b *Bench
	inARow := 0
	for c := range cases {
		if ctx.Err() != nil || inARow == mostFaults {
			break
		}
		if b == nil {
			if b, faults = Start(setup); faults != nil {
				break
			}
			defer b.Stop()
		}
		began := time.Now()
		limited, cancel := context.WithTimeout(ctx, caseDeadline)
		result, err := run(limited, b, c)
		cancel()
		if err == nil {
			results, inARow = append(results, result), 0
			fmt.Fprintf(progress, "%s, %.1f s: %s\n", c, time.Since(began).Seconds(), result)
		} else {
			faults, inARow = errors.Join(faults, fmt.Errorf("%s: %w", c, err)), inARow+1
			fmt.Fprintf(progress, "%s: %s\n", c, err)
		}
	}
	return results, errors.Join(faults, ctx.Err())
}
