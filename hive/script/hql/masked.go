package hql

import (
	"regexp"
	"slices"
	"strings"
)

// serial matches a date or a like number in a name, as in staging_20260131 or load_2026_01_31.
var serial = regexp.MustCompile(`\d{4}(_\d\d){1,3}|\d{6,}`)

// MaskSerials puts a ? in the place of each date or long number in a name.
func MaskSerials(name string) string { return serial.ReplaceAllString(name, "?") }

// Masked returns a statement's shape: its tokens with one space between them, names in
// lower case, and one ? for each literal, placeholder or list of those. It leaves out
// comments, hints and DISTRIBUTE BY, which change no row. Runs are kept under it, so it is a stored format.
func Masked(sql string) string {
	t := tokenize(sql)
	var parts []string
	endsIn := func(tail ...string) bool {
		return len(parts) >= len(tail) && slices.Equal(parts[len(parts)-len(tail):], tail)
	}
	for i := 0; i < len(t.list); i++ {
		word := t.lower[t.list[i].start:t.list[i].end]
		switch kind := t.kind(i); {
		case t.clauseAt(i) == "distribute":
			for i += 2; i < len(t.list) && t.at(i) != ")" && t.clauseAt(i) == "" && t.at(i) != "insert"; {
				i = t.skip(i)
			}
			i--
		case kind == tokenString, kind == tokenPlaceholder, kind == tokenWord && '0' <= word[0] && word[0] <= '9':
			if endsIn(".") {
				parts = parts[:len(parts)-1]
			}
			// A sign belongs to its number, and to the exponent in 1e-3.
			if endsIn("-") && len(parts) > 1 && (t.isOneOf(i-2, "(", ",", "=", "<", ">") || endsIn("?", "-") && strings.HasSuffix(t.at(i-2), "e")) {
				parts = parts[:len(parts)-1]
			}
			if endsIn("?", ",") {
				parts = parts[:len(parts)-1]
			}
			if !endsIn("?") {
				parts = append(parts, "?")
			}
		default:
			parts = append(parts, MaskSerials(strings.Trim(word, "`")))
			if endsIn("(", "?", ")", ",", "(", "?", ")") {
				parts = parts[:len(parts)-4]
			}
		}
	}
	return strings.Join(parts, " ")
}

// WithoutComments returns one statement, as a client sends it, in the form of [Statement.Text].
func WithoutComments(sql string) string {
	var text strings.Builder
	for l := (lexer{text: sql, midLine: true}); !l.done(); {
		t := l.next()
		if l.midLine = true; t.kind == tokenLineComment || t.kind == tokenBlockComment {
			text.WriteByte(' ')
		} else {
			text.WriteString(sql[t.start:t.end])
		}
	}
	return strings.Trim(text.String(), whiteSpace)
}
