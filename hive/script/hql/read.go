package hql

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/internal/lex"
)

// MaxScriptBytes is the size of the largest script, and of the largest substituted statement.
const MaxScriptBytes = lex.MaxScriptBytes

// maxIgnores is the most rules that comments silence for one statement, far more than there are.
const maxIgnores = 1000

// Read splits a script into statements. It refuses UTF-16, UTF-32, binary and
// oversize input, and what is past the other limits; any other fault is an [*Error].
func Read(src []byte) (*Script, error) {
	if len(src) > MaxScriptBytes {
		return nil, fmt.Errorf("script is over the size limit of %d MiB", MaxScriptBytes>>20)
	}
	text := string(src)
	if err := checkEncoding(text); err != nil {
		return nil, err
	}
	first := newReader(text)
	if err := first.run(); err != nil {
		return nil, err
	}
	if len(first.boms) == 0 {
		return first.script, nil
	}
	// Only lexing tells a stray mark from one inside a string, which is data.
	second := newReader(lex.Patched(text, lex.Span{End: len(text)}, deletions(first.boms)))
	if err := second.run(); err != nil {
		return nil, err
	}
	if len(second.boms) > 0 {
		return nil, newReader(second.Text).errorAt(second.boms[0].Start, "byte-order mark inside a word or symbol")
	}
	return second.script, nil
}

func checkEncoding(text string) error {
	starts := func(a, b string) bool { return strings.HasPrefix(text, a) || strings.HasPrefix(text, b) }
	switch {
	case starts("\xff\xfe\x00\x00", "\x00\x00\xfe\xff"):
		return errors.New("script is UTF-32, which Beeline cannot read: save it as UTF-8")
	case starts("\xff\xfe", "\xfe\xff"):
		return errors.New("script is UTF-16, which Beeline cannot read: save it as UTF-8")
	case strings.Contains(text, "\x00"):
		return errors.New("script has NUL bytes, so it is binary, UTF-16 or UTF-32: save it as UTF-8 text")
	}
	return nil
}

// reader gathers tokens into statements.
type reader struct {
	lex.Lexer
	script    *Script
	boms      []lex.Span
	locator   locator
	tally     lex.Tally
	tokens    int
	statement openStatement
	// ignores and partitions wait for the next statement that is the user's.
	ignores    []string
	partitions int64
	// trailing is set from a statement's end to the end of its line.
	trailing bool
	block    *openBlock
	// outside is the statement that the open block interrupted.
	outside openStatement
}

// openStatement is the statement being read.
type openStatement struct {
	text     []byte
	position Position
	span     lex.Span
	anchor   int
	// hasSQL is set by the first token that is not a Jinja tag.
	hasSQL bool
	// commented is set by a block comment, and misread where Beeline would go astray.
	commented bool
	misread   *clause.Fault
}

func newReader(text string) *reader {
	return &reader{
		Lexer:     lex.Lexer{Text: text, Delimiter: ";"},
		script:    &Script{source: text, hidesVariables: lex.HasTag(text, lex.Tag.Binds)},
		locator:   locator{text: text, at: Position{1, 1}},
		statement: openStatement{anchor: noAnchor},
	}
}

func (r *reader) run() error {
	for !r.Done() {
		startsLine := !r.MidLine
		if err := r.take(r.Next(), startsLine); err != nil {
			return err
		}
		if len(r.ignores) > maxIgnores {
			return r.errorAt(r.Offset, fmt.Sprintf("comments silence over the limit of %d rules for one statement: name each once", maxIgnores))
		}
	}
	if r.block != nil {
		return r.block.unclosed()
	}
	return r.finish()
}

func (r *reader) take(t lex.Token, startsLine bool) error {
	at := lex.Span{Start: int(t.Start), End: int(t.End)}
	text := r.Text[at.Start:at.End]
	if t.Unclosed {
		return r.errorAt(at.Start, "unterminated "+lex.DescribeOpener(t.Kind))
	}
	r.script.template = r.script.template || isJinja(t.Kind, text)
	r.noteMisreading(t.Kind, text)
	switch t.Kind {
	case lex.BOM:
		if r.boms = append(r.boms, at); len(r.boms) > lex.MaxStatements {
			return r.errorAt(at.Start, "script is over the limit of 100,000 byte-order marks: remove them")
		}
	case lex.Space:
		r.statement.pad(text)
	case lex.Newline:
		r.trailing = false
		r.statement.pad("\n")
	case lex.LineComment:
		return r.lineComment(at)
	case lex.BlockComment, lex.JinjaComment:
		return r.enclosedComment(t.Kind, at)
	case lex.Delimiter:
		return r.finish()
	default:
		if text == "!" && startsLine && !r.statement.hasSQL {
			return r.beelineCommand(at.Start)
		}
		if i := strings.IndexAny(text, lookLikeSpaces); i >= 0 && (t.Kind == lex.Word || t.Kind == lex.Symbol) && !r.Verbatim {
			char, _ := utf8.DecodeRuneInString(text[i:])
			return r.errorAt(at.Start+i, fmt.Sprintf("invisible character %U outside quotes, which Hive rejects: type a plain space", char))
		}
		// The tally would come to the same, but only at the statement's end.
		if r.tokens++; r.tokens > lex.MaxTokens {
			return lex.ErrTooManyTokens
		}
		r.add(t.Kind, at)
	}
	return nil
}

