package hql

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// The markers are a stored format: scripts in users' repositories hold them.
// A block runs from its begin comment, or from the start of the line if only
// indentation precedes that, through the line ending after its end comment.
const (
	directivePrefix = "hiveset:"
	blockVersion    = "v1"
	beginMarker     = "-- " + directivePrefix + "begin " + blockVersion
	endMarker       = "-- " + directivePrefix + "end"
	// addedMarker says that the terminator in front of its block goes when the block does.
	addedMarker = "-- " + directivePrefix + "added the last terminator above"
)

// openBlock is one of our blocks whose end has not been read yet.
type openBlock struct {
	start    int
	position Position
	// statements counts those in front of it.
	statements int
	// ends is the line of the statement whose terminator is in the block, or 0.
	ends int
	// trailing is the reader's, for a comment that the block parts from its statement.
	ownsTerminator, trailing bool
}

func (b *openBlock) insideStatement() error {
	return &Error{b.position, fmt.Sprintf("hiveset block begins inside the statement on line %d: end that statement first", b.ends)}
}

func (b *openBlock) unclosed() error {
	return &Error{b.position, fmt.Sprintf("hiveset block has no %q line: restore it, or delete the block", endMarker)}
}

func (r *reader) foreign(at Position) error {
	return &Error{at, fmt.Sprintf("only SET statements belong in the hiveset block that begins on line %d: move this out, or restore the block's %q line",
		r.block.position.Line, endMarker)}
}

// lineComment acts on a comment that is addressed to hiveset.
func (r *reader) lineComment(at lex.Span) error {
	text := strings.TrimLeft(r.Text[at.Start:at.End], "-# \t")
	if len(text) < len(directivePrefix) || !strings.EqualFold(text[:len(directivePrefix)], directivePrefix) {
		return nil
	}
	text = lex.LowerASCII(text[len(directivePrefix):])
	name := text[:lex.RunOf(text, lex.IsWordByte)]
	argument := strings.Trim(text[len(name):], lex.WhiteSpace)
	switch name {
	case "begin":
		return r.beginBlock(at, argument)
	case "end":
		return r.endBlock(at)
	case "added":
		if r.block != nil {
			r.block.ownsTerminator = true
		}
	case "ignore":
		return r.ignore(at, argument)
	case "partitions":
		return r.givePartitions(at, argument)
	}
	return nil
}

func (r *reader) beginBlock(at lex.Span, version string) error {
	switch {
	case r.block != nil:
		return r.block.unclosed()
	case version != blockVersion:
		return r.errorAt(at.Start, fmt.Sprintf("unknown hiveset block version %.20q: want %s, or a newer hiveset", version, blockVersion))
	}
	block := &openBlock{start: lineStartOrSelf(r.Text, at.Start), position: r.locator.moveTo(at.Start)}
	if r.statement.hasSQL {
		if block.ends = r.statement.position.Line; r.peek() != lex.Delimiter {
			return block.insideStatement()
		}
		if err := r.finish(); err != nil {
			return err
		}
	}
	block.statements, block.trailing, r.block = len(r.script.places), r.trailing, block
	// Jinja tags and comments before the block lead the statement after it.
	r.outside, r.statement, r.trailing = r.statement, openStatement{anchor: noAnchor}, false
	return nil
}

func (r *reader) endBlock(at lex.Span) error {
	switch {
	case r.block == nil:
		return r.errorAt(at.Start, fmt.Sprintf("hiveset block has no %q line: restore it, or delete the block", beginMarker))
	case len(r.statement.text) > 0:
		return &Error{r.statement.position, "statement in a hiveset block has no terminator: end it, or move it out"}
	}
	r.Offset, r.MidLine = at.End+lex.NewlineSize(r.Text[at.End:]), false
	// Without its terminator, the statement would run into whatever has been written after the block.
	switch b := r.block; {
	case b.ends > 0 && r.peek() != lex.None:
		return b.insideStatement()
	case b.ownsTerminator && r.peek() == lex.None:
		r.takeTerminator(b.statements - 1)
	}
	r.script.blocks = append(r.script.blocks, lex.Span{Start: r.block.start, End: r.Offset})
	r.block, r.statement, r.trailing = nil, r.outside, r.block.trailing
	return nil
}

// takeTerminator counts that of the statement in front of the open block among the bytes that are ours.
func (r *reader) takeTerminator(statement int) {
	if statement < 0 || r.script.Statements[statement].Generated {
		return
	}
	at := r.script.places[statement]
	end, terminated := r.script.endOf(at)
	if added := terminator(at.delimiter); terminated && end <= r.block.start && strings.HasSuffix(r.Text[:end], added) {
		r.script.blocks = append(r.script.blocks, lex.Span{Start: end - len(added), End: end})
	}
}

// peek returns the kind of the next token that is neither white space nor a line comment.
func (r *reader) peek() lex.Kind {
	for l := r.Lexer; !l.Done(); {
		if kind := l.Next().Kind; kind != lex.Space && kind != lex.Newline && kind != lex.LineComment {
			return kind
		}
	}
	return lex.None
}

// lastOwn returns the statement that a trailing comment belongs to.
func (r *reader) lastOwn() *Statement {
	at := len(r.script.Statements) - 1
	for r.script.Statements[at].Generated {
		at--
	}
	return &r.script.Statements[at]
}

func (r *reader) ignore(at lex.Span, list string) error {
	if r.block != nil {
		return r.errorAt(at.Start, "hiveset:ignore would be lost when its block is rewritten: move it out of the block")
	}
	rules := &r.ignores
	if r.trailing {
		rules = &r.lastOwn().Ignores
	}
	// Words after a rule and before any comma are the author's reason.
	for {
		list = strings.TrimLeft(list, ": \t")
		size := lex.RunOf(list, func(c byte) bool { return lex.IsNameByte(c) || c == '-' })
		if size == 0 {
			return nil
		}
		*rules = append(*rules, list[:size])
		var more bool
		if list, more = strings.CutPrefix(strings.TrimLeft(list[size:], " \t"), ","); !more {
			return nil
		}
	}
}

// givePartitions reads a count. Words after it are the author's reason.
func (r *reader) givePartitions(at lex.Span, argument string) error {
	digits, _ := cutWord(strings.TrimLeft(argument, ":= \t"))
	count, err := strconv.ParseInt(digits, 10, 32)
	switch {
	case r.block != nil:
		return r.errorAt(at.Start, "hiveset:partitions would be lost when its block is rewritten: move it out of the block")
	case err != nil || count < 1:
		return r.errorAt(at.Start, fmt.Sprintf("bad count %.20q after hiveset:partitions: want digits alone, from 1 up", digits))
	case r.trailing:
		r.lastOwn().Partitions = count
	default:
		r.partitions = count
	}
	return nil
}
