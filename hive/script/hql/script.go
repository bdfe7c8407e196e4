// Package hql reads HQL scripts the way Beeline does with -f. It stands on
// a lexer and a light reader of clauses, not on a SQL parser, and it does no I/O.
//
// [Read] splits a script into statements, [Substitute] fills in one statement's
// variables, and [Parse] tells what that statement does. [Script.Apply] writes
// the script back with marked blocks of settings.
package hql

import (
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Script is a script split into statements.
type Script struct {
	// Statements leaves out empty statements.
	Statements []Statement
	// Misreadings are in the order of their places.
	Misreadings []Misreading

	source                   string     // without byte-order marks
	places                   []place    // one for each statement
	blocks                   []lex.Span // our own earlier blocks
	template, hidesVariables bool
}

// Size returns the script's length in bytes.
func (s *Script) Size() int { return len(s.source) }

// Position is a place in a script. Both numbers start at 1, and columns count characters.
type Position struct{ Line, Column int }

// Statement is one statement or Beeline command, positioned at its first word.
type Statement struct {
	Position
	// Text has hints but no comments or terminator, and its lines end in LF.
	// It is not decoded: a GBK string literal leaves it invalid as UTF-8.
	Text string
	// Generated marks a SET inside one of hiveset's own blocks.
	Generated bool
	// Ignores lists, in lower case, the rules named by hiveset:ignore comments
	// before the statement, inside it, or after it on its last line.
	Ignores []string
	// Partitions is the count that a hiveset:partitions comment in those places gives, or 0.
	Partitions int64
}

// Error is a fault at a place in a script.
type Error struct {
	Position
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// place is where a statement lies in the source.
type place struct {
	lex.Span
	anchor    int // where its block goes, or noAnchor
	delimiter string
}

const noAnchor = -1

// Moved returns the script with each position replaced, for text that was taken out of another
// file, such as a shell script. Rendered marks text that a template gave, so that the result is
// still one to [Script.IsTemplate]. [Script.Apply] goes on writing the text that was read.
func (s *Script) Moved(locate func(Position) Position, rendered bool) *Script {
	moved := *s
	moved.Statements, moved.template = slices.Clone(s.Statements), s.template || rendered
	moved.hidesVariables = s.hidesVariables || rendered
	for i := range moved.Statements {
		moved.Statements[i].Position = locate(moved.Statements[i].Position)
	}
	moved.Misreadings = slices.Clone(s.Misreadings)
	for i := range moved.Misreadings {
		moved.Misreadings[i].Position = locate(moved.Misreadings[i].Position)
	}
	return &moved
}
