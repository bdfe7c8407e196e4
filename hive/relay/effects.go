package relay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/relay/internal/joblog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Effect says why a statement that has failed must not be sent again, or returns "" where it is shown to have had no effect.
func (w *Watch) Effect(ending hive.Ending) string {
	return cmp.Or(w.earlyEffect, joblog.Effect(ending))
}

// WasKilled reports whether a limit ended a statement.
func WasKilled(ending hive.Ending) bool {
	_, killed := joblog.KillIn(ending)
	return killed
}

// shownCauseRunes holds the task that failed, and the start of what Tez adds.
const shownCauseRunes = 300

// Cause returns the start of the server's words on a failure.
func Cause(ending hive.Ending, secrets *conf.Secrets) string {
	line, _, _ := strings.Cut(secrets.Mask(ending.Message), "\n")
	if _, cause, found := strings.Cut(line, "FAILED: "); found {
		line = cause
	}
	if start := fmt.Sprintf("%.*s", shownCauseRunes, line); start != line {
		return start + "..."
	}
	return line
}

// transactions is how a session writes transactional tables.
type transactions struct {
	major int
	// managed is true where the session can make such a table, and direct where tasks write an ACID table's own directory.
	managed, direct bool
}

func transactionsOf(ctx context.Context, guest *facts.Guest) transactions {
	return transactions{
		major:   guest.Version().Major(),
		managed: strings.HasSuffix(guest.Value(ctx, conf.TransactionManager), ".DbTxnManager"),
		direct:  strings.EqualFold(guest.Value(ctx, "hive.acid.direct.insert.enabled"), "true"),
	}
}

// earlyEffect says how a statement's jobs may have an effect of their own, or returns "" where only its moves can.
func earlyEffect(s *hive.Statement, session func() transactions) string {
	switch {
	case s.Job == nil || s.Job.Sketched:
		return "without a plan, what it does is not known"
	case s.Traits.RunsCode:
		return "its TRANSFORM or reflect() may have had an effect"
	}
	for _, input := range s.Job.Inputs {
		if format := input.Table.Format; input.Table.Name != "" && (format == hive.Unfamiliar || format == hive.Iceberg) {
			return "the storage handler or input format of " + input.Table.Name + " may have had an effect"
		}
	}
	for i, insert := range s.Inserts {
		if at, spelled := s.Clause(i); spelled && s.Command.Inserts[at].Directory {
			continue
		}
		if effect := earlyWrite(insert, s.Command.Kind == hql.CreateTable, session()); effect != "" {
			return effect
		}
	}
	return ""
}

// earlyWrite says how a job's rows may reach a table before any move, or returns "".
func earlyWrite(insert hive.Insert, creates bool, session transactions) string {
	t := insert.Table
	if t == nil || t.Storage == nil {
		return "how " + insert.Target + " is stored is not known"
	}
	_, outputFormats := t.Format.NativeForms()
	switch inPlace := t.Transactions == hive.InsertOnly || t.Transactions == hive.FullACID && session.direct; {
	case !slices.Contains(outputFormats, t.Storage.OutputFormat):
		return "the storage handler or output format of " + t.Name + " may have taken rows"
	// A second table in the same place would have the first write ID again, and so read what the first try left.
	case creates && (t.Transactions != "" || session.managed && session.major >= 3 && !t.External):
		return "a new table that may be transactional is written in place"
	// An aborted transaction hides such files. Before Hive 4 it may be forgotten while they are there (HIVE-21052).
	case inPlace && session.major < 4:
		return t.Name + " is written in place, and before Hive 4 the files of an aborted transaction can come to be read"
	}
	return ""
}
