package build

import (
	"cmp"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// Explain plans a statement.
func Explain(sql string) string { return "EXPLAIN " + sql }

// ExplainExtended is Explain with the partitions, paths and properties.
func ExplainExtended(sql string) string { return "EXPLAIN EXTENDED " + sql }

// SelectAll reads every column of a table.
func SelectAll(table string, f Filter) string { return "SELECT * FROM " + Table(table) + f.clause() }

// ScanEach reads several tables in one query, and none of their columns.
func ScanEach(tables []string, f Filter) string {
	selects := make([]string, len(tables))
	for i, table := range tables {
		selects[i] = "SELECT 1 FROM " + Table(table) + f.clause()
	}
	return strings.Join(selects, " UNION ALL ")
}

// InsertColumns copies some columns from one table to another.
func InsertColumns(into string, columns []string, from string, f Filter) string {
	return "INSERT INTO " + Table(into) + " SELECT " + quotedNames(columns) + " FROM " + Table(from) + f.clause()
}

// Constants selects expressions, which are SQL already, from no table.
func Constants(expressions []string) string { return "SELECT " + strings.Join(expressions, ", ") }

// PartitionValue returns a partition's value as an expression of type STRING.
func PartitionValue(value string) string {
	if value == DefaultPartition {
		return "CAST(NULL AS STRING)"
	}
	return hql.QuoteString(value)
}

// Query is a user's query, as [QueryOf] gives it.
type Query struct{ With, Body string }

// Selecting returns a query for one of its columns, whose name needs no quotes.
func (q Query) Selecting(column string) string {
	return q.With + " SELECT " + column + " FROM (" + q.Body + ") x"
}

// Commonest selects a column's commonest value, its rows, and all the rows.
func Commonest(table, column string, f Filter) string {
	key := hql.QuoteName(column)
	return "SELECT top.col2, top.col1, total FROM (SELECT max(struct(n, k)) AS top, sum(n) AS total FROM (SELECT CAST(" + key +
		" AS STRING) AS k, count(*) AS n FROM " + Table(table) + f.clause() + " GROUP BY " + key + ") counts) one"
}

// StandIn takes the place of a table that does not exist yet.
type StandIn struct {
	Name    string
	Columns []string
}

// Over returns the query with a CTE for each stand-in. Their values are random,
// since the optimizer would prune the other tables by constants.
func (q Query) Over(standIns []StandIn) string {
	var tables []string
	for _, standIn := range standIns {
		var items []string
		for _, column := range standIn.Columns {
			items = append(items, "CAST(rand() AS STRING) AS "+hql.QuoteName(column))
		}
		tables = append(tables, hql.QuoteName(standIn.Name)+" AS ("+Constants(items)+")")
	}
	if q.With != "" {
		tables = append(tables, q.With[len("WITH"):])
	}
	return "WITH " + strings.Join(tables, ", ") + "\n" + q.Body
}

// Item is one entry of a select list. Its value is SQL already.
type Item struct{ Value, Name string }

// Select returns a query for the items from a table or a query in parentheses, which is SQL already, or from "".
func Select(items []Item, from string, f Filter) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = item.Value + " AS " + hql.QuoteName(item.Name)
	}
	if from == "" {
		return Constants(list)
	}
	return Constants(list) + " FROM " + from + " hiveset_rows" + f.clause()
}

// UnionAll returns a query for the rows of all the queries.
func UnionAll(queries []string) string { return strings.Join(queries, "\nUNION ALL ") }

// Cast returns a value, which is SQL already, as a type. It leaves one of a nested or unknown type as it is.
func Cast(value, kind string) string {
	if kind == "" || strings.Contains(kind, "<") || kind == "void" {
		return value
	}
	return "CAST(" + value + " AS " + kind + ")"
}

// AnyValue returns a value of a type, of which the optimizer knows nothing. The unknown type is a string.
func AnyValue(kind string) string {
	name, inner, _ := strings.Cut(strings.TrimSuffix(kind, ">"), "<")
	var parts []string
	for _, part := range hql.SplitTypes(inner, ',') {
		if field, of, _ := strings.Cut(part, ":"); name == "struct" {
			parts = append(parts, hql.QuoteString(field), AnyValue(of))
		} else if inner != "" {
			parts = append(parts, AnyValue(part))
		}
	}
	if maker := map[string]string{"array": "array(", "map": "map(", "struct": "named_struct(", "uniontype": "create_union(0, "}[name]; maker != "" {
		return maker + strings.Join(parts, ", ") + ")"
	}
	return Cast("CAST(rand() AS STRING)", cmp.Or(kind, "string"))
}

// Nothing returns a query that has the items for its columns, and no row.
func Nothing(items []Item) string { return Select(items, "("+Constants([]string{"1"})+")", "1 = 0") }
