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
	// Versions is empty for a comparison's own default.
	Versions []hivetest.Version
	Seed     uint64
	// Only, unless empty, holds the numbers of the only cases to run.
	Only []int
	// Hiveset is that of Setup.
	Hiveset        string
	Stdout, Stderr io.Writer
}

const (
	// caseDeadline is several times what the slowest case takes.
	caseDeadline = time.Hour
	// mostFaults in a row end a run, since the server is then likely to be gone.
	mostFaults = 10
)

// Each runs cases in turn, and prints a line of progress for each. One fault fails the run, but costs no other case.
func Each[T fmt.Stringer](
	ctx context.Context, progress io.Writer, cases iter.Seq[T], run func(context.Context, T) (outcome string, err error),
) (faults error) {
	inARow := 0
	for c := range cases {
		began := time.Now()
		limited, cancel := context.WithTimeout(ctx, caseDeadline)
		outcome, err := run(limited, c)
		cancel()
		if err == nil {
			inARow = 0
		} else {
			outcome, faults, inARow = err.Error(), errors.Join(faults, fmt.Errorf("%s: %w", c, err)), inARow+1
		}
		fmt.Fprintf(progress, "%s, %.1f s: %s\n", c, time.Since(began).Seconds(), outcome)
		if ctx.Err() != nil || inARow == mostFaults {
			break
		}
	}
	return errors.Join(faults, ctx.Err())
}
