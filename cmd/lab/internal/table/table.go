// Package table prints the lab's figures as Markdown, aligned so that they also read in a terminal.
package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// Table is a titled table.
type Table struct {
	title string
	// rows starts with the header and its rule.
	rows [][]string
}

// New returns a table with a header and no rows.
func New(title string, header ...string) *Table {
	return &Table{title, [][]string{header, slices.Repeat([]string{"---"}, len(header))}}
}

// Add adds a row.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = fmt.Sprint(cell)
	}
	t.rows = append(t.rows, row)
}

// Empty reports whether no row was added.
func (t *Table) Empty() bool { return len(t.rows) == 2 }

// Write prints tables.
func Write(w io.Writer, tables ...*Table) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	for _, t := range tables {
		fmt.Fprintf(aligned, "### %s\n\n", t.title)
		if t.Empty() {
			fmt.Fprint(aligned, "None.\n\n")
			continue
		}
		for _, cells := range t.rows {
			fmt.Fprintf(aligned, "| %s |\n", strings.Join(cells, "\t| "))
		}
		fmt.Fprintln(aligned)
	}
	return aligned.Flush()
}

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
