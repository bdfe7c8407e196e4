package hql

import "strings"

// variableSize measures the ${name} that starts s, nested ones included, or returns 0.
func variableSize(s string) int {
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

func scanJinja(s string) (tokenKind, int) {
	switch {
	case strings.HasPrefix(s, "{{"):
		return tokenPlaceholder, sizeThrough(s, "}}")
	case strings.HasPrefix(s, "{%"):
		return tokenJinjaTag, sizeThrough(s, "%}")
	case strings.HasPrefix(s, "{#"):
		return tokenJinjaComment, sizeThrough(s, "#}")
	}
	return tokenSymbol, 1
}

// jinjaExpressionSize measures the {{ name ... }} that starts s inside a string
// closed by quote, or returns 0. It is strict because '{{1,2},{3,4}}' is data.
func jinjaExpressionSize(s string, quote byte) int {
	if !strings.HasPrefix(s, "{{") {
		return 0
	}
	inner := s[2:]
	inner = inner[:runOf(inner, func(c byte) bool { return strings.IndexByte("{};\r\n", c) < 0 })]
	if !strings.HasPrefix(s[2+len(inner):], "}}") || strings.Count(inner, string(rune(quote)))%2 == 1 {
		return 0
	}
	name := strings.TrimLeft(inner, "-+ \t(")
	padded := inner != "" && isBlank(inner[0]) && isBlank(inner[len(inner)-1])
	if name == "" || !isLetter(name[0]) && !padded {
		return 0
	}
	return len(inner) + len("{{}}")
}

// jinjaTagName returns the keyword of the {% tag %} that starts s.
func jinjaTagName(s string) string {
	s = strings.TrimLeft(s[2:], "-+ \t\r\n")
	return s[:runOf(s, isLetter)]
}

// isJinjaTagName tells a tag from a pattern such as LIKE '{%id%}'.
func isJinjaTagName(name string) bool {
	switch strings.TrimPrefix(name, "end") {
	case "if", "elif", "else", "for", "set", "include", "import", "from", "macro",
		"call", "block", "extends", "filter", "with", "raw", "do":
		return true
	}
	return false
}

func hasPlaceholder(s string) bool {
	return strings.Contains(s, "${") || strings.Contains(s, "{{")
}
