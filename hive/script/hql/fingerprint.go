package hql

import (
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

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
