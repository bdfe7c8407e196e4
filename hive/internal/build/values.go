package build

import (
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Rows returns the items of each row of an insert's VALUES, with strings unquoted.
func Rows(c hql.Command, insert int) [][]string { return rowItems(c, insert, c.Layout.Literal) }

func rowItems(c hql.Command, insert int, item func(lex.Span) string) (rows [][]string) {
	l, b := c.Layout, c.Layout.BranchAt(insert)
	if b == nil {
		return nil
	}
	for _, row := range l.Rows(b) {
		if l.At(row.Start) == "(" {
			row = l.Inside(row.Start)
		}
		var items []string
		for _, value := range l.Split(row) {
			items = append(items, item(value))
		}
		rows = append(rows, items)
	}
	return rows
}

// WithFirstRow returns INSERT ... VALUES as the insert of a SELECT of its first row.
func WithFirstRow(c hql.Command) string {
	rows := rowItems(c, 0, c.Layout.Written)
	if len(rows) == 0 {
		return c.Layout.Text
	}
	return c.Layout.Written(c.Layout.Branches[0].Head) + " SELECT " + strings.Join(rows[0], ", ")
}

// RowsAsQuery returns a query for the rows of an insert's VALUES, as text, whose plan stays small however many they are.
func RowsAsQuery(c hql.Command, insert int) string {
	rows := rowItems(c, insert, c.Layout.Written)
	if len(rows) == 0 {
		return ""
	}
	var items []string
	for column := range rows[0] {
		choices := []string{"n + 1"}
		for _, row := range rows {
			choices = append(choices, "CAST("+row[min(column, len(row)-1)]+" AS STRING)")
		}
		items = append(items, "elt("+strings.Join(choices, ", ")+") AS c"+strconv.Itoa(column))
	}
	return "SELECT " + strings.Join(items, ", ") + " FROM (SELECT posexplode(split(space(" + strconv.Itoa(len(rows)-1) + "), ' ')) AS (n, blank)) numbers"
}
