package hql

import "strings"

// Fingerprint is the same for statements that differ only in white space,
// comments and the case of unquoted words. It joins the tokens with one space;
// each symbol is a token, and quotes, hints and placeholders stay as written.
// Snapshots key plans on it, so it is a stored format.
func Fingerprint(sql string) string {
	var parts []string
	for l := (lexer{text: sql}); !l.done(); {
		switch t := l.next(); t.kind {
		case tokenSpace, tokenNewline, tokenBOM, tokenLineComment, tokenBlockComment, tokenJinjaComment:
		case tokenWord:
			parts = append(parts, lowerASCII(sql[t.start:t.end]))
		default:
			parts = append(parts, sql[t.start:t.end])
		}
	}
	return strings.Join(parts, " ")
}
