package verdict

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// OnModifying judges a MERGE, UPDATE or DELETE, and reports whether Hive has compiled the statement as it stands, and taken it.
func (j *Judge) OnModifying(ctx context.Context, s *hive.Statement, text string, target *hive.Table) (gap hive.Gap, valid bool, err error) {
	c, err := j.standIns.Cover(ctx, s.Command, build.ReturnsText)
	if err != nil || c.Gap.Kind == hive.Rejected {
		return c.Gap, false, err
	}
	scope := j.Session.Scope().ForModifying()
	direct := !c.Replaces && !j.Catalog.Plans.LocksTargets(scope)
	if !direct {
		text, _ = build.OnMissingTable(s.Command)
	}
	refusal, err := j.compile(ctx, scope, text, s.Position.Line)
	if direct && refusal.Cites(catalog.NoPartitionFilter) {
		return gap, false, nil // The plan finds that again, for the rule that reports it.
	}
	if err != nil || direct || refusal.Cites(catalog.Syntax) {
		return j.GapOf(refusal), refusal == nil, err
	}
	return j.objectionToModifying(ctx, target, s.Command.Layout.Modification()), false, nil
}

func (j *Judge) objectionToModifying(ctx context.Context, target *hive.Table, m *clause.Modification) hive.Gap {
	switch {
	case target == nil || m == nil || target.Format == hive.Iceberg:
		return hive.Gap{}
	case target.Transactions != hive.FullACID && j.Session.Value(ctx, state.CreateAsACID) != "true":
		return state.Invalid("%s is not a full ACID table, so its rows cannot be changed (error 10297)", target.Name)
	case !j.hasTransactions(ctx):
		return lacksTransactions(target.Name)
	}
	for _, branch := range m.Branches {
		for _, column := range branch.Columns {
			if hql.Action(branch.Action) == hql.Updates && !slices.Contains(target.Columns, column) {
				return state.Invalid("%s has no column %s that can be updated", target.Name, column)
			}
		}
	}
	return hive.Gap{}
}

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
	case j.Catalog.Version().Major() < 3: // There, explaining VALUES writes them to a table.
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
