package hql

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/internal/lex"
)

// ParseTableName reads table or database.table, with or without backticks, as typed on a command line.
func ParseTableName(s string) (TableName, error) {
	s = strings.TrimSpace(s)
	t := clause.Tokenize(s)
	name, end := t.TableName(0)
	pieces := []string{t.Between(0, 1), t.Between(1, 2), t.Between(2, 3)}
	valid := end == t.Count() && (end == 1 || end == 3) && s == strings.Join(pieces, "") && !strings.Contains(name.Database+name.Name, ".")
	for i := 0; valid && i < end; i += 2 {
		valid = t.Kind(i) != lex.Placeholder && !t.List[i].Unclosed
	}
	if !valid {
		return TableName{}, fmt.Errorf("bad table name %q: want table or database.table", s)
	}
	err := CheckName(name.Name)
	if err == nil && strings.Contains(s, ".") {
		err = CheckName(name.Database)
	}
	if err != nil {
		return TableName{}, fmt.Errorf("bad table name: %w", err)
	}
	return name, nil
}

// PlainColumn returns the column's name if an expression is just that, perhaps qualified, in letters, digits and _.
func PlainColumn(expression string) string {
	t := clause.Tokenize(expression)
	name, end := t.TableName(0)
	parts := name.Database + name.Name
	if end > 3 || name.Written != expression || strings.ContainsAny(expression, lex.WhiteSpace+"/") || lex.RunOf(parts, lex.IsNameByte) < len(parts) {
		return ""
	}
	return name.Name
}
