package hql

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Edit asks Apply to change one statement.
type Edit struct {
	// Statement is an index into Script.Statements. An edit of a generated statement does nothing.
	Statement int
	// Block holds the lines that go between the markers: SET statements ending
	// in semicolons, and -- comments. It is empty for no block.
	Block string
	// After holds the lines of a block that directly follows the statement. A ! command takes none.
	After string
	// OldBeeline puts a terminator that the statement lacks right after it, and not into that
	// block. Under !run, Beeline 2 drops the rest of a statement from its first comment.
	OldBeeline bool
	// DistributeBy holds keys to distribute by, by insert index. Ask
	// CanDistribute first: an insert that cannot take them is left alone.
	DistributeBy map[int]string
	// KeepsBlocks leaves the earlier blocks of the statement's branch of a template as they are.
	KeepsBlocks bool
}

// WithoutBlocks returns the script without hiveset's blocks and byte-order marks.
func (s *Script) WithoutBlocks() []byte { return s.Apply(nil) }

// Apply returns the script without byte-order marks and earlier blocks, and
// with the edits made. Every other byte is kept.
func (s *Script) Apply(edits []Edit) []byte {
	dropped := s.blocksToDrop(edits)
	if len(dropped) > 0 && len(edits) > 0 {
		// Where a block goes must not depend on those that were there.
		bare, err := Read([]byte(patched(s.source, span{0, len(s.source)}, deletions(dropped))))
		if err == nil && len(bare.blocks) == len(s.blocks)-len(dropped) {
			return bare.Apply(s.renumbered(edits, bare))
		}
	}
	patches := deletions(dropped)
	newline := s.newline()
	for _, edit := range edits {
		if !s.editable(edit.Statement) {
			continue
		}
		at := s.places[edit.Statement]
		if strings.Trim(edit.Block, whiteSpace) != "" {
			patches = append(patches, s.blockAt(at.anchor, edit.Block, at.delimiter, newline))
		}
		patches = append(patches, s.distributions(at, edit.DistributeBy)...)
		if strings.Trim(edit.After, whiteSpace) != "" && s.source[at.start] != '!' {
			patches = append(patches, s.blockAfter(at, edit, newline)...)
		}
	}
	return []byte(patched(s.source, span{0, len(s.source)}, patches))
}

// renumbered returns the edits for the same script with fewer blocks.
func (s *Script) renumbered(edits []Edit, bare *Script) (moved []Edit) {
	indexes, next := make([]int, len(s.Statements)), 0
	for i, statement := range s.Statements {
		for next < len(bare.Statements) && bare.Statements[next].Generated {
			next++
		}
		if indexes[i] = next; !statement.Generated {
			next++
		}
	}
	for _, edit := range edits {
		if s.editable(edit.Statement) {
			edit.Statement = indexes[edit.Statement]
			moved = append(moved, edit)
		}
	}
	return moved
}

func (s *Script) distributions(at place, keysByInsert map[int]string) (patches []patch) {
	if len(keysByInsert) == 0 {
		return nil
	}
	written := Parse(s.source[at.start:at.end])
	for insert, keys := range keysByInsert {
		if offset, ok := written.distributeOffset(insert); ok {
			patches = append(patches, insertion(at.start+offset, distributeClause(keys)))
		}
	}
	return patches
}

var trimmingTag = regexp.MustCompile(`^\s*\{[{%#]-`)

// blockAt inserts a block. A Jinja tag that trims the block's last line break would
// make a comment of what follows, so in front of one the template gives another.
func (s *Script) blockAt(offset int, lines, delimiter, newline string) patch {
	block := renderBlock(lines, delimiter, newline)
	if trimmingTag.MatchString(s.source[offset:]) {
		block = strings.TrimSuffix(block, newline) + ` {{ "\n" }}` + newline
	}
	return insertion(offset, block)
}

