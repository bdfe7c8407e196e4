package hql

import (
	"slices"
	"sort"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// IsTemplate reports whether the script has Jinja outside its quotes and
// comments, so that Hive could not run it as it stands.
func (s *Script) IsTemplate() bool { return s.template }

// HidesVariables reports whether a {{ }} in the script may mean other than it would alone:
// a tag may have set its names, or it is what a rendering has left.
func (s *Script) HidesVariables() bool { return s.hidesVariables }

// JinjaExpressions returns what stands inside each distinct {{ }} of a statement.
func JinjaExpressions(text string) (expressions []string) {
	seen := map[string]bool{}
	_, _, _ = Substitute(text, func(namespace, expression string) (string, bool) { // Nothing is put in, so nothing overflows.
		if namespace == "jinja" && !seen[expression] {
			expressions, seen[expression] = append(expressions, expression), true
		}
		return "", false
	})
	return expressions
}

func isJinja(kind lex.Kind, text string) bool {
	return kind == lex.JinjaTag || kind == lex.JinjaComment || kind == lex.Placeholder && text[0] == '{'
}

// Footing says how a statement stands among the tags of its template.
type Footing struct {
	// Enclosable is true where every rendering has both or neither of a block in front and one after, each between statements.
	Enclosable bool
	// Tagged is true where tags inside the statement decide its words.
	Tagged bool
	// Conditional is true where tags around it decide whether it runs.
	Conditional bool
}

// Footings returns one for each statement.
func (s *Script) Footings() []Footing {
	footings, tags := make([]Footing, len(s.places)), jinjaTags(s.source)
	// open holds the tag that began each branch around the place in hand.
	var open []jinjaTag
	advance := func(offset int) (passed bool) {
		for ; len(tags) > 0 && tags[0].start < offset; tags, passed = tags[1:], true {
			open = tags[0].enter(open)
		}
		return passed
	}
	// Once a terminator lies in a branch that its statement has opened, other renderings cut the rest elsewhere.
	aligned := true
	for i, at := range s.places {
		if at.anchor == noAnchor {
			continue
		}
		advance(at.anchor)
		around := slices.Clone(open)
		end, _ := s.endOf(at)
		tagged := advance(end)
		captured := slices.ContainsFunc(around, func(t jinjaTag) bool { return !t.branches() })
		footings[i] = Footing{aligned && !captured && slices.Equal(around, open), tagged, len(around) > 0}
		aligned = aligned && (len(open) == 0 || open[len(open)-1].start < at.anchor)
	}
	return footings
}

// blocksToDrop returns our earlier blocks, but for those that no tag parts from a statement whose edit keeps them.
func (s *Script) blocksToDrop(edits []Edit) []lex.Span {
	if !slices.ContainsFunc(edits, func(edit Edit) bool { return edit.KeepsBlocks }) {
		return s.blocks
	}
	tags, kept := jinjaTags(s.source), map[int]bool{}
	tagsBefore := func(offset int) int {
		return sort.Search(len(tags), func(i int) bool { return tags[i].start >= offset })
	}
	for _, edit := range edits {
		if edit.KeepsBlocks && s.editable(edit.Statement) {
			at := s.places[edit.Statement]
			end, _ := s.endOf(at)
			kept[tagsBefore(at.anchor)], kept[tagsBefore(end)] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.blocks), func(block lex.Span) bool { return kept[tagsBefore(block.Start)] })
}

// HasTags reports whether a text has a Jinja {% tag %}, also inside SQL's quotes or comments.
func HasTags(text string) bool { return len(jinjaTags(text)) > 0 }

type jinjaTag struct {
	start      int
	name, text string
}

func jinjaTags(text string) (tags []jinjaTag) {
	lastCommentEnd := strings.LastIndex(text, "#}")
	for at := 0; at < len(text); at++ {
		if tag := lex.TagAt(text, at); tag.IsStatement() || tag.Opener == "{#" && at < lastCommentEnd {
			inside, _, _ := strings.Cut(text[at:], tag.Closer)
			if tag.IsStatement() {
				tags = append(tags, jinjaTag{at, tag.Keyword, inside})
			}
			at += len(inside) - 1
		}
	}
	return tags
}

// branches is false for a tag, such as macro or filter, whose text may be put anywhere and in any form.
func (t jinjaTag) branches() bool {
	return slices.Contains([]string{"if", "elif", "else", "for"}, t.name)
}

// mostOpenTags is past what can be rendered.
const mostOpenTags = 100

func (t jinjaTag) enter(open []jinjaTag) []jinjaTag {
	outer := open[:max(len(open)-1, 0)]
	switch {
	case strings.HasPrefix(t.name, "end"):
		return outer
	case t.name == "elif", t.name == "else", len(open) == mostOpenTags:
		return append(outer, t)
	case t.name == "set" && strings.Contains(t.text, "="), slices.Contains([]string{"include", "import", "from", "extends", "do"}, t.name):
		return open
	}
	return append(open, t)
}
