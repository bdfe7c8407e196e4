package facts

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// viewText is the definition of a view that the script creates.
type viewText struct {
	query    hql.Command
	database string
	// columns replace the query's names, unless they are nil.
	columns []string
}

// cover is a statement in a form that the server can compile, though it has not run the statements before it.
type cover struct {
	command hql.Command
	// replaces is true where that is not the statement itself.
	replaces bool
	// made lists the tables that stand-ins without rows have replaced, and reads those of the server that stay.
	made, reads []string
	// function is one that was replaced.
	function string
	// gap says why there is no such form, or why Hive would refuse the statement.
	gap hive.Gap
}

// mostCoveredBytes stops views that each read the one before twice.
const mostCoveredBytes = 1 << 20

func (r *dryRun) cover(ctx context.Context, command hql.Command, form hql.CallForm) (*cover, error) {
	c := &cover{command: command}
	c.replaces = slices.ContainsFunc(command.Functions, func(name string) bool { return r.functions[name] })
	for _, read := range command.Reads {
		t := r.own(r.qualify(read))
		c.replaces = c.replaces || t.unknownToServer() || t != nil && t.dropped
	}
	if !r.compiles() {
		c.replaces, c.gap = false, r.gapInState(command)
	}
	if !c.replaces {
		for _, read := range command.Reads {
			c.reads = append(c.reads, r.qualify(read))
		}
		return c, nil
	}
	text, err := r.covered(ctx, c, viewText{query: command, database: r.database}, form, maxViewDepth)
	c.command = hql.Parse(text)
	return c, err
}

func (r *dryRun) covered(ctx context.Context, c *cover, text viewText, form hql.CallForm, depth int) (sql string, err error) {
	sql = text.query.Over(hql.StandIns{
		Form: form,
		Function: func(name string) bool {
			if r.functions[name] {
				c.function = name
			}
			return r.functions[name]
		},
		Table: func(read hql.TableName) (query, quoted string) {
			name := qualified(read, text.database)
			if err == nil && c.gap.Kind == hive.NoGap {
				query, err = r.standIn(ctx, c, name, form, depth)
			}
			return query, build.Table(name)
		},
	})
	if len(sql) > max(mostCoveredBytes, 2*r.spent.Bytes) {
		c.gap = hive.Gap{Kind: hive.NotModelled, Detail: "its views are too large to write out"}
	}
	if err != nil || text.columns == nil || c.gap.Kind != hive.NoGap {
		return sql, err
	}
	return r.renamed(ctx, r.scope(), sql, func(int) string { return "" }, text.columns)
}

// standIn returns the query that takes the place of a table, or "" where the server has it.
func (r *dryRun) standIn(ctx context.Context, c *cover, name string, form hql.CallForm, depth int) (string, error) {
	note := func(list *[]string, name string) {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	switch t := r.own(name); {
	case t != nil && t.dropped:
		if c.gap = r.absence(name); c.gap.Kind == hive.NoGap {
			c.gap = hive.Gap{Kind: hive.Undecided, Detail: name + " does not exist, unless a statement that could not be followed creates it"}
		}
	case !t.unknownToServer():
		note(&c.reads, name)
	case t.view != nil && depth > 0:
		return r.covered(ctx, c, *t.view, form, depth-1)
	case t.own == nil || !hasColumns(t.own):
		c.gap = hive.Gap{Kind: hive.ReadsScriptTable, Detail: name}
	case t.files == "":
		note(&c.made, name)
		return build.Select(itemsOver(t.own, &hive.Table{}), "", ""), nil
	default:
		note(&c.reads, t.files)
		return r.overFiles(ctx, t.own, t.files, "")
	}
	return "", nil
}

func hasColumns(table *hive.Table) bool {
	return len(table.Columns) > 0 && !slices.Contains(table.Columns, "") && !slices.Contains(table.Columns, "*")
}

// overFiles returns a query for the rows of one of the server's tables, under the definition that the script has given it.
func (r *dryRun) overFiles(ctx context.Context, table *hive.Table, files string, filter build.Filter) (string, error) {
	stored, err := r.onServer(ctx, files)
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
func (r *dryRun) renamed(ctx context.Context, scope catalog.Scope, query string, kind func(column int) string, names []string) (string, error) {
	own, err := r.outputNames(ctx, scope, "", query)
	if len(own) != len(names) {
		return "", err
	}
	items := make([]build.Item, len(names))
	for i, name := range names {
		items[i] = build.Item{Value: build.Cast(hql.QuoteName(own[i]), kind(i)), Name: name}
	}
	return build.Select(items, "("+query+")", ""), nil
}

// outputNames returns nil where Hive refuses the query.
func (r *dryRun) outputNames(ctx context.Context, scope catalog.Scope, with, query string) ([]string, error) {
	names, err := r.catalog.OutputNames(ctx, r.anywhere(r.lenient(scope)), with, query, "a query of the script")
	if catalog.Rejection(err) != nil {
		return nil, nil //nolint:nilerr // The statement's own plan says why.
	}
	return names, err
}

// verdictOnView compiles the query of a view that reads what the script has made.
func (r *dryRun) verdictOnView(ctx context.Context, query string, line int) (hive.Gap, error) {
	c, err := r.cover(ctx, hql.Parse(query), hql.ReturnsText)
	if err != nil || c.gap.Kind == hive.Rejected {
		return c.gap, err
	}
	if c.gap.Kind != hive.NoGap {
		return hive.Gap{}, nil
	}
	rejection, err := r.compile(ctx, r.lenient(r.scope()), c.command.WithoutTargets(func(int) bool { return false }), line)
	if rejection == nil || c.mayHaveCaused(rejection) {
		return hive.Gap{}, err
	}
	return r.refusal(rejection), nil
}

// mayHaveCaused reports a refusal that may be of a stand-in, and not of what it stands for.
func (c *cover) mayHaveCaused(rejection *catalog.RequestError) bool {
	const invalidColumn, invalidAlias, invalidFunction = 10002, 10004, 10011
	names := rejection.TableNotFound() || slices.Contains([]int{invalidColumn, invalidAlias, invalidFunction}, rejection.Code)
	// A subquery has no virtual columns.
	return c.function != "" && !names || strings.Contains(rejection.Message, "__") && strings.Contains(rejection.Message, "nvalid")
}
