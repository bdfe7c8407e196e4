package hql

import (
	"fmt"
	"strconv"
	"strings"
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
func (r *reader) lineComment(at span) error {
	text := strings.TrimLeft(r.text[at.start:at.end], "-# \t")
	if len(text) < len(directivePrefix) || !strings.EqualFold(text[:len(directivePrefix)], directivePrefix) {
		return nil
	}
	text = lowerASCII(text[len(directivePrefix):])
	name := text[:runOf(text, isWordByte)]
	argument := strings.Trim(text[len(name):], whiteSpace)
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

func (r *reader) beginBlock(at span, version string) error {
	switch {
	case r.block != nil:
		return r.block.unclosed()
	case version != blockVersion:
		return r.errorAt(at.start, fmt.Sprintf("unknown hiveset block version %.20q: want %s, or a newer hiveset", version, blockVersion))
	}
	block := &openBlock{start: lineStartOrSelf(r.text, at.start), position: r.cursor.moveTo(at.start)}
	if r.statement.hasSQL {
		if block.ends = r.statement.position.Line; r.peek() != tokenDelimiter {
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

func (r *reader) endBlock(at span) error {
	switch {
	case r.block == nil:
		return r.errorAt(at.start, fmt.Sprintf("hiveset block has no %q line: restore it, or delete the block", beginMarker))
	case len(r.statement.text) > 0:
		return &Error{r.statement.position, "statement in a hiveset block has no terminator: end it, or move it out"}
	}
	r.offset, r.midLine = at.end+newlineSize(r.text[at.end:]), false
	// Without its terminator, the statement would run into whatever has been written after the block.
	switch b := r.block; {
	case b.ends > 0 && r.peek() != tokenNone:
		return b.insideStatement()
	case b.ownsTerminator && r.peek() == tokenNone:
		r.takeTerminator(b.statements - 1)
	}
	r.script.blocks = append(r.script.blocks, span{r.block.start, r.offset})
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
	if added := terminator(at.delimiter); terminated && end <= r.block.start && strings.HasSuffix(r.text[:end], added) {
		r.script.blocks = append(r.script.blocks, span{end - len(added), end})
	}
}

// peek returns the kind of the next token that is neither white space nor a line comment.
func (r *reader) peek() tokenKind {
	for l := r.lexer; !l.done(); {
		if kind := l.next().kind; kind != tokenSpace && kind != tokenNewline && kind != tokenLineComment {
			return kind
		}
	}
	return tokenNone
}

// lastOwn returns the statement that a trailing comment belongs to.
func (r *reader) lastOwn() *Statement {
	at := len(r.script.Statements) - 1
	for r.script.Statements[at].Generated {
		at--
	}
	return &r.script.Statements[at]
}

func (r *reader) ignore(at span, list string) error {
	if r.block != nil {
		return r.errorAt(at.start, "hiveset:ignore would be lost when its block is rewritten: move it out of the block")
	}
	rules := &r.ignores
	if r.trailing {
		rules = &r.lastOwn().Ignores
	}
	// Words after a rule and before any comma are the author's reason.
	for {
		list = strings.TrimLeft(list, ": \t")
		size := runOf(list, func(c byte) bool { return isNameByte(c) || c == '-' })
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
func (r *reader) givePartitions(at span, argument string) error {
	digits, _ := cutWord(strings.TrimLeft(argument, ":= \t"))
	count, err := strconv.ParseInt(digits, 10, 32)
	switch {
	case r.block != nil:
		return r.errorAt(at.start, "hiveset:partitions would be lost when its block is rewritten: move it out of the block")
	case err != nil || count < 1:
		return r.errorAt(at.start, fmt.Sprintf("bad count %.20q after hiveset:partitions: want digits alone, from 1 up", digits))
	case r.trailing:
		r.lastOwn().Partitions = count
	default:
		r.partitions = count
	}
	return nil
}
