package lex

import (
	"slices"
	"strings"
)

// Tag is the opening of a Jinja expression, tag or comment.
type Tag struct {
	// Start is the offset of its brace, and Inside the one after its opener and any + or -.
	Start, Inside  int
	Opener, Closer string
	// Trims marks the - that removes the white space in front.
	Trims bool
	// Keyword is the first word after {%.
	Keyword string
}

var jinjaClosers = map[string]string{"{{": "}}", "{%": "%}", "{#": "#}"}

// TagAt returns the tag that opens at an offset, or else the zero Tag.
func TagAt(text string, start int) Tag {
	if start >= len(text) || text[start] != '{' {
		return Tag{}
	}
	opener := text[start:min(start+2, len(text))]
	tag := Tag{Start: start, Inside: start + 2, Opener: opener, Closer: jinjaClosers[opener]}
	if tag.Closer == "" {
		return Tag{}
	}
	if tag.Trims = strings.HasPrefix(text[tag.Inside:], "-"); tag.Trims || strings.HasPrefix(text[tag.Inside:], "+") {
		tag.Inside++
	}
	if opener == "{%" {
		rest := strings.TrimLeft(text[tag.Inside:], WhiteSpace)
		tag.Keyword = rest[:RunOf(rest, IsNameByte)]
	}
	return tag
}

// FindTag returns the first tag from an offset on that is wanted. Like Jinja, it knows nothing of SQL's quotes.
func FindTag(text string, from int, wanted func(Tag) bool) (Tag, bool) {
	for ; from < len(text); from++ {
		if tag := TagAt(text, from); tag.Opener != "" && wanted(tag) {
			return tag, true
		}
	}
	return Tag{}, false
}

// HasTag reports a tag anywhere in the text that is wanted.
func HasTag(text string, wanted func(Tag) bool) bool {
	_, found := FindTag(text, 0, wanted)
	return found
}

var (
	bindingKeywords = strings.Fields("for set with macro call import from raw filter")
	jinjaKeywords   = append(strings.Fields("if elif else include block extends do"), bindingKeywords...)
)

// IsExpression reports {{.
func (t Tag) IsExpression() bool { return t.Opener == "{{" }

// IsStatement reports {% with one of Jinja's keywords, which tells it from a pattern such as LIKE '{%id%}'.
func (t Tag) IsStatement() bool {
	return t.Keyword != "" && slices.Contains(jinjaKeywords, strings.TrimPrefix(t.Keyword, "end"))
}

// Binds reports a tag that gives names a meaning, or takes it from them.
func (t Tag) Binds() bool { return slices.Contains(bindingKeywords, t.Keyword) }

var jinjaKinds = map[string]Kind{"{{": Placeholder, "{%": JinjaTag, "{#": JinjaComment}

func scanJinja(s string) (Kind, int) {
	if tag := TagAt(s, 0); tag.Opener != "" {
		return jinjaKinds[tag.Opener], sizeThrough(s, tag.Closer)
	}
	return Symbol, 1
}

// JinjaSize measures the Jinja expression or statement that starts text, which may be data, or returns 0.
func JinjaSize(text string) int {
	if size := jinjaExpressionSize(text, 0); size > 0 {
		return size
	}
	tag := TagAt(text, 0)
	if padded := len(text) > 2 && text[2] <= ' '; !tag.IsStatement() && (!tag.IsExpression() || !padded) {
		return 0
	}
	// Stopping at the next opener keeps unclosed ones from being scanned again and again.
	for i := 2; i+2 <= len(text) && text[i:i+2] != tag.Opener; i++ {
		if text[i:i+2] == tag.Closer {
			return i + 2
		}
	}
	return 0
}

// jinjaExpressionSize measures the {{ name ... }} that starts s inside a string
// closed by quote, or returns 0. It is strict because '{{1,2},{3,4}}' is data.
func jinjaExpressionSize(s string, quote byte) int {
	if !strings.HasPrefix(s, "{{") {
		return 0
	}
	inner := s[2:]
	inner = inner[:RunOf(inner, func(c byte) bool { return strings.IndexByte("{};\r\n", c) < 0 })]
	if !strings.HasPrefix(s[2+len(inner):], "}}") || strings.Count(inner, string(rune(quote)))%2 == 1 {
		return 0
	}
	name := strings.TrimLeft(inner, "-+ \t(")
	padded := inner != "" && IsBlank(inner[0]) && IsBlank(inner[len(inner)-1])
	if name == "" || !isLetter(name[0]) && !padded {
		return 0
	}
	return len(inner) + len("{{}}")
}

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
