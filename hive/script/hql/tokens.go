package hql

import (
	"slices"
	"strings"
)

// tokens is a statement without its white space, comments, hints and Jinja
// tags. Every method accepts an index out of range, so readers need no bounds checks.
type tokens struct {
	text, lower string
	list        []token
	// closers holds, for each opening bracket, the index of its closing one.
	closers []int32
	// tags holds, for each Jinja tag, the index of the token after it.
	tags []int
	// unbalanced reports a bracket without its partner.
	unbalanced bool
}

func tokenize(text string) *tokens {
	t := &tokens{text: text, lower: lowerASCII(text), list: make([]token, 0, min(len(text)/4, 1<<12))}
	for l := (lexer{text: text}); !l.done(); {
		switch next := l.next(); next.kind {
		case tokenWord, tokenPlaceholder:
			t.addPiece(next)
		case tokenString, tokenQuotedName, tokenSymbol:
			t.list = append(t.list, next)
		case tokenJinjaTag:
			t.tags = append(t.tags, len(t.list))
		}
	}
	t.matchBrackets()
	return t
}

// addPiece joins the pieces of a name such as db${suffix} into one placeholder.
func (t *tokens) addPiece(next token) {
	last := len(t.list) - 1
	if kind := t.kind(last); (kind == tokenWord || kind == tokenPlaceholder) && t.list[last].end == next.start {
		t.list[last].end, t.list[last].kind = next.end, tokenPlaceholder
		return
	}
	t.list = append(t.list, next)
}

func (t *tokens) matchBrackets() {
	t.closers = make([]int32, len(t.list))
	var open []int32
	for i := range t.list {
		switch t.at(i) {
		case "(", "[":
			t.closers[i] = int32(len(t.list))
			open = append(open, int32(i))
		case ")", "]":
			last := len(open) - 1
			if last < 0 || (t.at(int(open[last])) == "(") != (t.at(i) == ")") {
				t.unbalanced = true
			} else {
				t.closers[open[last]], open = int32(i), open[:last]
			}
		}
	}
	t.unbalanced = t.unbalanced || len(open) > 0
}

// hasTagWithin reports a Jinja tag after any token of s.
func (t *tokens) hasTagWithin(s span) bool {
	n, _ := slices.BinarySearch(t.tags, s.start+1)
	return n < len(t.tags) && t.tags[n] <= s.end
}

func (t *tokens) count() int { return len(t.list) }

func (t *tokens) kind(i int) tokenKind {
	if i < 0 || i >= len(t.list) {
		return tokenNone
	}
	return t.list[i].kind
}

// at returns a token in lower case, quotes included.
func (t *tokens) at(i int) string {
	if i < 0 || i >= len(t.list) {
		return ""
	}
	return t.lower[t.list[i].start:t.list[i].end]
}

// keyword is like at, but empty for a word that is part of a dotted name.
func (t *tokens) keyword(i int) string {
	if t.kind(i) == tokenWord && (t.at(i+1) == "." || t.at(i-1) == "." && !t.isNumber(i-2)) {
		return ""
	}
	return t.at(i)
}

// match reports whether the tokens from i on are these words.
func (t *tokens) match(i int, words ...string) bool {
	for n, word := range words {
		if t.at(i+n) != word {
			return false
		}
	}
	return true
}

// accept moves *i past these words if they stand there.
func (t *tokens) accept(i *int, words ...string) bool {
	if !t.match(*i, words...) || t.at(*i+len(words)) == "." {
		return false
	}
	*i += len(words)
	return true
}

func (t *tokens) isOneOf(i int, words ...string) bool { return slices.Contains(words, t.keyword(i)) }

func (t *tokens) isNumber(i int) bool {
	return t.kind(i) == tokenWord && runOf(t.at(i), isDigit) == len(t.at(i))
}

func (t *tokens) isName(i int) bool {
	kind := t.kind(i)
	return kind == tokenWord || kind == tokenQuotedName || kind == tokenPlaceholder
}

// skip returns the index after the token at i, or after the whole bracket that it opens.
func (t *tokens) skip(i int) int {
	if i < len(t.closers) && t.closers[i] > 0 {
		return min(int(t.closers[i])+1, len(t.list))
	}
	return i + 1
}

// inside returns the tokens within the bracket that opens at i.
func (t *tokens) inside(i int) span { return span{i + 1, int(t.closers[i])} }

// find returns the first place in s, outside brackets, where these words stand, or s.end.
func (t *tokens) find(s span, words ...string) int {
	for i := s.start; i < s.end; i = t.skip(i) {
		if t.keyword(i) == words[0] && t.match(i, words...) {
			return i
		}
	}
	return s.end
}

// split cuts s at the commas outside brackets and drops empty parts.
func (t *tokens) split(s span) []span {
	var parts []span
	for s.start < s.end {
		comma := t.find(s, ",")
		if comma > s.start {
			parts = append(parts, span{s.start, comma})
		}
		s.start = comma + 1
	}
	return parts
}

// bytes returns the bytes that a range of tokens covers.
func (t *tokens) bytes(s span) span {
	if s.end = min(s.end, len(t.list)); s.start >= s.end {
		return span{}
	}
	return span{int(t.list[s.start].start), int(t.list[s.end-1].end)}
}

func (t *tokens) written(s span) string {
	b := t.bytes(s)
	return t.text[b.start:b.end]
}

// name returns the token at i unquoted, and in lower case outside placeholders.
func (t *tokens) name(i int) string {
	text := t.written(span{i, i + 1})
	if t.kind(i) == tokenQuotedName {
		text = strings.ReplaceAll(strings.TrimSuffix(text[1:], "`"), "``", "`")
	}
	if !hasPlaceholder(text) {
		return lowerASCII(text)
	}
	var b strings.Builder
	for text != "" {
		if size := max(variableSize(text), jinjaSize(text)); size > 0 {
			b.WriteString(text[:size])
			text = text[size:]
		} else {
			b.WriteString(lowerASCII(text[:1]))
			text = text[1:]
		}
	}
	return b.String()
}

// tableName reads the dotted name at i and returns the index after it.
func (t *tokens) tableName(i int) (TableName, int) {
	if !t.isName(i) {
		return TableName{}, i
	}
	end := i + 1
	for t.at(end) == "." && t.isName(end+1) {
		end += 2
	}
	table := TableName{Name: t.name(i), Written: t.written(span{i, end})}
	if end > i+1 {
		// A third part is an Iceberg branch or metadata table.
		table.Database, table.Name = table.Name, t.name(i+2)
	} else if database, name, ok := strings.Cut(table.Name, "."); ok && !strings.Contains(database, "{") {
		table.Database, table.Name = database, name // `db.t`, as SHOW CREATE TABLE prints it
	}
	return table, end
}

// firstNames returns the name that starts each entry of the bracket at i.
func (t *tokens) firstNames(i int) []string {
	var names []string
	for _, entry := range t.split(t.inside(i)) {
		names = append(names, t.name(entry.start))
	}
	return names
}

// literal returns the value of a string, alone or after DATE or TIMESTAMP, and other text as written.
func (t *tokens) literal(s span) string {
	if s.end-s.start == 2 && t.isOneOf(s.start, "date", "timestamp") {
		s.start++
	}
	if s.end-s.start == 1 && t.kind(s.start) == tokenString && !t.list[s.start].unclosed {
		return unquoteString(t.written(s))
	}
	return t.written(s)
}