// blockAfter returns the patches for the block that follows a statement, and ends it if the script does not.
func (s *Script) blockAfter(at place, edit Edit, newline string) (patches []patch) {
	end, terminated := s.endOf(at)
	offset, lines := s.placeAfter(end, at.delimiter, terminated), edit.After
	// A block must not make its neighbours mean something else.
	if before, after := s.source[:offset], s.source[offset:]; strings.HasSuffix(before, "-") || !terminated && strings.HasSuffix(s.source[:end], `\`) ||
		!strings.ContainsAny(s.source[end:offset], "\r\n") && (strings.HasPrefix(after, "#") || strings.HasPrefix(after, "!")) {
		return nil
	}
	between := strings.TrimLeft(s.source[end:offset], " \t")
	if startsLine := between != "" && lineSize(between) == 0; !startsLine && (terminated || edit.OldBeeline) {
		lines = withSpareStatement(lines)
	}
	switch {
	case terminated:
	case edit.OldBeeline:
		patches, lines = []patch{insertion(end, terminator(at.delimiter))}, addedMarker+"\n"+lines
	default:
		lines = ";\n" + lines
	}
	return append(patches, s.blockAt(offset, lines, at.delimiter, newline))
}

// placeAfter returns the start of the line after a statement's end, or of whatever else that line holds.
// Without a terminator it is the script's end. A last comment with no line break stays last.
func (s *Script) placeAfter(end int, delimiter string, terminated bool) int {
	for l := (lexer{text: s.source, offset: end, delimiter: delimiter, midLine: true}); !l.done(); {
		t := l.next()
		if t.kind == tokenNewline && terminated {
			return l.offset
		}
		if t.kind != tokenSpace && t.kind != tokenNewline && (t.kind != tokenLineComment || l.done()) {
			return lineStartOrSelf(s.source, int(t.start))
		}
	}
	return lineStartOrSelf(s.source, len(s.source))
}

// withSpareStatement repeats a block's first SET, for one that follows a comment on a terminator's line, or begins there.
func withSpareStatement(lines string) string {
	block, err := Read([]byte(lines))
	if err != nil || len(block.Statements) == 0 {
		return lines
	}
	return "-- twice, since Beeline 2 may take the first for part of a comment\n" + block.Statements[0].Text + ";\n" + lines
}

// endOf returns the offset after a statement's terminator, or else the one where that belongs.
func (s *Script) endOf(at place) (end int, terminated bool) {
	end = at.end
	for l := (lexer{text: s.source, offset: end, delimiter: at.delimiter, midLine: true}); !terminated && !l.done(); {
		if t := l.next(); t.kind != tokenSpace && t.kind != tokenNewline && t.kind != tokenLineComment {
			end, terminated = l.offset, t.kind == tokenDelimiter
		}
	}
	return end, terminated
}

// terminator returns a delimiter as it is written after a word.
func terminator(delimiter string) string {
	if delimiter == ";" {
		return delimiter
	}
	return " " + delimiter
}

// CanDistribute reports whether Apply can add DISTRIBUTE BY to an insert of a
// statement. It takes the statement parsed after substitution too, because a
// variable may hide a clause that forbids the edit or moves its place.
func (s *Script) CanDistribute(statement, insert int, substituted Command) bool {
	if _, ok := substituted.distributeOffset(insert); !ok || !s.editable(statement) {
		return false
	}
	at := s.places[statement]
	written := Parse(s.source[at.start:at.end])
	_, ok := written.distributeOffset(insert)
	return ok && len(written.Inserts) == len(substituted.Inserts) &&
		written.Inserts[insert].SortBy == substituted.Inserts[insert].SortBy
}

func (s *Script) editable(statement int) bool {
	return 0 <= statement && statement < len(s.places) && s.places[statement].anchor != noAnchor
}

// newline returns the first line ending outside our blocks.
func (s *Script) newline() string {
	start := 0
	for _, block := range append(slices.Clip(s.blocks), span{len(s.source), len(s.source)}) {
		text := s.source[start:max(start, block.start)]
		if text = text[lineSize(text):]; text != "" {
			return text[:newlineSize(text)]
		}
		start = block.end
	}
	return "\n"
}

// renderBlock needs no line break before it: in mid-line, the begin marker is a trailing comment.
func renderBlock(lines, delimiter, newline string) string {
	var b strings.Builder
	b.WriteString(beginMarker + newline)
	l := lexer{text: strings.Trim(lines, "\r\n"), delimiter: ";", verbatim: true}
	for !l.done() {
		switch t := l.next(); t.kind {
		case tokenNewline:
			b.WriteString(newline)
		case tokenDelimiter:
			b.WriteString(terminator(delimiter))
		default:
			b.WriteString(l.text[t.start:t.end])
		}
	}
	b.WriteString(newline + endMarker + newline)
	return b.String()
}

// patch replaces a range of bytes.
type patch struct {
	span
	text string
}

func insertion(offset int, text string) patch { return patch{span{offset, offset}, text} }

func deletions(spans []span) []patch {
	patches := make([]patch, len(spans))
	for i, s := range spans {
		patches[i].span = s
	}
	return patches
}

// patched returns a part of text with the patches made. It sorts patches.
func patched(text string, part span, patches []patch) string {
	slices.SortStableFunc(patches, func(a, b patch) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var b strings.Builder
	b.Grow(part.end - part.start)
	done := part.start
	for _, p := range patches {
		b.WriteString(text[done:max(done, p.start)])
		b.WriteString(p.text)
		done = max(done, p.end)
	}
	b.WriteString(text[done:max(done, part.end)])
	return b.String()
}
