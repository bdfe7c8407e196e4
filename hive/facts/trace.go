package facts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// trace gives SQL for some rows in terms of the server's tables as they are now,
// or "" where that cannot be done. It asks the server nothing until it is called.
type trace func(context.Context) (string, error)

func untraceable(context.Context) (string, error) { return "", nil }

// once remembers a trace's answer, since later statements share it.
func once(t trace) trace {
	var sql string
	done := false
	return func(ctx context.Context) (_ string, err error) {
		if !done {
			if sql, err = t(ctx); len(sql) > mostCoveredBytes {
				sql = ""
			}
			done = err == nil
		}
		return sql, err
	}
}

// traceCommand returns the statement with each table that the script has changed replaced
// by the queries that filled it, and without CTEs.
func (r *dryRun) traceCommand(text viewText, depth int) trace {
	sources := map[string]trace{}
	for _, read := range text.query.Reads {
		name := qualified(read, text.database)
		sources[name] = r.traceTable(name, depth)
	}
	functions := slices.DeleteFunc(slices.Clone(text.query.Functions), func(name string) bool { return !r.functions[name] })
	return func(ctx context.Context) (string, error) {
		queries := map[string]string{}
		for _, read := range text.query.Reads {
			if name := qualified(read, text.database); sources[name] != nil {
				var err error
				if queries[name], err = sources[name](ctx); queries[name] == "" {
					return "", err
				}
			}
		}
		sql, _ := hql.Parse(text.query.Over(hql.StandIns{
			Function: func(name string) bool { return slices.Contains(functions, name) },
			Table: func(read hql.TableName) (string, string) {
				name := qualified(read, text.database)
				return queries[name], build.Table(name)
			},
		})).WithoutCTEs()
		return sql, nil
	}
}

// traceTable returns nil for a table whose rows the script has not changed.
func (r *dryRun) traceTable(name string, depth int) trace {
	state := r.own(name)
	switch {
	case state == nil || !state.unknownToServer() && !state.gains() && !state.emptied:
		return nil
	case state.view != nil && depth > 0:
		return r.traceView(*state.view, depth-1)
	case state.loaded || state.dropped || state.viewOf != nil || len(state.writes) > mostTracedWrites:
		return untraceable
	}
	t := *state
	return once(func(ctx context.Context) (_ string, err error) {
		table, files := t.own, t.files
		if table == nil {
			if table, err = r.onServer(ctx, name); table == nil {
				return "", err
			}
			files = name
		}
		return r.traceRows(ctx, &t, table, files)
	})
}

// mostTracedWrites keeps a union to a size that compiles quickly.
const mostTracedWrites = 32

func (r *dryRun) traceView(view viewText, depth int) trace {
	query, scope := r.traceCommand(view, depth), r.scope()
	return func(ctx context.Context) (string, error) {
		sql, err := query(ctx)
		if sql == "" || view.columns == nil {
			return sql, err
		}
		return r.renamed(ctx, scope, sql, func(int) string { return "" }, view.columns)
	}
}

// traceRows joins what is left of a table's files to what the script has written.
func (r *dryRun) traceRows(ctx context.Context, t *scriptTable, table *hive.Table, files string) (string, error) {
	var queries []string
	var replaced []build.Filter
	for _, w := range slices.Backward(t.writes) {
		insert := r.statements[w.statement].Inserts[w.insert]
		if insert.Action == hql.Deletes {
			continue
		}
		rows, err := w.rows(ctx)
		if rows == "" {
			return "", err
		}
		queries = append(queries, build.Select(itemsOver(table, insert.Table), "("+rows+")", build.NoneOf(replaced)))
		if w.overwrite && !insert.Dynamic() {
			replaced = append(replaced, build.Equal(table.PartitionColumns, insert.Static))
		}
	}
	if !t.emptied {
		rows, err := r.overFiles(ctx, table, files, build.NoneOf(replaced))
		if rows == "" {
			return "", err
		}
		queries = append(queries, rows)
	}
	if len(queries) == 0 && hasColumns(table) {
		return build.Nothing(itemsOver(table, &hive.Table{})), nil
	}
	return build.UnionAll(queries), nil
}

