package lex

import (
	"strconv"
	"strings"
)

var stringEscapes = map[byte]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}

// UnquoteString returns the value of a closed string literal.
func UnquoteString(literal string) string {
	s := literal[1 : len(literal)-1]
	var b strings.Builder
	for s != "" {
		size := TextSize(s)
		value := s[:size]
		if s[0] == '\\' && len(s) > 1 {
			value, size = unescape(s)
		}
		b.WriteString(value)
		s = s[size:]
	}
	return b.String()
}

func unescape(s string) (value string, size int) {
	if len(s) >= 6 && s[1] == 'u' {
		if code, err := strconv.ParseUint(s[2:6], 16, 16); err == nil {
			return string(rune(code)), 6
		}
	}
	if len(s) >= 4 {
		if code, err := strconv.ParseUint(s[1:4], 8, 7); err == nil {
			return string(rune(code)), 4
		}
	}
	if value, ok := stringEscapes[s[1]]; ok {
		return value, 2
	}
	size = 1 + TextSize(s[1:])
	return s[1:size], size
}

// PlainStringSize measures a string as Hive does, knowing nothing of Jinja.
func PlainStringSize(s string) int {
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
