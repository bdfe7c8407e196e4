package tune

import (
	"slices"
	"strings"
)

// selectItem is one entry of a select list. Its name is "" where it has none.
type selectItem struct{ name, text string }

// selectList returns a write's select list with a star over one table written
// out, or nil where the write has no clause or a star cannot be.
func selectList(s *statement, write int) (items []selectItem) {
	clause := s.clause(write)
	if clause == nil {
		return nil
	}
	for i, name := range clause.Selected {
		if name != "*" {
			items = append(items, selectItem{name, clause.SelectedText[i]})
			continue
		}
		columns := starColumns(s)
		target := s.Inserts[write]
		// The target's width must agree that the star stands for these.
		if columns == nil || target.Table == nil || len(clause.Selected)-1+len(columns) != len(target.Table.Columns)+len(target.DynamicColumns) {
			return nil
		}
		for _, column := range columns {
			items = append(items, selectItem{column, column})
		}
	}
	return items
}

// starColumns returns the columns of the one table that a statement reads, or nil if it reads more or a view.
func starColumns(s *statement) []string {
	inputs := s.inputs()
	if len(inputs) != 1 || len(s.Command.Reads) != 1 || !strings.HasSuffix(inputs[0].Table.Name, "."+s.Command.Reads[0].Name) {
		return nil
	}
	return slices.Concat(inputs[0].Table.Columns, inputs[0].Table.PartitionColumns)
}
