package clause

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// TableName names a table or view.
type TableName struct {
	// Database and Name are unquoted and in lower case, but for placeholders. Database may be empty.
	Database, Name string
	// Written is the name as it stands in the statement.
	Written string
}

// String returns database.name, or the name alone, without quotes.
func (n TableName) String() string {
	if n.Database == "" {
		return n.Name
	}
	return n.Database + "." + n.Name
}

// Name returns the token at i unquoted, and in lower case outside placeholders.
func (t *Tokens) Name(i int) string {
	text := t.Between(i, i+1)
	if t.Kind(i) == lex.QuotedName {
		text = strings.ReplaceAll(strings.TrimSuffix(text[1:], "`"), "``", "`")
	}
	if !lex.HasPlaceholder(text) {
		return lex.LowerASCII(text)
	}
	var b strings.Builder
	for text != "" {
		if size := max(lex.VariableSize(text), lex.JinjaSize(text)); size > 0 {
			b.WriteString(text[:size])
			text = text[size:]
		} else {
			b.WriteString(lex.LowerASCII(text[:1]))
			text = text[1:]
		}
	}
	return b.String()
}

// nameEnd returns the index after the dotted name at i.
func (t *Tokens) nameEnd(i int) int {
	for t.At(i+1) == "." && t.IsName(i+2) {
		i += 2
	}
	return i + 1
}

// TableName reads the dotted name at i and returns the index after it.
func (t *Tokens) TableName(i int) (TableName, int) {
	if !t.IsName(i) {
		return TableName{}, i
	}
	end := t.nameEnd(i)
	table := TableName{Name: t.Name(i), Written: t.Between(i, end)}
	if end > i+1 {
		// A third part is an Iceberg branch or metadata table.
		table.Database, table.Name = table.Name, t.Name(i+2)
	} else if database, name, ok := strings.Cut(table.Name, "."); ok && !strings.Contains(database, "{") {
		table.Database, table.Name = database, name // `db.t`, as SHOW CREATE TABLE prints it
	}
	return table, end
}

// firstNames returns the name that starts each entry of the bracket at i.
func (t *Tokens) firstNames(i int) []string {
	var names []string
	for _, entry := range t.Split(t.Inside(i)) {
		names = append(names, t.Name(entry.Start))
	}
	return names
}

// Literal returns the value of a string, alone or after DATE or TIMESTAMP, and other text as written.
func (t *Tokens) Literal(s lex.Span) string {
	if s.End-s.Start == 2 && t.IsOneOf(s.Start, "date", "timestamp") {
		s.Start++
	}
	if s.End-s.Start == 1 && t.Kind(s.Start) == lex.String && !t.List[s.Start].Unclosed {
		return lex.UnquoteString(t.Written(s))
	}
	return t.Written(s)
}

// IsConstant reports an expression that is digits, or one string in single quotes.
func IsConstant(expression string) bool {
	isString := strings.HasPrefix(expression, "'") && strings.Index(expression[1:], "'") == len(expression)-2
	return isString && len(expression) > 1 || expression != "" && lex.RunOf(expression, lex.IsDigit) == len(expression)
}

// Names yields each name in the statement that could be that of a table, a database or a function.
func (l *Layout) Names(yield func(TableName) bool) {
	for i := 0; l != nil && i < l.Count(); {
		name, end := l.TableName(i)
		if end > i && !yield(name) {
			return
		}
		i = max(end, i+1)
	}
}

// Aliases returns the names, in lower case, that follow a table's own in a query.
func (l *Layout) Aliases(table string) (aliases []string) {
	for i := 0; l != nil && i < l.Count(); i++ {
		if next := i + 1; l.IsName(i) && l.Name(i) == table {
			if l.accept(&next, "as"); l.IsName(next) {
				aliases = append(aliases, l.Name(next))
			}
		}
	}
	return aliases
}

// HasPlaceholders reports a variable outside quotes, which Hive cannot parse.
func (l *Layout) HasPlaceholders() bool { return l != nil && l.hasPlaceholderBefore(l.Count()) }

func (t *Tokens) hasPlaceholderBefore(end int) bool {
	return slices.ContainsFunc(t.List[:min(end, t.Count())], func(t lex.Token) bool { return t.Kind == lex.Placeholder })
}

// value is Literal for one token.
func (t *Tokens) value(i int) string { return t.Literal(lex.Span{Start: i, End: i + 1}) }