// lookLikeSpaces come with text that is pasted from a web page or a terminal.
// They would hide the keywords beside them.
const lookLikeSpaces = "\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\x1b"

func (r *reader) enclosedComment(kind lex.Kind, at lex.Span) error {
	if r.block != nil {
		return r.foreign(r.locator.moveTo(at.Start))
	}
	r.trailing = false
	if kind == lex.BlockComment {
		if !r.statement.hasSQL {
			// Beeline sends it with the next statement, and Hive rejects a SET that follows one.
			r.anchorAt(at.Start)
		}
		if len(r.statement.text) == 0 {
			r.statement.position = r.locator.moveTo(at.Start)
		}
		r.statement.pad(" ")
	}
	return nil
}

// pad adds white space, unless it would lead the statement.
func (open *openStatement) pad(space string) {
	if len(open.text) > 0 {
		open.text = append(open.text, space...)
	}
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *reader) add(kind lex.Kind, at lex.Span) {
	open, text := &r.statement, r.Text[at.Start:at.End]
	r.trailing = false
	if len(open.text) == 0 {
		if kind == lex.JinjaTag && r.block == nil && strings.HasPrefix(lex.TagAt(text, 0).Keyword, "end") {
			return // it closes what came before
		}
		open.span.Start, open.position = at.Start, r.locator.moveTo(at.Start)
	}
	if !open.hasSQL && kind != lex.JinjaTag {
		open.hasSQL, open.position = true, r.locator.moveTo(at.Start)
		r.Verbatim = isVerbatim(text)
		// A block would move this to the start of a line, where it means something else.
		if text != "#" && text != "!" {
			r.anchorAt(at.Start)
		}
	}
	switch {
	case text == `\;`:
		text = ";"
	case strings.Contains(text, "\r"):
		text = lineEndings.Replace(text)
	}
	open.text = append(open.text, text...)
	open.span.End = at.End
}

// isVerbatim reports the first word of a command that Hive does not lex as SQL.
func isVerbatim(word string) bool {
	switch lex.LowerASCII(word) {
	case "set", "reset", "add", "list", "dfs", "source":
		return true
	}
	return false
}

func (r *reader) anchorAt(offset int) {
	if r.statement.anchor == noAnchor {
		r.statement.anchor = lineStartOrSelf(r.Text, offset)
	}
}

// lineStartOrSelf moves offset to the start of its line if only indentation is in between.
func lineStartOrSelf(text string, offset int) int {
	i := offset
	for i > 0 && lex.IsBlank(text[i-1]) {
		i--
	}
	if i == 0 || text[i-1] == '\n' || text[i-1] == '\r' {
		return i
	}
	return offset
}

// finish ends the statement being read, if there is one.
func (r *reader) finish() error {
	open := r.statement
	r.statement, r.Verbatim = openStatement{text: open.text[:0], anchor: noAnchor}, false
	if len(open.text) == 0 && open.commented {
		open.misread = loneComment
	}
	if open.misread != nil {
		r.script.Misreadings = append(r.script.Misreadings, Misreading{open.position, *open.misread, r.ignores})
	}
	if len(open.text) == 0 && open.misread == nil {
		return nil
	}
	s := Statement{Position: open.position, Text: strings.TrimRight(string(open.text), lex.WhiteSpace), Generated: r.block != nil}
	if err := r.tally.Add(s.Text); err != nil || s.Text == "" {
		return err
	}
	if s.Generated {
		if Parse(s.Text).Kind != Set {
			return r.foreign(s.Position)
		}
		open.anchor = noAnchor
	} else {
		s.Ignores, r.ignores, r.trailing = r.ignores, nil, true
		s.Partitions, r.partitions = r.partitions, 0
	}
	r.script.Statements = append(r.script.Statements, s)
	r.script.places = append(r.script.places, place{open.span, open.anchor, r.Delimiter})
	return nil
}

func (r *reader) errorAt(offset int, message string) error {
	return &Error{r.locator.moveTo(offset), message}
}

// locator turns rising offsets into positions in one pass.
type locator struct {
	text   string
	offset int
	at     Position
}

func (c *locator) moveTo(offset int) Position {
	for c.offset < offset {
		rest := c.text[c.offset:]
		if size := lex.NewlineSize(rest); size > 0 {
			c.offset += size
			c.at = Position{c.at.Line + 1, 1}
			continue
		}
		r, size := utf8.DecodeRuneInString(rest)
		c.offset += size
		if r != '\uFEFF' {
			c.at.Column++
		}
	}
	return c.at
}
