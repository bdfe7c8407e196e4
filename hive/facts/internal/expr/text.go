package expr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/build"
)

const (
	placeholder = `«[^»]*»`
	name        = `[\pL_$][\pL\w$.]*`
)

var (
	// A column with its struct fields, a quoted constant, Hive 2's bare date, a number, a name or an operator.
	token = regexp.MustCompile(placeholder + `(?:\.\w+)*|[A-Z]*'[^']*'|\d{4}-\d\d-\d\d(?: [\d:.]+)?|-?\d[\w.]*|(` +
		name + `)|<=>|[<>!=]=|<>|\|\||\S`)
	outsidePlaceholders = regexp.MustCompile(`(?:^|»)[^«]+`)
	// Hive adds these to every join key; they rule out no value but NULL.
	notNullTest = regexp.MustCompile(`(?:\w+\(\w+\)|[\w.]+) is not null`)
	literal     = regexp.MustCompile(`(?s)^(?:[A-Z]*'.*'|[\w.: +-]+)$`)
)

// rewrite replaces each token, and keeps the spaces between them. A name before a bracket is a call, not a name.
func rewrite(text string, replace func(token string, isName bool) string) string {
	var out strings.Builder
	end := 0
	for _, at := range token.FindAllStringSubmatchIndex(text, -1) {
		out.WriteString(text[end:at[0]])
		end = at[1]
		out.WriteString(replace(text[at[0]:end], at[2] >= 0 && !strings.HasPrefix(text[end:], "(")))
	}
	return out.String() + text[end:]
}

// Substitute replaces each name that is not a function's: an operator's column, or a [Keyword].
func Substitute(text string, replace func(name string) string) string {
	return rewrite(text, func(token string, isName bool) string {
		if isName {
			return replace(token)
		}
		return token
	})
}

// Names returns those that [Substitute] would replace.
func Names(text string) (names []string) {
	Substitute(text, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

var lowerKeywords = strings.Fields("and or not is null true false like rlike regexp pmod div mod")

// Keyword reports a word of Hive's rendering. Columns are never in upper case.
func Keyword(name string) bool {
	return strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" || slices.Contains(lowerKeywords, name)
}

// SQL returns a value as a statement can hold it, with something in the place of each of its columns.
func SQL(value hive.Expr, column func(hive.Column) string) string {
	return rewrite(value.Text, func(token string, _ bool) string {
		if at := slices.IndexFunc(value.Columns, func(c hive.Column) bool { return c.Expr().Text == token }); at >= 0 {
			return column(value.Columns[at])
		}
		return cmp.Or(castFunctions[token], token)
	})
}

// Masked returns the text with all but its columns masked. A secret may hold quotes, and so span several tokens.
func Masked(text string, mask func(string) string) string {
	return outsidePlaceholders.ReplaceAllStringFunc(text, mask)
}

// WithoutNullTests returns a predicate with true for each test that a column, or a cast of one, is not NULL.
func WithoutNullTests(predicate string) string {
	return notNullTest.ReplaceAllString(predicate, "true")
}

// Literal reports a value that the compiler has worked out.
func Literal(text string) bool { return literal.MatchString(text) }

var randomCalls = strings.Fields("rand( uuid( reflect( java_method( unix_timestamp() surrogate_key(")

// Random reports an expression that may have two values for one row.
func Random(text string) bool {
	own := strings.ReplaceAll(text, build.StandInCall, "")
	return slices.ContainsFunc(randomCalls, func(call string) bool { return strings.Contains(own, call) })
}

// TypeMark follows each expression in an operator's list.
const TypeMark = " (type: "

// List splits "a (type: int), f(b, c) (type: string)" into its expressions.
func List(list string) []string {
	var items []string
	for from := 0; ; {
		at := strings.Index(list[from:], TypeMark)
		if at < 0 {
			return items
		}
		at += from
		end := closingParenthesis(list, at+1)
		rest, more := strings.CutPrefix(list[end:], ", ")
		if !more && rest != "" {
			from = at + 1
			continue
		}
		items = append(items, list[:at])
		list, from = rest, 0
	}
}

// closingParenthesis returns the offset after the match of text[open].
func closingParenthesis(text string, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// Plain returns the column that the value is a copy of, if it is one.
func Plain(e hive.Expr) (hive.Column, bool) {
	if len(e.Columns) == 1 && e.Text == e.Columns[0].Expr().Text {
		return e.Columns[0], true
	}
	return hive.Column{}, false
}

// OfPartitionColumns reports whether a value depends on the partition columns
// of one scan and on nothing else.
func OfPartitionColumns(p *hive.Plan, e hive.Expr) bool {
	for _, column := range e.Columns {
		table := p.Scans[column.Scan].Table
		if column.Scan != e.Columns[0].Scan || table == nil || !table.IsPartitionColumn(column.Name) {
			return false
		}
	}
	return !e.Opaque
}

// OfFeed returns a feed's partition values, filters and keys.
func OfFeed(feed hive.Feed) (values []*hive.Expr) {
	for _, list := range [][]hive.Expr{feed.Columns, feed.Filters} {
		for i := range list {
			values = append(values, &list[i])
		}
	}
	for i := range feed.Matches {
		values = append(values, &feed.Matches[i].Key, &feed.Matches[i].Among)
	}
	return values
}
