package clause

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Tokens is a statement without its white space, comments, hints and Jinja
// tags. Every method accepts an index out of range, so readers need no bounds checks.
type Tokens struct {
	Text, lower string
	List        []lex.Token
	// closers holds, for each opening bracket, the index of its closing one.
	closers []int32
	// Tags holds, for each Jinja tag, the index of the token after it.
	Tags []int
	// unbalanced reports a bracket without its partner.
	unbalanced bool
}

// Tokenize lexes a statement, and pairs its brackets.
func Tokenize(text string) *Tokens {
	t := &Tokens{Text: text, lower: lex.LowerASCII(text), List: make([]lex.Token, 0, min(len(text)/4, 1<<12))}
	for l := (lex.Lexer{Text: text}); !l.Done(); {
		switch next := l.Next(); next.Kind {
		case lex.Word, lex.Placeholder:
			t.addPiece(next)
		case lex.String, lex.QuotedName, lex.Symbol:
			t.List = append(t.List, next)
		case lex.JinjaTag:
			t.Tags = append(t.Tags, len(t.List))
		}
	}
	t.matchBrackets()
	return t
}

// addPiece joins the pieces of a name such as db${suffix} into one placeholder.
func (t *Tokens) addPiece(next lex.Token) {
	last := len(t.List) - 1
	if kind := t.Kind(last); (kind == lex.Word || kind == lex.Placeholder) && t.List[last].End == next.Start {
		t.List[last].End, t.List[last].Kind = next.End, lex.Placeholder
		return
	}
	t.List = append(t.List, next)
}

func (t *Tokens) matchBrackets() {
	t.closers = make([]int32, len(t.List))
	var open []int32
	for i := range t.List {
		switch t.At(i) {
		case "(", "[":
			t.closers[i] = int32(len(t.List))
			open = append(open, int32(i))
		case ")", "]":
			last := len(open) - 1
			if last < 0 || (t.At(int(open[last])) == "(") != (t.At(i) == ")") {
				t.unbalanced = true
			} else {
				t.closers[open[last]], open = int32(i), open[:last]
			}
		}
	}
	t.unbalanced = t.unbalanced || len(open) > 0
}

// hasTagWithin reports a Jinja tag after any token of s.
func (t *Tokens) hasTagWithin(s lex.Span) bool {
	n, _ := slices.BinarySearch(t.Tags, s.Start+1)
	return n < len(t.Tags) && t.Tags[n] <= s.End
}

// Count returns the number of tokens.
func (t *Tokens) Count() int { return len(t.List) }

// Kind returns that of the token at i.
func (t *Tokens) Kind(i int) lex.Kind {
	if i < 0 || i >= len(t.List) {
		return lex.None
	}
	return t.List[i].Kind
}

// At returns a token in lower case, quotes included.
func (t *Tokens) At(i int) string {
	if i < 0 || i >= len(t.List) {
		return ""
	}
	return t.lower[t.List[i].Start:t.List[i].End]
}

// keyword is like At, but empty for a word that is part of a dotted name.
func (t *Tokens) keyword(i int) string {
	if t.Kind(i) == lex.Word && (t.At(i+1) == "." || t.At(i-1) == "." && !t.isNumber(i-2)) {
		return ""
	}
	return t.At(i)
}

// Match reports whether the tokens from i on are these words.
func (t *Tokens) Match(i int, words ...string) bool {
	for n, word := range words {
		if t.At(i+n) != word {
			return false
		}
	}
	return true
}

// accept moves *i past these words if they stand there.
func (t *Tokens) accept(i *int, words ...string) bool {
	if !t.Match(*i, words...) || t.At(*i+len(words)) == "." {
		return false
	}
	*i += len(words)
	return true
}

// IsOneOf reports whether the token at i is one of these keywords or symbols.
func (t *Tokens) IsOneOf(i int, words ...string) bool { return slices.Contains(words, t.keyword(i)) }

func (t *Tokens) isNumber(i int) bool {
	return t.Kind(i) == lex.Word && lex.RunOf(t.At(i), lex.IsDigit) == len(t.At(i))
}

// IsName reports a word, a name in backticks or a placeholder.
func (t *Tokens) IsName(i int) bool {
	kind := t.Kind(i)
	return kind == lex.Word || kind == lex.QuotedName || kind == lex.Placeholder
}

// Skip returns the index after the token at i, or after the whole bracket that it opens.
func (t *Tokens) Skip(i int) int {
	if i < len(t.closers) && t.closers[i] > 0 {
		return min(int(t.closers[i])+1, len(t.List))
	}
	return i + 1
}

// Inside returns the tokens within the bracket that opens at i.
func (t *Tokens) Inside(i int) lex.Span { return lex.Span{Start: i + 1, End: int(t.closers[i])} }

// find returns the first place in s, outside brackets, where these words stand, or s.End.
func (t *Tokens) find(s lex.Span, words ...string) int {
	for i := s.Start; i < s.End; i = t.Skip(i) {
		if t.keyword(i) == words[0] && t.Match(i, words...) {
			return i
		}
	}
	return s.End
}

// Split cuts s at the commas outside brackets and drops empty parts.
func (t *Tokens) Split(s lex.Span) []lex.Span {
	var parts []lex.Span
	for s.Start < s.End {
		comma := t.find(s, ",")
		if comma > s.Start {
			parts = append(parts, lex.Span{Start: s.Start, End: comma})
		}
		s.Start = comma + 1
	}
	return parts
}

// Bytes returns the bytes that a range of tokens covers.
func (t *Tokens) Bytes(s lex.Span) lex.Span {
	if s.End = min(s.End, len(t.List)); s.Start >= s.End {
		return lex.Span{}
	}
	return lex.Span{Start: int(t.List[s.Start].Start), End: int(t.List[s.End-1].End)}
}

// Written returns the text that a range of tokens covers.
func (t *Tokens) Written(s lex.Span) string {
	b := t.Bytes(s)
	return t.Text[b.Start:b.End]
}

// Between returns the text from the token at start up to the one at end.
func (t *Tokens) Between(start, end int) string { return t.Written(lex.Span{Start: start, End: end}) }

// Replacing returns the patch that puts text in the place of the tokens from start up to end.
func (t *Tokens) Replacing(start, end int, text string) lex.Patch {
	return lex.Patch{Span: t.Bytes(lex.Span{Start: start, End: end}), Text: text}
}

// Rewritten returns the whole text with the patches made.
func (t *Tokens) Rewritten(patches ...lex.Patch) string {
	return lex.Patched(t.Text, lex.Span{End: len(t.Text)}, patches)
}

// Unwrap removes parentheses that enclose all of s.
func (t *Tokens) Unwrap(s lex.Span) lex.Span {
	for s.Start < s.End && t.At(s.Start) == "(" && t.Inside(s.Start).End == s.End-1 {
		s = t.Inside(s.Start)
	}
	return s
}

// WordSet returns the set of the words in a text.
func WordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
