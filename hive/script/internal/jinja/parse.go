package jinja

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	tokenPattern = regexp.MustCompile(`^(?s:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+\.\d+|\d+|[\pL_][\pL\d_]*|\*\*|//|[=!<>]=|.)`)
	namePattern  = regexp.MustCompile(`^[\pL_]`)
	keywords     = strings.Fields("and or not in is if else")
	constants    = map[string]value{"true": true, "True": true, "false": false, "False": false, "none": nil, "None": nil}
	comparisons  = strings.Fields("== != < <= > >= in")
	// ranks holds the binary operators that bind closer than a comparison, the loosest first.
	ranks = [][]string{{"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}}
)

// tokenize reads up to closer, or to the end.
func tokenize(text, closer string) (words []string, rest string) {
	for depth := 0; ; {
		text = strings.TrimLeft(text, " \t\r\n")
		if text == "" || depth == 0 && closer != "" && closerSize(text, closer) > 0 {
			return words, text
		}
		if len(words) == MaxTagTokens {
			fail("Jinja tag is over the limit of %d words: split it", MaxTagTokens)
		}
		word := tokenPattern.FindString(text)
		depth += strings.Count("([{", word) - strings.Count(")]}", word)
		if checkDepth(depth); depth < 0 || word == "'" || word == `"` {
			unexpected(word)
		}
		words, text = append(words, word), text[len(word):]
	}
}

func unexpected(word string) {
	fail("Jinja syntax: unexpected %.40q: mend the tag, or put plain text between {%% raw %%} and {%% endraw %%}", word)
}

// closerSize measures the closer that starts text, with its mark of whitespace control, or returns 0.
func closerSize(text, closer string) int {
	for _, form := range []string{closer, "-" + closer, strings.Replace(closer, "%", "+%", 1)} {
		if strings.HasPrefix(text, form) {
			return len(form)
		}
	}
	return 0
}

// node is an operation. Its kind is an operator, a bracket, or a word such as "name".
type node struct {
	kind, name string
	constant   value
	// operands may be nil where the syntax lets one out. The last of a call's have names.
	operands []*node
	names    []string
}

func operation(kind string, operands ...*node) *node { return &node{kind: kind, operands: operands} }

// parser reads the words of one tag.
type parser struct {
	words []string
	// unknown is a filter or test that Jinja may refuse even where it is not reached.
	unknown unsupported
}

func (p *parser) peek() string {
	if len(p.words) == 0 {
		return ""
	}
	return p.words[0]
}

func (p *parser) next() string {
	word := p.peek()
	if word == "" {
		fail("Jinja syntax: the tag ends too early: mend it")
	}
	p.words = p.words[1:]
	return word
}

func (p *parser) accept(word string) bool { return p.peek() == word && p.next() == word }

func (p *parser) expect(word string) {
	if !p.accept(word) {
		unexpected(p.next())
	}
}

func (p *parser) finish() {
	if p.peek() != "" {
		unexpected(p.peek())
	}
}

func (p *parser) name() string {
	word := p.next()
	if !namePattern.MatchString(word) || slices.Contains(keywords, word) {
		unexpected(word)
	}
	return word
}

// tuple reads one item, or several between commas.
func (p *parser) tuple(item func() *node) *node {
	first := item()
	if p.peek() != "," {
		return first
	}
	all := operation("(", first)
	for p.accept(",") && p.peek() != ")" {
		all.operands = append(all.operands, item())
	}
	return all
}

// until reads items between commas, and the bracket after them.
func (p *parser) until(closer string, item func()) {
	for !p.accept(closer) {
		if item(); p.peek() != closer {
			p.expect(",")
		}
	}
}

func (p *parser) expression() *node {
	n := p.or()
	for p.accept("if") {
		if n = operation("if", p.or(), n, nil); p.accept("else") {
			n.operands[2] = p.expression()
		}
	}
	return n
}

func (p *parser) chain(operand func() *node, operators ...string) *node {
	n := operand()
	for slices.Contains(operators, p.peek()) {
		n = operation(p.next(), n, operand())
	}
	return n
}

func (p *parser) or() *node {
	return p.chain(func() *node { return p.chain(p.not, "and") }, "or")
}

func (p *parser) not() *node {
	if p.accept("not") {
		return operation("not", p.not())
	}
	n := operation("compare", p.ranked(0))
	for slices.Contains(comparisons, p.peek()) || p.peek() == "not" {
		if n.names = append(n.names, p.peek()); p.next() == "not" {
			p.expect("in")
		}
		n.operands = append(n.operands, p.ranked(0))
	}
	if n.names == nil {
		return n.operands[0]
	}
	return n
}

func (p *parser) ranked(rank int) *node {
	if rank < len(ranks) {
		return p.chain(func() *node { return p.ranked(rank + 1) }, ranks[rank]...)
	}
	for n := p.operand(); ; {
		switch {
		case p.accept("|"):
			if n = p.applied("|", n); !isFilter(n.name) && n.name != "safe" {
				p.unknown = unsupported("filter " + n.name)
			}
		case p.accept("is"):
			n = p.test(n)
		default:
			return n
		}
	}
}

// applied reads the name and the arguments of a filter or a test.
func (p *parser) applied(kind string, subject *node) *node {
	n := &node{kind: kind, name: p.name(), operands: []*node{subject}}
	if p.accept("(") {
		p.arguments(n)
	}
	return n
}

func (p *parser) test(subject *node) *node {
	negated := p.accept("not")
	n := p.applied("is", subject)
	if !slices.Contains(testNames, n.name) {
		p.unknown = unsupported("test " + n.name)
	}
	// Jinja would take any of these for the test's argument.
	if next := p.peek(); next == "if" || next == "in" || next == "not" || next == "is" {
		unexpected(next)
	}
	if negated {
		return operation("not", n)
	}
	return n
}

func (p *parser) arguments(n *node) {
	p.until(")", func() {
		if len(p.words) > 1 && p.words[1] == "=" && !slices.Contains(n.names, p.peek()) {
			n.names = append(n.names, p.name())
			p.next()
		} else if n.names != nil {
			unexpected(p.next())
		}
		n.operands = append(n.operands, p.expression())
	})
}

// operand reads a primary with its signs, members, calls and subscripts.
func (p *parser) operand() *node {
	if p.accept("-") {
		return operation("*", &node{kind: "constant", constant: -1}, operation("number", p.operand()))
	}
	for n := p.primary(); ; {
		switch {
		case p.accept("."):
			n = &node{kind: ".", name: p.name(), operands: []*node{n}}
		case p.accept("("):
			n = operation("call", n)
			p.arguments(n)
		case p.accept("["):
			n = p.subscript(n)
		default:
			return n
		}
	}
}

func (p *parser) subscript(owner *node) *node {
	n := operation("item", owner, nil, nil)
	if p.peek() != ":" {
		n.operands[1] = p.expression()
	}
	if p.accept(":") {
		if n.kind = "slice"; p.peek() != "]" {
			n.operands[2] = p.expression()
		}
	}
	p.expect("]")
	return n
}

func (p *parser) primary() *node {
	if namePattern.MatchString(p.peek()) {
		if constant, ok := constants[p.peek()]; ok {
			return &node{kind: "constant", name: p.next(), constant: constant}
		}
		return &node{kind: "name", name: p.name()}
	}
	word := p.next()
	n := &node{kind: word}
	item := func() { n.operands = append(n.operands, p.expression()) }
	switch {
	case word == "(":
		n = p.tuple(p.expression)
		p.expect(")")
	case word == "[":
		p.until("]", item)
	case word == "{":
		p.until("}", func() { item(); p.expect(":"); item() })
	case word[0] == '\'' || word[0] == '"':
		n.kind, n.constant = "constant", unescape(word[1:len(word)-1])
	default:
		if n.kind, n.constant = "constant", readNumber(word); n.constant == nil {
			unexpected(word)
		}
	}
	return n
}

var escape = regexp.MustCompile(`(?s)\\(?:x..|u.{4}|U.{8}|[0-7]{1,3}|.)`)

// unescape reads a literal as Python does, where an escape without a meaning stays.
func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(written string) string {
		switch c := written[1]; {
		case c == '\n':
			return ""
		case c == '\'' || c == '"':
			return written[1:]
		case '0' <= c && c <= '7':
			code, _ := strconv.ParseInt(written[1:], 8, 32)
			return string(rune(code))
		case c < 0x80 && !strings.ContainsRune(`abfnrtvxuUN\`, rune(c)):
			return written
		}
		char, _, _, err := strconv.UnquoteChar(written, 0)
		if err != nil {
			unexpected(written)
		}
		return string(char)
	})
}
