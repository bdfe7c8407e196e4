package verdict

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// OnValues judges INSERT ... VALUES by the question that would ask for its plan. Unseen says that the target is left out of that.
func (j *Judge) OnValues(ctx context.Context, s *hive.Statement, scope catalog.Scope, sql string, unseen bool) (hive.Gap, error) {
	rows, clause := build.Rows(s.Command, 0), s.Command.Inserts[0]
	if at := slices.IndexFunc(rows, func(row []string) bool { return len(row) != len(rows[0]) }); at >= 0 {
		return state.Invalid("row %d of VALUES has %d values, and the first has %d", at+1, len(rows[at]), len(rows[0])), nil
	}
	switch {
	case len(rows) == 0 || slices.ContainsFunc(s.Command.Functions, j.Functions.Has):
		sql, unseen = build.Heads(s.Command)[0], true
	case unseen:
		sql = build.RowsAsQuery(s.Command, 0)
	case j.catalog.Version().Major() < 3: // There, explaining VALUES writes them to a table.
		sql = build.WithFirstRow(s.Command)
	}
	refusal, err := j.compile(ctx, scope, sql, s.Position.Line)
	if err != nil || !unseen || refusal.Cites(catalog.Syntax) || len(rows) == 0 {
		return j.GapOf(refusal), err
	}
	gap, err := j.onHeads(ctx, s, every)
	if gap.Kind == hive.NoGap {
		gap = objectionToWidth(s.Inserts[0], clause, make([]string, len(rows[0])))
	}
	return gap, err
}
