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
	direct := !c.Replaces && !j.catalog.Plans.LocksTargets(scope)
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
