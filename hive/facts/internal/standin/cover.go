// Package standin writes a statement in terms that the server knows. A cover has stand-ins for what the
// script has yet to create. A trace has, for each table that the script fills, the queries that fill it.
package standin

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Writer writes statements anew, for the state that one script is in.
type Writer struct {
	*state.State
	scriptBytes func() int
}

// New returns a writer. ScriptBytes tells how much of the script has been read, which bounds what is written.
func New(s *state.State, scriptBytes func() int) *Writer {
	return &Writer{s, scriptBytes}
}

// Cover is a statement in a form that the server can compile, though it has not run the statements before it.
type Cover struct {
	Command hql.Command
	// Replaces is true where that is not the statement itself.
	Replaces bool
	// Made lists the tables that stand-ins without rows have replaced, and Reads those of the server that stay.
	Made, Reads []string
	// Function is one that was replaced.
	Function string
	// Gap says why there is no such form, or why Hive would refuse the statement.
	Gap hive.Gap
}

// MayHaveCaused reports a refusal that may be of a stand-in, and not of what it stands for.
func (c *Cover) MayHaveCaused(refusal *catalog.Refusal) bool {
	// A subquery has no virtual columns.
	return c.Function != "" && !refusal.Cites(catalog.NoTable, catalog.NoColumn, catalog.NoFunction) || refusal.Cites(catalog.VirtualColumn)
}

// mostCoveredBytes stops views that each read the one before twice.
const mostCoveredBytes = 1 << 20

// AsWritten returns the cover that replaces nothing.
func (w *Writer) AsWritten(command hql.Command) *Cover {
	return &Cover{Command: command, Reads: w.Session.Text(command).Reads()}
}

// Cover replaces the tables, views and functions that the server lacks. A function's stand-in takes the given form.
func (w *Writer) Cover(ctx context.Context, command hql.Command, form build.CallForm) (*Cover, error) {
	lacking := func(name string) bool { return w.Tables.Own(name).UnknownToServer() || w.Tables.Own(name).IsDropped() }
	if c := w.AsWritten(command); !slices.ContainsFunc(c.Reads, lacking) && !slices.ContainsFunc(command.Functions, w.Functions.Has) {
		return c, nil
	}
	c := &Cover{Replaces: true}
	text, err := w.covered(ctx, c, w.Session.Text(command), form, state.MaxViewDepth)
	c.Command = hql.Parse(text)
	return c, err
}

func (w *Writer) covered(ctx context.Context, c *Cover, text state.Text, form build.CallForm, depth int) (sql string, err error) {
	sql = build.Over(text.Query, build.StandIns{
		Form: form,
		Function: func(name string) bool {
			if w.Functions.Has(name) {
				c.Function = name
			}
			return w.Functions.Has(name)
		},
		Table: func(read hql.TableName) (query, quoted string) {
			name := text.Qualify(read)
			if err == nil && c.Gap.Kind == hive.NoGap {
				query, err = w.standIn(ctx, c, name, form, depth)
			}
			return query, build.Table(name)
		},
	})
	if len(sql) > max(mostCoveredBytes, 2*w.scriptBytes()) {
		c.Gap = hive.Gap{Kind: hive.NotModelled, Detail: "its views are too large to write out"}
	}
	if err != nil || text.Columns == nil || c.Gap.Kind != hive.NoGap {
		return sql, err
	}
	return w.renamed(ctx, w.Session.Scope(), sql, func(int) string { return "" }, text.Columns)
}

// standIn returns the query that takes the place of a table, or "" where the server has it.
func (w *Writer) standIn(ctx context.Context, c *Cover, name string, form build.CallForm, depth int) (string, error) {
	note := func(list *[]string, name string) {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	switch t := w.Tables.Own(name); {
	case t.IsDropped():
		if c.Gap = w.Tables.Absence(name); c.Gap.Kind == hive.NoGap {
			c.Gap = hive.Gap{Kind: hive.Undecided, Detail: name + " does not exist, unless a statement that could not be followed creates it"}
		}
	case !t.UnknownToServer():
		note(&c.Reads, name)
	case t.View != nil && depth > 0:
		return w.covered(ctx, c, t.View.Text, form, depth-1)
	case t.Definition == nil || !state.HasColumns(t.Definition):
		c.Gap = hive.Gap{Kind: hive.ReadsScriptTable, Detail: name}
	case t.Files == "":
		note(&c.Made, name)
		return build.Select(itemsOver(t.Definition, &hive.Table{}), "", ""), nil
	default:
		note(&c.Reads, t.Files)
		return w.overFiles(ctx, t.Definition, t.Files, "")
	}
	return "", nil
}

// overFiles returns a query for the rows of one of the server's tables, under the definition that the script has given it.
func (w *Writer) overFiles(ctx context.Context, table *hive.Table, files string, filter build.Filter) (string, error) {
	stored, err := w.Catalog.Tables.Find(ctx, files)
	if stored == nil {
		return "", err
	}
	return build.Select(itemsOver(table, stored), build.Table(files), filter), nil
}

// itemsOver gives each column the stored one in its place, as Hive does, or else any value.
func itemsOver(table, stored *hive.Table) (items []build.Item) {
	add := func(columns, from []string) {
		for i, column := range columns {
			kind := table.Types[column]
			item := build.Item{Name: column, Value: build.AnyValue(kind)}
			switch {
			case i >= len(from):
			case stored.Types[from[i]] == kind:
				item.Value = hql.QuoteName(from[i])
			case !strings.Contains(kind+stored.Types[from[i]], "<"):
				item.Value = build.Cast(hql.QuoteName(from[i]), kind)
			}
			items = append(items, item)
		}
	}
	add(table.Columns, stored.Columns)
	add(table.PartitionColumns, stored.PartitionColumns)
	return items
}

// renamed returns a query whose columns have these names and, where kind gives one, these types. It is "" if they are not as many.
func (w *Writer) renamed(ctx context.Context, scope catalog.Scope, query string, kind func(column int) string, names []string) (string, error) {
	own, err := w.OutputNames(ctx, scope, "", query)
	if len(own) != len(names) {
		return "", err
	}
	items := make([]build.Item, len(names))
	for i, name := range names {
		items[i] = build.Item{Value: build.Cast(hql.QuoteName(own[i]), kind(i)), Name: name}
	}
	return build.Select(items, "("+query+")", ""), nil
}

// OutputNames returns the names of a query's columns, or nil where Hive refuses the query.
func (w *Writer) OutputNames(ctx context.Context, scope catalog.Scope, with, query string) ([]string, error) {
	names, err := w.Catalog.Plans.OutputNames(ctx, w.Databases.Anywhere(w.Session.Lenient(scope)), with, query, "a query of the script")
	if catalog.Refused(err) != nil {
		return nil, nil //nolint:nilerr // The statement's own plan says why.
	}
	return names, err
}
