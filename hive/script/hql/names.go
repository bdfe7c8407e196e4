package hql

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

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

// QuoteName puts one identifier in backticks. The result cannot end early, but
// Hive has no escapes inside backticks: check a name from outside with CheckName.
func QuoteName(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// SetStatement returns a SET without its terminator. SET has no quoting, so the key and the value stand as they are.
func SetStatement(key, value string) string { return "SET " + key + "=" + value }

// CheckName refuses an identifier that Beeline would cut or Hive would substitute even in backticks.
func CheckName(name string) error {
	if name == "" {
		return errors.New("name is empty")
	}
	for _, unsafe := range []string{";", "'", `"`, `\`, "--", "/*", "${", "{{", "{%", "{#"} {
		if strings.Contains(name, unsafe) {
			return fmt.Errorf("name %q holds %q, which backticks do not protect", name, unsafe)
		}
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("name %q holds a character that is not printable UTF-8", name)
	}
	return nil
}

// QuoteString returns a string literal that Beeline, Hive and Jinja all leave whole.
func QuoteString(s string) string {
	var b strings.Builder
	b.WriteByte('\'')
	previous := rune(0)
	for _, r := range s {
		// Octal, because Beeline takes the quote of '\\' as escaped.
		if r < ' ' || r == 0x7f || strings.ContainsRune(`'"\;${`, r) || r == '-' && previous == '-' {
			fmt.Fprintf(&b, `\%03o`, r)
		} else {
			b.WriteRune(r)
		}
		previous = r
	}
	b.WriteByte('\'')
	return b.String()
}

var commentBreaker = strings.NewReplacer("{{", "{ {", "{%", "{ %", "{#", "{ #", "${", "$ {")

// CommentText makes any text safe after "-- " on one line. Beeline's line
// editor acts on control characters, Jinja and Oozie expand placeholders even in
// comments, and hiveset reads its own directives.
func CommentText(s string) string {
	s = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, s)
	s = commentBreaker.Replace(commentBreaker.Replace(s)) // twice, for overlaps such as {{{
	s = strings.TrimRight(s, ` \`)
	if word := strings.TrimLeft(s, "-# "); strings.HasPrefix(lex.LowerASCII(word), directivePrefix) {
		return "(" + s + ")"
	}
	return s
}

// SplitTypes cuts a list of types at the separators outside <> and ().
func SplitTypes(list string, separator byte) (types []string) {
	depth, start := 0, 0
	for i := range len(list) {
		switch c := list[i]; {
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		case c == separator && depth == 0:
			types, start = append(types, list[start:i]), i+1
		}
	}
	return append(types, list[start:])
}
