// Package excerpt holds text that is derived from a file and knows where each of its parts came from.
package excerpt

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive/script/hql"
)

const bom = "\uFEFF"

// Text is immutable. The zero value is empty.
type Text struct {
	text   string
	pieces []piece
}

// piece runs from start, an offset in the text, to the next piece.
type piece struct {
	start  int
	file   *file
	origin int
	// put marks text that is not in the file: all of it stands at origin.
	put bool
}

// originOf returns the offset in the file for an offset in the text.
func (p piece) originOf(offset int) int {
	if p.put {
		return p.origin
	}
	return p.origin + offset - p.start
}

// file turns offsets into positions and back, counting as [hql.Read] does.
type file struct {
	text string
	// marks are at most about markBytes apart, so that no length of line makes a look-up slow.
	marks []mark
}

type mark struct {
	offset int
	hql.Position
}

const markBytes = 128

func newFile(text string) *file {
	m := mark{Position: hql.Position{Line: 1, Column: 1}}
	f := &file{text, []mark{m}}
	for m.offset < len(text) {
		if m = f.next(m); m.offset >= len(f.marks)*markBytes {
			f.marks = append(f.marks, m)
		}
	}
	return f
}

// next steps over one character or line ending.
func (f *file) next(m mark) mark {
	char, size := utf8.DecodeRuneInString(f.text[m.offset:])
	switch {
	case strings.HasPrefix(f.text[m.offset:], "\r\n"):
		return mark{m.offset + 2, hql.Position{Line: m.Line + 1, Column: 1}}
	case char == '\r' || char == '\n':
		m.Line, m.Column = m.Line+1, 1
	case char != '\uFEFF':
		m.Column++
	}
	m.offset += size
	return m
}

// last returns the last place that is not past a goal.
func (f *file) last(isPast func(mark) bool) mark {
	m := f.marks[max(sort.Search(len(f.marks), func(i int) bool { return isPast(f.marks[i]) })-1, 0)]
	for m.offset < len(f.text) && !isPast(f.next(m)) {
		m = f.next(m)
	}
	return m
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Whole returns all of a file, with LF line endings and no leading byte-order mark.
func Whole(content string) Text {
	f := newFile(lineEndings.Replace(strings.TrimLeft(content, bom)))
	return Text{f.text, []piece{{file: f}}}
}

func (t Text) String() string { return t.text }

// Len is the size in bytes.
func (t Text) Len() int { return len(t.text) }

// Pieces counts the runs of separate origin, which cost memory beyond [Text.Len].
func (t Text) Pieces() int { return len(t.pieces) }

func (t Text) pieceAt(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].start > offset }) - 1
}

// Slice returns the bytes from start up to end.
func (t Text) Slice(start, end int) Text {
	part := Text{text: t.text[start:end]}
	if len(t.pieces) == 0 {
		return part
	}
	for _, p := range t.pieces[t.pieceAt(start) : t.pieceAt(max(start, end-1))+1] {
		from := max(start, p.start)
		part.pieces = append(part.pieces, piece{from - start, p.file, p.originOf(from), p.put})
	}
	return part
}

// Put returns other text, such as a variable's value, all of which stands where t's byte at offset does.
func (t Text) Put(offset int, text string) Text {
	if len(t.pieces) == 0 {
		return Text{text, []piece{{put: true}}}
	}
	p := t.pieces[t.pieceAt(offset)]
	return Text{text, []piece{{0, p.file, p.originOf(offset), true}}}
}

// Position returns where t's byte at offset stands in the file, or the zero position if there is no file.
func (t Text) Position(offset int) hql.Position {
	p := t.Put(max(0, min(offset, t.Len())), "").pieces[0]
	if p.file == nil {
		return hql.Position{}
	}
	return p.file.last(func(m mark) bool { return m.offset > p.origin }).Position
}

// Locator returns a function that turns a position in t into one in the file.
// One past the end of a line is taken as that end. Text with no file keeps its positions.
func (t Text) Locator() func(hql.Position) hql.Position {
	own := newFile(t.text)
	return func(at hql.Position) hql.Position {
		if len(t.pieces) == 0 || at.Line < 1 {
			return at
		}
		return t.Position(own.last(func(m mark) bool { return m.Line > at.Line || m.Line == at.Line && m.Column > at.Column }).offset)
	}
}

// Builder joins texts. The zero value is empty; it must not be copied after use.
type Builder struct {
	text   strings.Builder
	pieces []piece
}

// Append adds t at the end.
func (b *Builder) Append(t Text) {
	if t.text == "" {
		return
	}
	for _, p := range t.pieces {
		p.start += b.text.Len()
		if n := len(b.pieces); n > 0 {
			if last := b.pieces[n-1]; last.file == p.file && last.put == p.put && last.originOf(p.start) == p.origin {
				continue
			}
		}
		b.pieces = append(b.pieces, p)
	}
	b.text.WriteString(t.text)
}

// Len is the size in bytes so far.
func (b *Builder) Len() int { return b.text.Len() }

// Text returns what has been appended so far.
func (b *Builder) Text() Text { return Text{b.text.String(), b.pieces} }
