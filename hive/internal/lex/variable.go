package lex

import "strings"

// MaxVariableDepth is how deeply variables may nest: the default of hive.variable.substitute.depth.
const MaxVariableDepth = 40

// VariableSize measures the ${name} that starts s, nested ones included, or returns 0.
func VariableSize(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case strings.HasPrefix(s[i:], "${"):
			// Giving up on depth keeps a run of openers from being scanned once for each.
			if depth++; depth > MaxVariableDepth {
				return 0
			}
			i++
		case depth == 0 || endsVariable(c):
			return 0
		case c == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// endsVariable reports a byte that shows ${ to be plain text.
func endsVariable(c byte) bool {
	return c <= ' ' || c == '$' || c == ';' || c == '\'' || c == '"' || c == '`'
}

// HasPlaceholder reports the opening of a variable or of a Jinja expression.
func HasPlaceholder(s string) bool {
	return strings.Contains(s, "${") || HasTag(s, Tag.IsExpression)
}

// NestsTooDeep tells why VariableSize gave up on the opener that starts text.
func NestsTooDeep(text string) bool {
	for depth := 0; depth <= MaxVariableDepth; depth++ {
		if !strings.HasPrefix(text, "${") {
			return false
		}
		text = text[2:]
		text = text[RunOf(text, func(c byte) bool { return c != '}' && !endsVariable(c) }):]
	}
	return true
}