// canTrace is false for a statement that reads files which no query of the script's brings, as after ADD PARTITION.
func (r *dryRun) canTrace(s *hive.Statement) bool {
	return r.compiles() && s.Job != nil && !slices.ContainsFunc(s.Job.Inputs, func(input *hive.Input) bool {
		_, _, origin := input.Totals()
		return origin == hive.FromNowhere && r.filesOf(input.Table.Name) != nil
	})
}

// traceWrite returns the rows of an insert under its target's names and types.
func (r *dryRun) traceWrite(s *hive.Statement, i int) trace {
	insert, clause := s.Inserts[i], s.Command.Inserts[i]
	if !r.canTrace(s) || insert.Table == nil || s.Traits.RunsCode {
		return untraceable
	}
	statement, scope := r.traceCommand(viewText{query: s.Command, database: r.database}, maxViewDepth), r.scope()
	table, given := insert.Table, clause.Columns
	if given == nil {
		given = slices.Concat(table.Columns, insert.DynamicColumns)
	}
	return once(func(ctx context.Context) (string, error) {
		sql, err := statement(ctx)
		command := hql.Parse(sql)
		_, query := command.QueryOf(i)
		if clause.Values {
			query = command.RowsAsQuery(i)
		}
		if query == "" || !hasColumns(table) {
			return "", err
		}
		if query, err = r.renamed(ctx, scope, query, func(at int) string { return table.Types[given[at]] }, given); query == "" {
			return "", err
		}
		var items []build.Item
		for at, column := range slices.Concat(table.Columns, table.PartitionColumns) {
			value := build.Cast("NULL", table.Types[column])
			if static := at - len(table.Columns); static >= 0 && static < len(insert.Static) {
				value = build.Cast(hql.QuoteString(insert.Static[static]), table.Types[column])
			} else if slices.Contains(given, column) {
				value = hql.QuoteName(column)
			}
			items = append(items, build.Item{Value: value, Name: column})
		}
		return build.Select(items, "("+query+")", ""), nil
	})
}

// traced returns the statement in terms of the server's tables, where it reads what the script has written. Else it has no inserts.
func (r *dryRun) traced(ctx context.Context, s *hive.Statement) (hql.Command, error) {
	changed := func(input *hive.Input) bool { return len(input.Fills) > 0 || r.filesOf(input.Table.Name).isEmptied() }
	covered := slices.ContainsFunc(s.Command.Reads, func(read hql.TableName) bool { return r.own(r.qualify(read)).unknownToServer() })
	if !r.canTrace(s) || s.Index == hive.NoIndex || !covered && !s.Job.Sketched && !slices.ContainsFunc(s.Job.Inputs, changed) {
		return hql.Command{}, nil
	}
	sql, err := r.traceCommand(viewText{query: s.Command, database: r.database}, maxViewDepth)(ctx)
	return hql.Parse(sql), err
}

// tracedJob plans one insert of such a statement, as the first of a job over the tables as they are now. It returns nil where Hive cannot.
func (r *dryRun) tracedJob(ctx context.Context, s *hive.Statement, traced hql.Command, i int) (*hive.Job, error) {
	_, query := traced.QueryOf(i)
	if query == "" {
		return nil, nil
	}
	q := question{sql: query, scope: r.anywhere(r.lenient(r.scope())).With(conf.FetchConversion.Name, "none")}
	q.options.Targets = []explain.Target{{DynamicColumns: len(s.Inserts[i].DynamicColumns)}}
	for _, read := range traced.Reads {
		if err := r.noteSmallTable(ctx, &q, r.qualify(read)); err != nil {
			return nil, err
		}
	}
	plan, err := r.catalog.Plan(ctx, q.scope, q.sql, fmt.Sprintf("the sources of line %d", s.Position.Line), q.options)
	if _, refused := errors.AsType[*catalog.RequestError](err); refused || err == nil && len(plan.Feeds(0)) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return r.jobOver(ctx, s, plan, func(*hive.Input) {})
}
