package hql

import (
	"strconv"
	"strings"
)

// Rows returns the items of each row of an insert's VALUES, with strings unquoted.
func (c Command) Rows(insert int) [][]string { return c.rows(insert, c.layout.literal) }

func (c Command) rows(insert int, item func(span) string) (rows [][]string) {
	if !c.hasInsert(insert) || !c.Inserts[insert].Values {
		return nil
	}
	l, query := c.layout, c.layout.branches[insert].query
	for _, row := range l.split(span{query.start + 1, query.end}) {
		if l.at(row.start) == "(" {
			row = l.inside(row.start)
		}
		var items []string
		for _, value := range l.split(row) {
			items = append(items, item(value))
		}
		rows = append(rows, items)
	}
	return rows
}

// WithFirstRow returns INSERT ... VALUES as the insert of a SELECT of its first row.
func (c Command) WithFirstRow() string {
	rows := c.rows(0, c.layout.written)
	if len(rows) == 0 {
		return c.layout.text
	}
	return c.layout.written(c.layout.branches[0].head) + " SELECT " + strings.Join(rows[0], ", ")
}

// RowsAsQuery returns a query for the rows of an insert's VALUES, as text, whose plan stays small however many they are.
func (c Command) RowsAsQuery(insert int) string {
	rows := c.rows(insert, c.layout.written)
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
