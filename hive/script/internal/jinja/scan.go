package jinja

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// The kinds of element that have no keyword.
const (
	plainText = "plain text"
	output    = "{{"
)

// element is plain text, a {{ }}, or a tag with its body.
type element struct {
	kind       string
	start, end int
	parser
	// target is what a set or a for binds, value is the main expression, and filter is the "if" of a for.
	target, value, filter *node
	body                  []*element
	// otherwise is the elif or else that follows the body.
	otherwise *element
}

type scanner struct {
	*renderer
	text   string
	offset int
	// tokens counts words and tags, to refuse early what would take too many steps.
	tokens int
}

// body reads the elements inside owner, and the tag that ends them.
func (s *scanner) body(owner *element, depth int, enders ...string) (body []*element, ender *element) {
	checkDepth(depth)
	for {
		opening, found := lex.FindTag(s.text, s.offset, func(lex.Tag) bool { return true })
		if !found {
			if owner != nil {
				s.at = owner.start
				fail("Jinja syntax: {%% %s %%} is not closed: add {%% %s %%}", owner.kind, enders[0])
			}
			return append(body, s.textUpTo(len(s.text), false)), nil
		}
		body = append(body, s.textUpTo(opening.Start, opening.Trims))
		e := s.tag(opening)
		if e == nil {
			continue
		}
		if slices.Contains(enders, e.kind) {
			if e.kind != "elif" {
				e.finish()
			}
			return body, e
		}
		s.complete(e, depth+1)
		body = append(body, e)
	}
}

func (s *scanner) textUpTo(end int, trim bool) *element {
	if trim {
		end = s.offset + len(strings.TrimRightFunc(s.text[s.offset:end], isSpace))
	}
	return &element{kind: plainText, start: s.offset, end: end}
}

func (s *scanner) moveTo(offset int, trim bool) {
	if s.offset = offset; trim {
		s.offset = len(s.text) - len(strings.TrimLeftFunc(s.text[offset:], isSpace))
	}
}

// tag reads one tag, or skips a comment and returns nil.
func (s *scanner) tag(opening lex.Tag) *element {
	s.at = opening.Start
	e, rest, closer := &element{kind: opening.Opener, start: opening.Start}, s.text[opening.Inside:], opening.Closer
	if s.tokens++; s.tokens > MaxSteps/2 {
		fail("template has over the limit of %d words in its tags: split it", MaxSteps/2)
	}
	if e.kind == "{#" {
		comment, _, closed := strings.Cut(rest, closer)
		if !closed {
			fail("Jinja syntax: {# opens a comment that is not closed: add #}, or put it between {%% raw %%} and {%% endraw %%}")
		}
		s.moveTo(opening.Inside+len(comment)+len(closer), strings.HasSuffix(comment, "-"))
		return nil
	}
	if e.words, rest = tokenize(rest, closer); rest == "" {
		fail("Jinja syntax: %s is not closed: add %s", e.kind, closer)
	}
	s.tokens += len(e.words)
	e.end = len(s.text) - len(rest) + closerSize(rest, closer)
	s.moveTo(e.end, rest[0] == '-')
	if e.kind != output {
		e.kind = e.next()
	}
	return e
}

// finish ends the reading of a tag's words.
func (s *scanner) finish(e *element) {
	if e.finish(); e.unknown != "" {
		s.doubt(Unread, e.unknown.Error())
	}
}

// boundName reads a name that is given a value.
func (e *element) boundName() *node {
	n := &node{kind: "name", name: e.name()}
	if _, isConstant := constants[n.name]; isConstant || n.name == "loop" || n.name == "macros" || slices.Contains(jinjasNames, n.name) {
		unexpected(n.name)
	}
	return n
}

func (e *element) parameter(signature *node) {
	name := e.boundName().name
	var fallback *node
	if e.accept("=") {
		fallback = e.expression()
	}
	afterDefault := len(signature.operands) > 0 && signature.operands[len(signature.operands)-1] != nil
	if slices.Contains(signature.names, name) || fallback == nil && afterDefault || slices.Equal(e.words, []string{",", ")"}) {
		unexpected(name)
	}
	signature.names, signature.operands = append(signature.names, name), append(signature.operands, fallback)
}

// complete parses a tag's expressions, and reads its body.
func (s *scanner) complete(e *element, depth int) {
	switch e.kind {
	case output:
		// Safe changes nothing at the very end. Earlier, it would have operators escape their other operand.
		if e.value = e.tuple(e.expression); e.value.kind == "|" && e.value.name == "safe" && len(e.value.operands) == 1 {
			e.value = e.value.operands[0]
		}
		s.finish(e)
	case "if":
		for branch := e; branch.kind != "endif"; branch = branch.otherwise {
			enders := []string{"endif"}
			if branch.kind != "else" {
				branch.value, enders = branch.or(), append(enders, "elif", "else")
			}
			s.finish(branch)
			branch.body, branch.otherwise = s.body(e, depth, enders...)
		}
	case "for":
		e.target = e.tuple(e.boundName)
		e.expect("in")
		if e.value = e.tuple(e.or); e.accept("if") {
			e.filter = e.expression()
		}
		s.finish(e)
		if e.body, e.otherwise = s.body(e, depth, "endfor", "else"); e.otherwise.kind == "else" {
			e.otherwise.body, _ = s.body(e, depth, "endfor")
		}
	case "set":
		e.target = e.tuple(e.boundName)
		for _, n := range append(e.target.operands, e.target) {
			s.assigned[n.name] = true
		}
		if e.accept("=") {
			e.value = e.tuple(e.expression)
		}
		if s.finish(e); e.value == nil {
			e.body, _ = s.body(e, depth, "endset")
		}
	case "macro":
		// The signature has a name for each parameter, and its default or nil.
		e.value = e.boundName()
		s.assigned[e.value.name] = true
		e.expect("(")
		e.until(")", func() { e.parameter(e.value) })
		s.finish(e)
		e.body, _ = s.body(e, depth, "endmacro")
	case "raw":
		if s.finish(e); strings.HasSuffix(s.text[:e.end], "+%}") {
			unexpected("+")
		}
		var rest string
		end, found := lex.FindTag(s.text, s.offset, func(t lex.Tag) bool {
			_, rest, _ = strings.Cut(s.text[t.Inside:], t.Keyword)
			rest = strings.TrimLeft(rest, lex.WhiteSpace)
			return t.Keyword == "endraw" && closerSize(rest, t.Closer) > 0
		})
		if !found {
			fail("Jinja syntax: {%% raw %%} is not closed: add {%% endraw %%}")
		}
		*e = *s.textUpTo(end.Start, end.Trims)
		s.moveTo(len(s.text)-len(rest)+closerSize(rest, end.Closer), rest[0] == '-')
	case "include", "import", "from", "extends":
		fail("{%% %s %%} needs another file, which is not read: check the rendered script instead", e.kind)
	case "block", "call", "do", "filter", "with", "autoescape":
		fail("{%% %s %%} is not read: check the rendered script instead", e.kind)
	default:
		fail("Jinja syntax: unexpected tag %.40q: mend it, or put plain text between {%% raw %%} and {%% endraw %%}", e.kind)
	}
}
