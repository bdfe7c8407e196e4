package verdict

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/standin"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// OnTargets judges the targets that Hive has not seen, against the rows that the plan brings them.
// Lacks reports whether an insert's target was left out of the question.
func (j *Judge) OnTargets(ctx context.Context, s *hive.Statement, c *standin.Cover, plan *hive.Plan, lacks func(insert int) bool) (hive.Gap, error) {
	gap, err := j.onHeads(ctx, s, lacks)
	if err != nil || gap.Kind != hive.NoGap {
		return gap, err
	}
	if s.Command.Kind == hql.CreateTable {
		return j.nameColumns(ctx, s, c, queryTypes(plan, 0))
	}
	for i, insert := range s.Inserts {
		types := queryTypes(plan, i)
		if c.Function != "" && types != nil {
			types = make([]string, len(types)) // Those of a stand-in are a guess.
		}
		if lacks(i) && insert.Action != hql.Deletes && gap.Kind == hive.NoGap {
			gap = objectionToWidth(insert, s.Command.Inserts[i], types)
		}
	}
	return gap, nil
}

// OnUnplanned judges a statement that has no plan. Hive can still parse its query, and its heads.
func (j *Judge) OnUnplanned(ctx context.Context, s *hive.Statement) (hive.Gap, error) {
	refusal, err := j.compile(ctx, j.Session.Scope(), build.WithoutTargets(s.Command, every), s.Position.Line)
	if err != nil || refusal.Cites(catalog.Syntax) {
		return j.GapOf(refusal), err
	}
	return j.onHeads(ctx, s, every)
}

func every(int) bool { return true }

// onHeads judges what Hive has not seen of a statement that was planned without some of its targets.
func (j *Judge) onHeads(ctx context.Context, s *hive.Statement, unseen func(insert int) bool) (hive.Gap, error) {
	for i, head := range build.Heads(s.Command) {
		if !unseen(i) || s.Inserts[i].Implied {
			continue
		}
		refusal, err := j.compile(ctx, j.Session.Scope(), head, s.Position.Line)
		creates := s.Command.Kind == hql.CreateTable
		switch {
		case err != nil:
			return hive.Gap{}, err
		case refusal == nil, j.LacksClass(refusal):
		case refusal.Cites(catalog.Syntax), creates && !refusal.Cites(catalog.Existence):
			return j.GapOf(refusal), nil
		}
		if creates {
			return j.objectionToDatabaseOf(ctx, j.Session.Qualify(s.Command.Table))
		}
		if gap := j.objectionToTarget(ctx, s, i); gap.Kind != hive.NoGap {
			return gap, nil
		}
	}
	return hive.Gap{}, nil
}

func (j *Judge) objectionToDatabaseOf(ctx context.Context, table string) (hive.Gap, error) {
	database, _, _ := strings.Cut(table, ".")
	if exists, err := j.Databases.Has(ctx, database); exists || err != nil || j.Doubts.Blind || database == j.Session.Database() {
		return hive.Gap{}, err
	}
	return state.Invalid("the database %s does not exist", database), nil
}

func (j *Judge) objectionToTarget(ctx context.Context, s *hive.Statement, i int) hive.Gap {
	clause, table := s.Command.Inserts[i], s.Inserts[i].Table
	name := j.Session.Qualify(clause.Target)
	switch {
	case clause.Directory:
		return hive.Gap{}
	case table == nil && j.Tables.Own(name) == nil && !j.Doubts.Unfollowed():
		return state.Invalid("%s does not exist, or may not be read", name)
	case table == nil:
		return j.Tables.Absence(name)
	case table.View:
		return state.Invalid("%s is a view, which takes no insert", name)
	case table.Transactions != "" && !j.hasTransactions(ctx):
		return lacksTransactions(name)
	case j.Catalog.Version().Major() < 3 && len(clause.Partition) < len(table.PartitionColumns):
		return state.Invalid("Hive %d wants every partition column of %s in a PARTITION clause", j.Catalog.Version().Major(), name)
	}
	for _, column := range clause.Partition {
		earlier := table.PartitionColumns[:max(slices.Index(table.PartitionColumns, column.Name), 0)]
		if column.Static && slices.ContainsFunc(s.Inserts[i].DynamicColumns, func(dynamic string) bool { return slices.Contains(earlier, dynamic) }) {
			return state.Invalid("the static partition column %s of %s comes after a dynamic one (error 10094)", column.Name, name)
		}
	}
	for _, column := range clause.Columns {
		if state.HasColumns(table) && !slices.Contains(table.Columns, column) && !table.IsPartitionColumn(column) {
			return state.Invalid("%s has no column %s", name, column)
		}
	}
	return objectionToSpec(table, clause.Partition)
}

func (j *Judge) hasTransactions(ctx context.Context) bool {
	return !strings.HasSuffix(j.Session.Value(ctx, conf.TransactionManager), "DummyTxnManager")
}

func lacksTransactions(name string) hive.Gap {
	return state.Invalid("%s is transactional, and the session has no transaction manager (error 10265)", name)
}

// objectionToWidth holds the types of a query's columns, or else their number, against its target.
func objectionToWidth(insert hive.Insert, clause hql.Insert, types []string) hive.Gap {
	table := insert.Table
	if table == nil || !state.HasColumns(table) || types == nil {
		return hive.Gap{}
	}
	wanted := clause.Columns
	if wanted == nil {
		wanted = slices.Concat(table.Columns, insert.DynamicColumns)
	}
	if len(types) != len(wanted) {
		return state.Invalid("%s takes %s, and the statement gives %d (error 10044)", table.Name, countOfColumns(wanted), len(types))
	}
	for i, column := range wanted {
		given, kind := types[i], table.Types[column]
		if given != "" && given != "void" && kind != "" && strings.Contains(given, "<") != strings.Contains(kind, "<") {
			return state.Invalid("the column %s of %s is %s, and the statement gives %s (error 10044)", column, table.Name, kind, given)
		}
	}
	return hive.Gap{}
}

func countOfColumns(names []string) string {
	if len(names) == 1 {
		return "1 column"
	}
	return fmt.Sprintf("%d columns", len(names))
}

// nameColumns completes the table that CREATE TABLE AS SELECT makes, whose columns only its query tells.
func (j *Judge) nameColumns(ctx context.Context, s *hive.Statement, c *standin.Cover, types []string) (gap hive.Gap, err error) {
	table, names := s.Inserts[0].Table, slices.Clone(s.Command.Inserts[0].Selected)
	if table == nil {
		return gap, nil
	}
	if names == nil || slices.Contains(names, "*") {
		with, body := build.QueryOf(c.Command, 0)
		if names, err = j.standIns.OutputNames(ctx, j.Session.Scope(), with, body); names == nil {
			return gap, err
		}
	}
	table.Types = map[string]string{}
	for i := range names {
		if names[i] == "" {
			names[i] = fmt.Sprintf("_c%d", i)
		}
		if len(types) == len(names) && c.Function == "" {
			table.Types[names[i]] = types[i]
		}
	}
	if twice := repeated(names); twice != "" {
		gap = state.Invalid("%s would have two columns named %s (error 10036)", table.Name, twice)
	}
	table.Columns = slices.DeleteFunc(slices.Clone(names), table.IsPartitionColumn)
	return gap, nil
}

// queryTypes returns those of the columns that an insert's bare query gives, or nil.
func queryTypes(p *hive.Plan, insert int) []string {
	for _, stage := range p.Stages {
		for _, sink := range stage.Sinks {
			if sink.Insert == insert {
				return sink.Types
			}
		}
	}
	return nil
}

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
