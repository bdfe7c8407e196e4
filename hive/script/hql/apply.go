package hql

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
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

// Apply returns the script without byte-order marks and earlier blocks, and
// with the edits made. Every other byte is kept.
func (s *Script) Apply(edits []Edit) []byte {
	dropped := s.blocksToDrop(edits)
	if len(dropped) > 0 && len(edits) > 0 {
		// Where a block goes must not depend on those that were there.
		bare, err := Read([]byte(lex.Patched(s.source, lex.Span{End: len(s.source)}, deletions(dropped))))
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
		if strings.Trim(edit.Block, lex.WhiteSpace) != "" {
			patches = append(patches, s.blockAt(at.anchor, edit.Block, at.delimiter, newline))
		}
		patches = append(patches, s.distributions(at, edit.DistributeBy)...)
		if strings.Trim(edit.After, lex.WhiteSpace) != "" && s.source[at.Start] != '!' {
			patches = append(patches, s.blockAfter(at, edit, newline)...)
		}
	}
	return []byte(lex.Patched(s.source, lex.Span{End: len(s.source)}, patches))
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

func (s *Script) distributions(at place, keysByInsert map[int]string) (patches []lex.Patch) {
	if len(keysByInsert) == 0 {
		return nil
	}
	written := Parse(s.source[at.Start:at.End])
	for insert, keys := range keysByInsert {
		if added, ok := written.Layout.Distribution(insert, keys); ok {
			patches = append(patches, lex.Insertion(at.Start+added.Start, added.Text))
		}
	}
	return patches
}

// blockAt inserts a block. A Jinja tag that trims the block's last line break would
// make a comment of what follows, so in front of one the template gives another.
func (s *Script) blockAt(offset int, lines, delimiter, newline string) lex.Patch {
	block := renderBlock(lines, delimiter, newline)
	if lex.TagAt(strings.TrimLeft(s.source[offset:], lex.WhiteSpace), 0).Trims {
		block = strings.TrimSuffix(block, newline) + ` {{ "\n" }}` + newline
	}
	return lex.Insertion(offset, block)
}

// blockAfter returns the patches for the block that follows a statement, and ends it if the script does not.
func (s *Script) blockAfter(at place, edit Edit, newline string) (patches []lex.Patch) {
	end, terminated := s.endOf(at)
	offset, lines := s.placeAfter(end, at.delimiter, terminated), edit.After
	// A block must not make its neighbours mean something else.
	if before, after := s.source[:offset], s.source[offset:]; strings.HasSuffix(before, "-") || !terminated && strings.HasSuffix(s.source[:end], `\`) ||
		!strings.ContainsAny(s.source[end:offset], "\r\n") && (strings.HasPrefix(after, "#") || strings.HasPrefix(after, "!")) {
		return nil
	}
	between := strings.TrimLeft(s.source[end:offset], " \t")
	if startsLine := between != "" && lex.LineSize(between) == 0; !startsLine && (terminated || edit.OldBeeline) {
		lines = withSpareStatement(lines)
	}
	switch {
	case terminated:
	case edit.OldBeeline:
		patches, lines = []lex.Patch{lex.Insertion(end, terminator(at.delimiter))}, addedMarker+"\n"+lines
	default:
		lines = ";\n" + lines
	}
	return append(patches, s.blockAt(offset, lines, at.delimiter, newline))
}

// placeAfter returns the start of the line after a statement's end, or of whatever else that line holds.
// Without a terminator it is the script's end. A last comment with no line break stays last.
func (s *Script) placeAfter(end int, delimiter string, terminated bool) int {
	for l := (lex.Lexer{Text: s.source, Offset: end, Delimiter: delimiter, MidLine: true}); !l.Done(); {
		t := l.Next()
		if t.Kind == lex.Newline && terminated {
			return l.Offset
		}
		if t.Kind != lex.Space && t.Kind != lex.Newline && (t.Kind != lex.LineComment || l.Done()) {
			return lineStartOrSelf(s.source, int(t.Start))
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
	end = at.End
	for l := (lex.Lexer{Text: s.source, Offset: end, Delimiter: at.delimiter, MidLine: true}); !terminated && !l.Done(); {
		if t := l.Next(); t.Kind != lex.Space && t.Kind != lex.Newline && t.Kind != lex.LineComment {
			end, terminated = l.Offset, t.Kind == lex.Delimiter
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
	if _, ok := substituted.Layout.Distribution(insert, ""); !ok || !s.editable(statement) {
		return false
	}
	at := s.places[statement]
	written := Parse(s.source[at.Start:at.End])
	_, ok := written.Layout.Distribution(insert, "")
	return ok && len(written.Inserts) == len(substituted.Inserts) &&
		written.Inserts[insert].SortBy == substituted.Inserts[insert].SortBy
}

func (s *Script) editable(statement int) bool {
	return 0 <= statement && statement < len(s.places) && s.places[statement].anchor != noAnchor
}

// newline returns the first line ending outside our blocks.
func (s *Script) newline() string {
	start := 0
	for _, block := range append(slices.Clip(s.blocks), lex.Span{Start: len(s.source), End: len(s.source)}) {
		text := s.source[start:max(start, block.Start)]
		if text = text[lex.LineSize(text):]; text != "" {
			return text[:lex.NewlineSize(text)]
		}
		start = block.End
	}
	return "\n"
}

// renderBlock needs no line break before it: in mid-line, the begin marker is a trailing comment.
func renderBlock(lines, delimiter, newline string) string {
	var b strings.Builder
	b.WriteString(beginMarker + newline)
	l := lex.Lexer{Text: strings.Trim(lines, "\r\n"), Delimiter: ";", Verbatim: true}
	for !l.Done() {
		switch t := l.Next(); t.Kind {
		case lex.Newline:
			b.WriteString(newline)
		case lex.Delimiter:
			b.WriteString(terminator(delimiter))
		default:
			b.WriteString(l.Text[t.Start:t.End])
		}
	}
	b.WriteString(newline + endMarker + newline)
	return b.String()
}

func deletions(spans []lex.Span) []lex.Patch {
	patches := make([]lex.Patch, len(spans))
	for i, s := range spans {
		patches[i].Span = s
	}
	return patches
}
