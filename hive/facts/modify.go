package facts

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// planModifying judges a MERGE, UPDATE or DELETE, and plans it as the inserts that
// it comes to. Those stay in s.Command, for the caller to count their partitions.
func (r *dryRun) planModifying(ctx context.Context, s *hive.Statement, text string) error {
	target, err := r.table(ctx, r.qualify(s.Command.Table))
	if err != nil {
		return err
	}
	modification := s.Command.Modification()
	valid := false
	if s.Gap, valid, err = r.verdictOnModifying(ctx, s, text, target); err != nil || s.Gap.Kind != hive.NoGap {
		return err
	}
	if modification == nil || target == nil || !hasColumns(target) {
		s.Gap = hive.Gap{Kind: hive.Undecided, Detail: "hiveset cannot tell what the statement writes"}
		return nil
	}
	s.Command = hql.Parse(modification.AsInserts(target.Columns, target.PartitionColumns))
	if err := r.describeInserts(ctx, s); err != nil {
		return err
	}
	// Each changed row goes to the task of the bucket, or in a table without buckets of the file, that it was read from.
	changed := *target
	if target.Transactions == hive.FullACID {
		changed.Buckets = max(target.Buckets, 1)
	}
	for i := range s.Inserts {
		if s.Inserts[i].Implied, s.Inserts[i].Action = true, hql.Inserts; i < len(modification.Branches) {
			s.Inserts[i].Action = modification.Branches[i].Action
		}
		if s.Inserts[i].Action != hql.Inserts {
			s.Inserts[i].Table = &changed
		}
		s.Inserts[i].Split = s.Inserts[i].Action == hql.Updates && r.version.Major() >= 4 && !strings.EqualFold(r.setting(ctx, "hive.split.update"), "false")
	}
	if err := r.plan(ctx, s); err != nil {
		return err
	}
	if valid && s.Gap.Kind == hive.Rejected {
		s.Gap = hive.Gap{Kind: hive.NotModelled, Detail: "Hive takes the statement, but not the query that stands for it"}
	}
	if changed.Buckets > 0 && target.Buckets == 0 && s.Job != nil {
		changed.Buckets = filesInEach(s.Job.Inputs, target.Name)
	}
	return nil
}

// filesInEach returns the mean number of files in the partitions that are read of a table, and at least 1.
func filesInEach(inputs []*hive.Input, table string) int64 {
	for _, input := range inputs {
		if files, _, _ := input.Totals(); input.Table.Name == table {
			return max(files/int64(max(len(input.Directories), 1)), 1)
		}
	}
	return 1
}

// verdictOnModifying also reports whether Hive has compiled the statement as it stands, and taken it.
func (r *dryRun) verdictOnModifying(ctx context.Context, s *hive.Statement, text string, target *hive.Table) (gap hive.Gap, valid bool, err error) {
	c, err := r.cover(ctx, s.Command, hql.ReturnsText)
	if err != nil || c.gap.Kind == hive.Rejected {
		return c.gap, false, err
	}
	scope := r.scope().ForModifying()
	direct := !c.replaces && !r.catalog.LocksTargets(scope)
	if !direct {
		text, _ = s.Command.OnMissingTable()
	}
	rejection, err := r.compile(ctx, scope, text, s.Position.Line)
	if direct && wantsPartitionFilter(rejection) {
		return gap, false, nil // The plan finds that again, for the rule that reports it.
	}
	if err != nil || direct || cannotParse(rejection) {
		return r.refusal(rejection), rejection == nil, err
	}
	return r.objectionToModifying(ctx, target, s.Command.Modification()), false, nil
}

func (r *dryRun) objectionToModifying(ctx context.Context, target *hive.Table, m *hql.Modification) hive.Gap {
	switch {
	case target == nil || m == nil || target.Format == hive.Iceberg:
		return hive.Gap{}
	case target.Transactions != hive.FullACID && r.setting(ctx, conf.CreateAsACID) != "true":
		return invalid("%s is not a full ACID table, so its rows cannot be changed (error 10297)", target.Name)
	case !r.hasTransactions(ctx):
		return lacksTransactions(target.Name)
	}
	for _, branch := range m.Branches {
		for _, column := range branch.Columns {
			if branch.Action == hql.Updates && !slices.Contains(target.Columns, column) {
				return invalid("%s has no column %s that can be updated", target.Name, column)
			}
		}
	}
	return hive.Gap{}
}
