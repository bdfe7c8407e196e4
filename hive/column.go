package hive

import "fmt"

// Column is a column of one of a plan's scans.
type Column struct {
	Scan int    `json:"scan"`
	Name string `json:"name"`
}

// Expr returns the value that is a plain copy of the column.
func (c Column) Expr() Expr {
	return Expr{Text: fmt.Sprintf("«%d.%s»", c.Scan, c.Name), Columns: []Column{c}}
}
