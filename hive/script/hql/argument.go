package hql

import (
	"fmt"
	"strings"
)

// ParseTableName reads table or database.table, with or without backticks, as typed on a command line.
func ParseTableName(s string) (TableName, error) {
	s = strings.TrimSpace(s)
	t := tokenize(s)
	name, end := t.tableName(0)
	pieces := []string{t.written(span{0, 1}), t.written(span{1, 2}), t.written(span{2, 3})}
	valid := end == t.count() && (end == 1 || end == 3) && s == strings.Join(pieces, "") && !strings.Contains(name.Database+name.Name, ".")
	for i := 0; valid && i < end; i += 2 {
		valid = t.kind(i) != tokenPlaceholder && !t.list[i].unclosed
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

// CheckPredicate refuses text that is not one balanced expression, which can
// stand in parentheses after WHERE. Substitute its variables first.
func CheckPredicate(s string) error {
	if fault := predicateFault(s); fault != "" {
		return fmt.Errorf("bad predicate %q: %s", s, fault)
	}
	return nil
}

func predicateFault(s string) string {
	if strings.Contains(s, "${") {
		return "it has an unresolved variable"
	}
	// Hive would take the second byte of a GBK character for a backslash.
	if strings.ToValidUTF8(s, "") != s {
		return "it is not UTF-8"
	}
	for l := (lexer{text: s, delimiter: ";"}); !l.done(); {
		switch t := l.next(); {
		case t.unclosed:
			return "unterminated " + describeOpener(t.kind)
		case t.kind == tokenDelimiter:
			return "it has a semicolon"
		case t.kind == tokenLineComment, t.kind == tokenBlockComment, t.kind == tokenHint:
			return "it has a comment"
		case t.kind == tokenPlaceholder, t.kind == tokenJinjaTag, t.kind == tokenJinjaComment,
			t.kind == tokenString && plainStringSize(s[t.start:]) != int(t.end-t.start):
			return "it has Jinja"
		case s[t.start] == '\\':
			return "it has a backslash outside quotes"
		}
	}
	t := tokenize(s)
	if t.count() == 0 {
		return "it is empty"
	}
	if t.unbalanced {
		return "unbalanced parenthesis or bracket"
	}
	for i := 0; i < t.count(); i = t.skip(i) {
		if clause := t.clauseAt(i); clause != "" {
			return "want only a condition, without " + strings.ToUpper(clause)
		}
	}
	return ""
}

// plainStringSize measures a string as Hive does, knowing nothing of Jinja.
func plainStringSize(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			return i + 1
		case '\\':
			i++
		}
	}
	return -1
}
