package facts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// verdictOnHeads judges what Hive has not seen of a statement that was planned without some of its targets.
func (r *dryRun) verdictOnHeads(ctx context.Context, s *hive.Statement, unseen func(insert int) bool) (hive.Gap, error) {
	for i, head := range s.Command.Heads() {
		if !unseen(i) || s.Inserts[i].Implied {
			continue
		}
		rejection, err := r.compile(ctx, r.scope(), head, s.Position.Line)
		creates := s.Command.Kind == hql.CreateTable
		switch {
		case err != nil:
			return hive.Gap{}, err
		case rejection == nil, r.lacksClass(rejection):
		case cannotParse(rejection), creates && !aboutExistence.MatchString(rejection.Message):
			return r.refusal(rejection), nil
		}
		if creates {
			return r.objectionToDatabaseOf(ctx, r.qualify(s.Command.Table))
		}
		if gap := r.objectionToTarget(ctx, s, i); gap.Kind != hive.NoGap {
			return gap, nil
		}
	}
	return hive.Gap{}, nil
}

func (r *dryRun) objectionToDatabaseOf(ctx context.Context, table string) (hive.Gap, error) {
	database, _, _ := strings.Cut(table, ".")
	if exists, err := r.hasDatabase(ctx, database); exists || err != nil || r.blind || database == r.database {
		return hive.Gap{}, err
	}
	return invalid("the database %s does not exist", database), nil
}

func (r *dryRun) objectionToTarget(ctx context.Context, s *hive.Statement, i int) hive.Gap {
	clause, table := s.Command.Inserts[i], s.Inserts[i].Table
	name := r.qualify(clause.Target)
	switch {
	case clause.Directory:
		return hive.Gap{}
	case table == nil && r.own(name) == nil && !r.blind && r.unread.File == "":
		return invalid("%s does not exist, or may not be read", name)
	case table == nil:
		return r.absence(name)
	case table.View:
		return invalid("%s is a view, which takes no insert", name)
	case table.Transactions != "" && !r.hasTransactions(ctx):
		return lacksTransactions(name)
	case r.version.Major() < 3 && len(clause.Partition) < len(table.PartitionColumns):
		return invalid("Hive %d wants every partition column of %s in a PARTITION clause", r.version.Major(), name)
	}
	for _, column := range clause.Partition {
		earlier := table.PartitionColumns[:max(slices.Index(table.PartitionColumns, column.Name), 0)]
		if column.Static && slices.ContainsFunc(s.Inserts[i].DynamicColumns, func(dynamic string) bool { return slices.Contains(earlier, dynamic) }) {
			return invalid("the static partition column %s of %s comes after a dynamic one (error 10094)", column.Name, name)
		}
	}
	for _, column := range clause.Columns {
		if hasColumns(table) && !slices.Contains(table.Columns, column) && !table.IsPartitionColumn(column) {
			return invalid("%s has no column %s", name, column)
		}
	}
	return objectionToSpec(table, clause.Partition)
}

func (r *dryRun) hasTransactions(ctx context.Context) bool {
	return !strings.HasSuffix(r.setting(ctx, conf.TransactionManager), "DummyTxnManager")
}

func lacksTransactions(name string) hive.Gap {
	return invalid("%s is transactional, and the session has no transaction manager (error 10265)", name)
}

// objectionToWidth holds the types of a query's columns, or else their number, against its target.
func objectionToWidth(insert hive.Insert, clause hql.Insert, types []string) hive.Gap {
	table := insert.Table
	if table == nil || !hasColumns(table) || types == nil {
		return hive.Gap{}
	}
	wanted := clause.Columns
	if wanted == nil {
		wanted = slices.Concat(table.Columns, insert.DynamicColumns)
	}
	if len(types) != len(wanted) {
		return invalid("%s takes %s, and the statement gives %d (error 10044)", table.Name, countOfColumns(wanted), len(types))
	}
	for i, column := range wanted {
		given, kind := types[i], table.Types[column]
		if given != "" && given != "void" && kind != "" && strings.Contains(given, "<") != strings.Contains(kind, "<") {
			return invalid("the column %s of %s is %s, and the statement gives %s (error 10044)", column, table.Name, kind, given)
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
func (r *dryRun) nameColumns(ctx context.Context, s *hive.Statement, c *cover, types []string) (gap hive.Gap, err error) {
	table, names := s.Inserts[0].Table, slices.Clone(s.Command.Inserts[0].Selected)
	if table == nil {
		return gap, nil
	}
	if names == nil || slices.Contains(names, "*") {
		with, body := c.command.QueryOf(0)
		if names, err = r.outputNames(ctx, r.scope(), with, body); names == nil {
			return gap, err
		}
	}
	table.Types = map[string]string{}
	for i := range names {
		if names[i] == "" {
			names[i] = fmt.Sprintf("_c%d", i)
		}
		if len(types) == len(names) && c.function == "" {
			table.Types[names[i]] = types[i]
		}
	}
	if twice := repeated(names); twice != "" {
		gap = invalid("%s would have two columns named %s (error 10036)", table.Name, twice)
	}
	table.Columns = slices.DeleteFunc(slices.Clone(names), table.IsPartitionColumn)
	return gap, nil
}
