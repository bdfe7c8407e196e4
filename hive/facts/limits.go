package facts

import (
	"context"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// Variables may add this much text to a script, or so many times its own size
// if that is more. Memory then stays in proportion to the script.
const (
	leastExpansionBytes = 8 << 20
	expansionFactor     = 10
)

// spent is what a script and its files have come to so far.
type spent struct {
	// Tally counts the statements with their variables filled in, and written their bytes as they stand.
	hql.Tally
	written int
	// columns counts those of each table every time that it is altered.
	columns int
}

// mostAlteredColumns bounds the copies that ALTERs make, which grow with both their number and the table's width.
const mostAlteredColumns = 2_000_000

func (r *dryRun) spendColumns(t *scriptTable) error {
	if t != nil && t.own != nil {
		r.spent.columns += len(t.own.Columns)
	}
	if r.spent.columns > mostAlteredColumns {
		return badRequest("the ALTERs of the script, times the columns of their tables, are over the limit of 2,000,000: split it")
	}
	return nil
}

func (r *dryRun) spend(written, expanded string) error {
	s := &r.spent
	s.written += len(written)
	size := s.written
	if r.script != nil {
		size = max(size, r.script.Size())
	}
	if s.Bytes+len(expanded)-s.written > max(leastExpansionBytes, expansionFactor*size) {
		return badRequest("variables expand past the size limit: they may add %d MiB to a script, or %d times its size if that is more",
			leastExpansionBytes>>20, expansionFactor)
	}
	if err := s.Add(expanded); err != nil {
		return badRequest("%v", err)
	}
	return nil
}

// measure refuses a script that is past a limit before any of its SQL is read or sent.
func (in *Source) measure(ctx context.Context, file string, script *hql.Script) error {
	r := in.emptyDryRun()
	r.measuring = true
	if err := r.open(ctx); err != nil {
		return err
	}
	return r.follow(ctx, file, script)
}
