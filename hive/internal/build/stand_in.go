package build

import (
	"cmp"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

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
