package lex

import (
	"cmp"
	"slices"
	"strings"
)

// Span is a half-open range of bytes or of tokens.
type Span struct{ Start, End int }

// Patch replaces a range of bytes.
type Patch struct {
	Span
	Text string
}

// Insertion puts text at an offset.
func Insertion(offset int, text string) Patch { return Patch{Span{offset, offset}, text} }

// Patched returns a part of text with the patches made. It sorts patches.
func Patched(text string, part Span, patches []Patch) string {
	slices.SortStableFunc(patches, func(a, b Patch) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var b strings.Builder
	b.Grow(part.End - part.Start)
	done := part.Start
	for _, p := range patches {
		b.WriteString(text[done:max(done, p.Start)])
		b.WriteString(p.Text)
		done = max(done, p.End)
	}
	b.WriteString(text[done:max(done, part.End)])
	return b.String()
}
