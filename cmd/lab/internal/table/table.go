// Package table prints the lab's figures as Markdown, aligned so that they also read in a terminal.
package table

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Table has a row for each group of items. A row starts with its labels, and each further column tallies its items.
type Table[T any] struct {
	title   string
	header  []string
	columns []func([]T) any
	rows    [][]string
}

// New returns a table with the headings of its labels.
func New[T any](title string, labels ...string) *Table[T] {
	return &Table[T]{title: title, header: labels}
}

// Column adds a column. All come before the first row.
func (t *Table[T]) Column(heading string, cell func([]T) any) {
	t.header, t.columns = append(t.header, heading), append(t.columns, cell)
}

// Count adds a column of how many items pass a test.
func (t *Table[T]) Count(heading string, test func(T) bool) {
	t.Column(heading, func(items []T) any { return Count(items, test) })
}

// Share adds a column of how many items pass a test, with their percentage.
func (t *Table[T]) Share(heading string, test func(T) bool) {
	t.Column(heading, func(items []T) any { return Share(items, test) })
}

// Add adds the row of some items, unless there are none.
func (t *Table[T]) Add(items []T, labels ...string) {
	if len(items) == 0 {
		return
	}
	for _, cell := range t.columns {
		labels = append(labels, fmt.Sprint(cell(items)))
	}
	t.Row(labels...)
}

// Row adds a row as it is, to a table that only lists.
func (t *Table[T]) Row(cells ...string) { t.rows = append(t.rows, cells) }

func (t *Table[T]) String() string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, cells := range append([][]string{t.header, slices.Repeat([]string{"---"}, len(t.header))}, t.rows...) {
		fmt.Fprintf(aligned, "| %s |\n", strings.Join(cells, "\t| "))
	}
	_ = aligned.Flush() // A builder takes every write.
	return fmt.Sprintf("### %s\n\n%s\n", t.title, &text)
}

// Size is the column of how many items a row has.
func Size[T any](items []T) any { return len(items) }

// Where returns the items that pass a test.
func Where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// Count returns how many items pass a test.
func Count[T any](items []T, test func(T) bool) int { return len(Where(items, test)) }

// Share is Count with its percentage, rounded down so that 100% means all.
func Share[T any](items []T, test func(T) bool) string {
	if len(items) == 0 {
		return "-"
	}
	passed := Count(items, test)
	return fmt.Sprintf("%d (%d%%)", passed, 100*passed/len(items))
}
