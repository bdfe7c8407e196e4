// Package lex cuts HQL into tokens as Beeline and Hive do, and says where its variables and Jinja tags are.
package lex

import (
	"strings"
	"unicode/utf8"
)

// Kind is the sort of a token.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	Space
	Newline
	BOM
	LineComment
	BlockComment
	JinjaComment
	JinjaTag
	Hint
	Word // a keyword, a bare name or digits
	String
	QuotedName
	Placeholder
	Delimiter
	Symbol
)

const bom = "\uFEFF"

// WhiteSpace holds the blanks and the line endings.
const WhiteSpace = " \t\f\v\r\n"

// Token holds 32-bit offsets because a statement can have millions of tokens.
type Token struct {
	Start, End int32
	Kind       Kind
	Unclosed   bool // a quote or comment that runs to the end of the input
}

// Lexer cuts text into tokens that cover every byte.
type Lexer struct {
	Text      string
	Offset    int
	Delimiter string
	// MidLine is set once the line holds more than white space.
	MidLine bool
	// Verbatim is set in commands that Hive does not lex, where /data/*/x is a path.
	Verbatim bool
}

// Done reports the end of the text.
func (l *Lexer) Done() bool { return l.Offset >= len(l.Text) }

// Next returns the token at the offset, and moves past it.
func (l *Lexer) Next() Token {
	rest := l.Text[l.Offset:]
	kind, size := l.scan(rest)
	unclosed := size < 0
	if unclosed {
		size = len(rest)
	}
	t := Token{Start: int32(l.Offset), End: int32(l.Offset + size), Kind: kind, Unclosed: unclosed}
	l.Offset += size
	if kind != Space && kind != BOM {
		l.MidLine = kind != Newline
	}
	return t
}

// scan returns the kind and size of the token that starts s, with size -1 if it never closes.
func (l *Lexer) scan(s string) (Kind, int) {
	switch c := s[0]; {
	case IsBlank(c):
		return Space, RunOf(s, IsBlank)
	case c == '\n' || c == '\r':
		return Newline, NewlineSize(s)
	case l.Delimiter != "" && c == l.Delimiter[0] && strings.HasPrefix(s, l.Delimiter):
		return Delimiter, len(l.Delimiter)
	case strings.HasPrefix(s, bom):
		return BOM, len(bom)
	case IsWordByte(c):
		return Word, wordSize(s)
	case c == '\'' || c == '"':
		return l.scanString(s)
	case strings.HasPrefix(s, "--"), c == '#' && !l.MidLine:
		return LineComment, LineSize(s)
	case c == '\\' && len(s) > 1 && strings.IndexByte(`;'"\`, s[1]) >= 0:
		return Symbol, 2
	case c == '$':
		if size := VariableSize(s); size > 0 {
			return Placeholder, size
		}
	case c == '{':
		return scanJinja(s)
	case c == '`' && !l.Verbatim:
		return QuotedName, quotedNameSize(s)
	case strings.HasPrefix(s, "/*+") && !l.Verbatim:
		return Hint, blockCommentSize(s)
	case strings.HasPrefix(s, "/*") && !l.Verbatim:
		return BlockComment, blockCommentSize(s)
	}
	return Symbol, 1
}

func (l *Lexer) scanString(s string) (Kind, int) {
	size := StringSize(s)
	if l.Verbatim && (size < 0 || strings.ContainsAny(s[:size], "\r\n")) {
		// Beeline ends SET name=it's; at the end of its line, lone quote or not.
		if line, ok := strings.CutSuffix(strings.TrimRight(s[:LineSize(s)], " \t"), l.Delimiter); ok {
			return String, len(line)
		}
	}
	return String, size
}

// IsBlank reports white space within a line.
func IsBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\f' || c == '\v' }

// IsDigit reports 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

// IsNameByte reports an ASCII letter, a digit or _.
func IsNameByte(c byte) bool { return isLetter(c) || IsDigit(c) }

// IsWordByte also takes any byte beyond ASCII.
func IsWordByte(c byte) bool { return IsNameByte(c) || c >= utf8.RuneSelf }

// RunOf counts the accepted bytes that start s.
func RunOf(s string, accept func(byte) bool) int {
	n := 0
	for n < len(s) && accept(s[n]) {
		n++
	}
	return n
}

// LineSize is the length of the first line without its ending. Beeline also ends a line at a lone CR.
func LineSize(s string) int {
	return RunOf(s, func(c byte) bool { return c != '\n' && c != '\r' })
}

// NewlineSize is the length of the line ending that starts s, or 0.
func NewlineSize(s string) int {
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

// TextSize measures one ASCII byte or one run of other characters. In GBK a
// character's second byte can be a backslash, a backtick or a brace, so a run
// that is not UTF-8 and ends halfway through a pair takes that byte too.
func TextSize(s string) int {
	n := RunOf(s, func(c byte) bool { return c >= utf8.RuneSelf })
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
	for n < len(s) && IsWordByte(s[n]) && !strings.HasPrefix(s[n:], bom) {
		if s[n] < utf8.RuneSelf {
			n++
		} else {
			n += TextSize(s[n:])
		}
	}
	return n
}

// StringSize measures the string literal that starts s, or returns -1 if it never closes.
func StringSize(s string) int {
	for i := 1; i < len(s); {
		switch c := s[i]; {
		case c == s[0]:
			return i + 1
		case c == '\\' && i+1 < len(s):
			i += 1 + TextSize(s[i+1:])
		case c == '{':
			// '{{ params['day'] }}' is one string once Jinja has run.
			i += max(1, jinjaExpressionSize(s[i:], s[0]))
		case c < utf8.RuneSelf:
			i++
		default:
			i += TextSize(s[i:])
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
			i += TextSize(s[i:])
		}
	}
	return -1
}

// LowerASCII keeps every offset, which strings.ToLower does not.
func LowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c | 0x20
		}
	}
	return string(b)
}

// DescribeOpener names, for a message, what opens a token that is not closed.
func DescribeOpener(kind Kind) string {
	switch kind {
	case String:
		return "quote"
	case QuotedName:
		return "backtick quote"
	case BlockComment, Hint:
		return "comment"
	case JinjaComment:
		return "Jinja comment"
	default:
		return "Jinja tag"
	}
}
