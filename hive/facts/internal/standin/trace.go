package standin

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func untraceable(context.Context) (string, error) { return "", nil }

// once remembers a trace's answer, since later statements share it.
func once(t state.Trace) state.Trace {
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
func (w *Writer) traceCommand(text state.Text, depth int) state.Trace {
	sources := map[string]state.Trace{}
	for _, name := range text.Reads() {
		sources[name] = w.traceTable(name, depth)
	}
	functions := slices.DeleteFunc(slices.Clone(text.Query.Functions), func(name string) bool { return !w.Functions.Has(name) })
	return func(ctx context.Context) (string, error) {
		queries := map[string]string{}
		for _, name := range text.Reads() {
			if sources[name] != nil {
				var err error
				if queries[name], err = sources[name](ctx); queries[name] == "" {
					return "", err
				}
			}
		}
		sql, _ := build.WithoutCTEs(hql.Parse(build.Over(text.Query, build.StandIns{
			Function: func(name string) bool { return slices.Contains(functions, name) },
			Table: func(read hql.TableName) (string, string) {
				name := text.Qualify(read)
				return queries[name], build.Table(name)
			},
		})))
		return sql, nil
	}
}

// traceTable returns nil for a table whose rows the script has not changed.
func (w *Writer) traceTable(name string, depth int) state.Trace {
	made := w.Tables.Own(name)
	switch {
	case made == nil || !made.UnknownToServer() && !made.Gains() && !made.Emptied:
		return nil
	case made.View != nil && depth > 0:
		return w.traceView(made.View.Text, depth-1)
	case made.Loaded || made.Dropped || made.View != nil || len(made.Writes) > mostTracedWrites:
		return untraceable
	}
	t := *made
	return once(func(ctx context.Context) (_ string, err error) {
		table, files := t.Definition, t.Files
		if table == nil {
			if table, err = w.Catalog.Tables.Find(ctx, name); table == nil {
				return "", err
			}
			files = name
		}
		return w.traceRows(ctx, &t, table, files)
	})
}

// mostTracedWrites keeps a union to a size that compiles quickly.
const mostTracedWrites = 32

func (w *Writer) traceView(view state.Text, depth int) state.Trace {
	query, scope := w.traceCommand(view, depth), w.Session.Scope()
	return func(ctx context.Context) (string, error) {
		sql, err := query(ctx)
		if sql == "" || view.Columns == nil {
			return sql, err
		}
		return w.renamed(ctx, scope, sql, func(int) string { return "" }, view.Columns)
	}
}

// traceRows joins what is left of a table's files to what the script has written.
func (w *Writer) traceRows(ctx context.Context, t *state.Table, table *hive.Table, files string) (string, error) {
	var queries []string
	var replaced []build.Filter
	for _, write := range slices.Backward(t.Writes) {
		insert := write.Insert
		if insert.Action == hql.Deletes {
			continue
		}
		rows, err := write.Rows(ctx)
		if rows == "" {
			return "", err
		}
		queries = append(queries, build.Select(itemsOver(table, insert.Table), "("+rows+")", build.NoneOf(replaced)))
		if write.Overwrite && !insert.Dynamic() {
			replaced = append(replaced, build.Equal(table.PartitionColumns, insert.Static))
		}
	}
	if !t.Emptied {
		rows, err := w.overFiles(ctx, table, files, build.NoneOf(replaced))
		if rows == "" {
			return "", err
		}
		queries = append(queries, rows)
	}
	if len(queries) == 0 && state.HasColumns(table) {
		return build.Nothing(itemsOver(table, &hive.Table{})), nil
	}
	return build.UnionAll(queries), nil
}

// canTrace is false for a statement that reads files which no query of the script's brings, as after ADD PARTITION.
func (w *Writer) canTrace(s *hive.Statement) bool {
	return s.Job != nil && !slices.ContainsFunc(s.Job.Inputs, func(input *hive.Input) bool {
		_, _, origin := input.Totals()
		return origin == hive.FromNowhere && w.Tables.FilesOf(input.Table.Name) != nil
	})
}

// TraceWrites returns the rows of each of a statement's inserts. All of them read the tables as they were before any wrote.
func (w *Writer) TraceWrites(s *hive.Statement) []state.Trace {
	rows := make([]state.Trace, len(s.Inserts))
	for i := range s.Inserts {
		rows[i] = w.traceWrite(s, i)
	}
	return rows
}

// traceWrite returns the rows of an insert under its target's names and types.
func (w *Writer) traceWrite(s *hive.Statement, i int) state.Trace {
	insert, clause := s.Inserts[i], s.Command.Inserts[i]
	if !w.canTrace(s) || insert.Table == nil || s.Traits.RunsCode {
		return untraceable
	}
	statement, scope := w.traceCommand(w.Session.Text(s.Command), state.MaxViewDepth), w.Session.Scope()
	table, given := insert.Table, clause.Columns
	if given == nil {
		given = slices.Concat(table.Columns, insert.DynamicColumns)
	}
	return once(func(ctx context.Context) (string, error) {
		sql, err := statement(ctx)
		command := hql.Parse(sql)
		_, query := build.QueryOf(command, i)
		if clause.Values {
			query = build.RowsAsQuery(command, i)
		}
		if query == "" || !state.HasColumns(table) {
			return "", err
		}
		if query, err = w.renamed(ctx, scope, query, func(at int) string { return table.Types[given[at]] }, given); query == "" {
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

// Traced returns the statement in terms of the server's tables, where it reads what the script has written. Else it has no inserts.
func (w *Writer) Traced(ctx context.Context, s *hive.Statement) (hql.Command, error) {
	changed := func(input *hive.Input) bool {
		return len(input.Fills) > 0 || w.Tables.FilesOf(input.Table.Name).IsEmptied()
	}
	covered := slices.ContainsFunc(w.Session.Text(s.Command).Reads(), func(name string) bool { return w.Tables.Own(name).UnknownToServer() })
	if !w.canTrace(s) || s.Index == hive.NoIndex || !covered && !s.Job.Sketched && !slices.ContainsFunc(s.Job.Inputs, changed) {
		return hql.Command{}, nil
	}
	sql, err := w.traceCommand(w.Session.Text(s.Command), state.MaxViewDepth)(ctx)
	return hql.Parse(sql), err
}
