package inspect

import (
	"context"

	"github.com/hiveset/hiveset/hive/hql"
)

// Variables may add this much text to a script, or so many times its own size
// if that is more. Memory then stays in proportion to the script.
const (
	leastExpansionBytes = 8 << 20
	expansionFactor     = 10
)

// spent is what a script and its files have come to so far.
type spent struct {
	statements int
	// written counts the bytes as they stand, and expanded with their variables filled in.
	written, expanded int
}

func (r *dryRun) spend(written, expanded string) error {
	s := &r.spent
	s.statements, s.written, s.expanded = s.statements+1, s.written+len(written), s.expanded+len(expanded)
	size := s.written
	if r.script != nil {
		size = max(size, r.script.Size())
	}
	switch {
	case s.statements > hql.MaxStatements:
		return badRequest("%v", hql.ErrTooManyStatements)
	case s.expanded-s.written > max(leastExpansionBytes, expansionFactor*size):
		return badRequest("variables expand past the size limit: they may add %d MiB to a script, or %d times its size if that is more",
			leastExpansionBytes>>20, expansionFactor)
	case s.expanded > hql.MaxScriptBytes:
		return badRequest("with its variables and files, the script is over the size limit of %d MiB", hql.MaxScriptBytes>>20)
	}
	return nil
}

// measure refuses a script that is past a limit before any of its SQL is read or sent.
func (in *Inspector) measure(ctx context.Context, file string, script *hql.Script) error {
	r := in.emptyDryRun()
	r.measuring = true
	if err := r.open(ctx); err != nil {
		return err
	}
	return r.follow(ctx, file, script)
}
