package hql

import (
	"slices"
	"strings"
)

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

// HasTags reports whether a text has a Jinja {% tag %}, also inside quotes or comments.
func HasTags(text string) bool { return len(jinjaTags(text)) > 0 }

type jinjaTag struct {
	start      int
	name, text string
}

// jinjaTags wants one of Jinja's keywords, since LIKE '{%id%}' is a pattern.
func jinjaTags(text string) (tags []jinjaTag) {
	offset := 0
	for part := range strings.SplitSeq(text, "{%") {
		if offset > 0 && isJinjaTagName(jinjaTagName("{%"+part[:min(len(part), 64)])) {
			inside, _, _ := strings.Cut(part, "%}")
			tags = append(tags, jinjaTag{offset - 2, jinjaTagName("{%" + inside), inside})
		}
		offset += len(part) + 2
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
