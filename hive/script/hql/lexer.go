package hql

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenNone tokenKind = iota
	tokenSpace
	tokenNewline
	tokenBOM
	tokenLineComment
	tokenBlockComment
	tokenJinjaComment
	tokenJinjaTag
	tokenHint
	tokenWord // a keyword, a bare name or digits
	tokenString
	tokenQuotedName
	tokenPlaceholder
	tokenDelimiter
	tokenSymbol
)

const bom = "\uFEFF"

// token holds 32-bit offsets because a statement can have millions of tokens.
type token struct {
	start, end int32
	kind       tokenKind
	unclosed   bool // a quote or comment that runs to the end of the input
}

// lexer cuts text into tokens that cover every byte.
type lexer struct {
	text      string
	offset    int
	delimiter string
	// midLine is set once the line holds more than white space.
	midLine bool
	// verbatim is set in commands that Hive does not lex, where /data/*/x is a path.
	verbatim bool
}

func (l *lexer) done() bool { return l.offset >= len(l.text) }

func (l *lexer) next() token {
	rest := l.text[l.offset:]
	kind, size := l.scan(rest)
	unclosed := size < 0
	if unclosed {
		size = len(rest)
	}
	t := token{start: int32(l.offset), end: int32(l.offset + size), kind: kind, unclosed: unclosed}
	l.offset += size
	if kind != tokenSpace && kind != tokenBOM {
		l.midLine = kind != tokenNewline
	}
	return t
}

// scan returns the kind and size of the token that starts s, with size -1 if it never closes.
func (l *lexer) scan(s string) (tokenKind, int) {
	switch c := s[0]; {
	case isBlank(c):
		return tokenSpace, runOf(s, isBlank)
	case c == '\n' || c == '\r':
		return tokenNewline, newlineSize(s)
	case l.delimiter != "" && c == l.delimiter[0] && strings.HasPrefix(s, l.delimiter):
		return tokenDelimiter, len(l.delimiter)
	case strings.HasPrefix(s, bom):
		return tokenBOM, len(bom)
	case isWordByte(c):
		return tokenWord, wordSize(s)
	case c == '\'' || c == '"':
		return l.scanString(s)
	case strings.HasPrefix(s, "--"), c == '#' && !l.midLine:
		return tokenLineComment, lineSize(s)
	case c == '\\' && len(s) > 1 && strings.IndexByte(`;'"\`, s[1]) >= 0:
		return tokenSymbol, 2
	case c == '$':
		if size := variableSize(s); size > 0 {
			return tokenPlaceholder, size
		}
	case c == '{':
		return scanJinja(s)
	case c == '`' && !l.verbatim:
		return tokenQuotedName, quotedNameSize(s)
	case strings.HasPrefix(s, "/*+") && !l.verbatim:
		return tokenHint, blockCommentSize(s)
	case strings.HasPrefix(s, "/*") && !l.verbatim:
		return tokenBlockComment, blockCommentSize(s)
	}
	return tokenSymbol, 1
}

func (l *lexer) scanString(s string) (tokenKind, int) {
	size := stringSize(s)
	if l.verbatim && (size < 0 || strings.ContainsAny(s[:size], "\r\n")) {
		// Beeline ends SET name=it's; at the end of its line, lone quote or not.
		if line, ok := strings.CutSuffix(strings.TrimRight(s[:lineSize(s)], " \t"), l.delimiter); ok {
			return tokenString, len(line)
		}
	}
	return tokenString, size
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\f' || c == '\v' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) }

func isWordByte(c byte) bool { return isNameByte(c) || c >= utf8.RuneSelf }

func runOf(s string, accept func(byte) bool) int {
	n := 0
	for n < len(s) && accept(s[n]) {
		n++
	}
	return n
}

// lineSize is the length of the first line without its ending. Beeline also ends a line at a lone CR.
func lineSize(s string) int {
	return runOf(s, func(c byte) bool { return c != '\n' && c != '\r' })
}

// newlineSize is the length of the line ending that starts s, or 0.
func newlineSize(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return 2
	case s != "" && (s[0] == '\n' || s[0] == '\r'):
		return 1
	}
	return 0
}

// sizeThrough measures s through closer, looking past a two-byte opener.
func sizeThrough(s, closer string) int {
	i := strings.Index(s[2:], closer)
	if i < 0 {
		return -1
	}
	return 2 + i + len(closer)
}

// blockCommentSize measures a comment or hint. They nest, as in Hive's lexer.
func blockCommentSize(s string) int {
	depth := 0
	for i := 0; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// textSize measures one ASCII byte or one run of other characters. In GBK a
// character's second byte can be a backslash, a backtick or a brace, so a run
// that is not UTF-8 and ends halfway through a pair takes that byte too.
func textSize(s string) int {
	n := runOf(s, func(c byte) bool { return c >= utf8.RuneSelf })
	if n == 0 {
		return 1
	}
	if n%2 == 1 && n < len(s) && s[n] >= '@' && !utf8.ValidString(s[:n]) {
		n++
	}
	return n
}

func wordSize(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) && !strings.HasPrefix(s[n:], bom) {
		if s[n] < utf8.RuneSelf {
			n++
		} else {
			n += textSize(s[n:])
		}
	}
	return n
}

func stringSize(s string) int {
	for i := 1; i < len(s); {
		switch c := s[i]; {
		case c == s[0]:
			return i + 1
		case c == '\\' && i+1 < len(s):
			i += 1 + textSize(s[i+1:])
		case c == '{':
			// '{{ params['day'] }}' is one string once Jinja has run.
			i += max(1, jinjaExpressionSize(s[i:], s[0]))
		case c < utf8.RuneSelf:
			i++
		default:
			i += textSize(s[i:])
		}
	}
	return -1
}

func quotedNameSize(s string) int {
	for i := 1; i < len(s); {
		switch {
		case strings.HasPrefix(s[i:], "``"):
			i += 2
		case s[i] == '`':
			return i + 1
		default:
			i += textSize(s[i:])
		}
	}
	return -1
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c | 0x20
		}
	}
	return string(b)
}
