package facts

import (
	"context"

	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script"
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
	lex.Tally
	written int
	// columns counts those of each table every time that it is altered.
	columns int
}

// mostAlteredColumns bounds the copies that ALTERs make, which grow with both their number and the table's width.
const mostAlteredColumns = 2_000_000

func (w *walk) spendColumns(t *state.Table) error {
	if t != nil && t.Definition != nil {
		w.spent.columns += len(t.Definition.Columns)
	}
	if w.spent.columns > mostAlteredColumns {
		return catalog.Refuse("the ALTERs of the script, times the columns of their tables, are over the limit of 2,000,000: split it")
	}
	return nil
}

func (w *walk) spend(written, expanded string) error {
	s := &w.spent
	s.written += len(written)
	size := s.written
	if w.script != nil {
		size = max(size, w.script.Size())
	}
	if s.Bytes+len(expanded)-s.written > max(leastExpansionBytes, expansionFactor*size) {
		return catalog.Refuse("variables expand past the size limit: they may add %d MiB to a script, or %d times its size if that is more",
			leastExpansionBytes>>20, expansionFactor)
	}
	if err := s.Add(expanded); err != nil {
		return catalog.Refuse("%v", err)
	}
	return nil
}

// measure refuses a script that is past a limit before any of its SQL is read or sent.
func (in *Source) measure(ctx context.Context, file string, script *hql.Script) error {
	w, err := in.newWalk(catalog.Offline(in.Version(), in.options.Secrets))
	if err == nil {
		err = w.initFiles(ctx, w.commandsOnly)
	}
	if err != nil {
		return err
	}
	return w.statements(ctx, file, script, w.commandsOnly)
}

// commandsOnly follows what decides the values of variables.
func (w *walk) commandsOnly(ctx context.Context, s step) error {
	command, isCommand := hql.ParseCommand(s.filled.text)
	switch name, runsFile := script.FileRunBy(command); {
	case runsFile:
		return w.include(ctx, s, name, w.commandsOnly)
	case command.Kind == hql.Set || command.Kind == hql.BareSetting:
		if own, ok := w.Session.Set(s.Statement, command, len(s.filled.unresolved) == 0); ok {
			w.Session.Assign(own)
		}
	case isCommand:
		return w.Apply(ctx, command, s.Line)
	}
	return nil
}
