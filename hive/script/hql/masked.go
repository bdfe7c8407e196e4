package hql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/internal/lex"
)

// serial matches a date or a like number in a name, as in staging_20260131 or load_2026_01_31.
var serial = regexp.MustCompile(`\d{4}(_\d\d){1,3}|\d{6,}`)

// MaskSerials puts a ? in the place of each date or long number in a name.
func MaskSerials(name string) string { return serial.ReplaceAllString(name, "?") }

// Masked returns a statement's shape: its tokens with one space between them, names in
// lower case, and one ? for each literal, placeholder or list of those. It leaves out
// comments, hints and DISTRIBUTE BY, which change no row. Runs are kept under it, so it is a stored format.
func Masked(sql string) string {
	t := clause.Tokenize(sql)
	var parts []string
	endsIn := func(tail ...string) bool {
		return len(parts) >= len(tail) && slices.Equal(parts[len(parts)-len(tail):], tail)
	}
	for i := 0; i < t.Count(); i++ {
		word := t.At(i)
		switch kind := t.Kind(i); {
		case t.ClauseAt(i) == "distribute":
			for i += 2; i < t.Count() && t.At(i) != ")" && t.ClauseAt(i) == "" && t.At(i) != "insert"; {
				i = t.Skip(i)
			}
			i--
		case kind == lex.String, kind == lex.Placeholder, kind == lex.Word && '0' <= word[0] && word[0] <= '9':
			if endsIn(".") {
				parts = parts[:len(parts)-1]
			}
			// A sign belongs to its number, and to the exponent in 1e-3.
			if endsIn("-") && len(parts) > 1 && (t.IsOneOf(i-2, "(", ",", "=", "<", ">") || endsIn("?", "-") && strings.HasSuffix(t.At(i-2), "e")) {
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
	for l := (lex.Lexer{Text: sql, MidLine: true}); !l.Done(); {
		t := l.Next()
		if l.MidLine = true; t.Kind == lex.LineComment || t.Kind == lex.BlockComment {
			text.WriteByte(' ')
		} else {
			text.WriteString(sql[t.Start:t.End])
		}
	}
	return strings.Trim(text.String(), lex.WhiteSpace)
}

// MaskStrings puts mask in the place of each string, even one in a comment or in backticks.
// Baselines hold digests of the result, so it is a stored format.
func MaskStrings(sql, mask string) string {
	var patches []lex.Patch
	for i, quotes := 0, `'"`; i < len(sql); i++ {
		if !strings.Contains(quotes, sql[i:i+1]) {
			continue
		}
		if size := lex.PlainStringSize(sql[i:]); size > 0 {
			patches, i = append(patches, lex.Patch{Span: lex.Span{Start: i, End: i + size}, Text: mask}), i+size-1
		} else {
			quotes = strings.Trim(quotes, sql[i:i+1]) // No later one would close either.
		}
	}
	return lex.Patched(sql, lex.Span{End: len(sql)}, patches)
}

// Fingerprint is the same for statements that differ only in white space,
// comments and the case of unquoted words. It joins the tokens with one space;
// each symbol is a token, and quotes, hints and placeholders stay as written.
// Snapshots key plans on it, so it is a stored format.
func Fingerprint(sql string) string {
	var parts []string
	for l := (lex.Lexer{Text: sql}); !l.Done(); {
		switch t := l.Next(); t.Kind {
		case lex.Space, lex.Newline, lex.BOM, lex.LineComment, lex.BlockComment, lex.JinjaComment:
		case lex.Word:
			parts = append(parts, lex.LowerASCII(sql[t.Start:t.End]))
		default:
			parts = append(parts, sql[t.Start:t.End])
		}
	}
	return strings.Join(parts, " ")
}
