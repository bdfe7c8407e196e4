package lex

import (
	"errors"
	"fmt"
	"strings"
)

// The limits keep a check within 4 GB of address space, and its time in proportion to the script.
const (
	// MaxScriptBytes is the size of the largest script, and of the largest substituted statement.
	MaxScriptBytes = 64 << 20
	// MaxStatements is the most statements in a script, those of the files that it runs included.
	// Each INSERT of a multi-insert counts as one.
	MaxStatements = 100_000
	// MaxTokens is the most words, strings and symbols in a script, with its variables and files.
	MaxTokens = 4_000_000
	// maxInserts is the most INSERT clauses in one statement.
	maxInserts = 10_000
)

// ErrTooManyTokens is the refusal of a script past MaxTokens.
var ErrTooManyTokens = errors.New("script is over the limit of 4,000,000 words and symbols: split it, or load its rows from a file")

// Tally counts what statements take of the limits.
type Tally struct {
	// Bytes is the size of the statements so far.
	Bytes              int
	statements, tokens int
}

// Add counts a statement, and returns an error once a limit is passed.
func (l *Tally) Add(statement string) error {
	inserts := 0
	for scan := (Lexer{Text: statement}); !scan.Done() && l.tokens <= MaxTokens; {
		if t := scan.Next(); t.Kind != Space && t.Kind != Newline {
			// Inside a string, each brace may start a variable.
			text := statement[t.Start:t.End]
			if l.tokens += max(1, strings.Count(text, "{")); strings.EqualFold(text, "insert") {
				inserts++
			}
		}
	}
	l.statements, l.Bytes = l.statements+max(inserts, 1), l.Bytes+len(statement)
	switch {
	case inserts > maxInserts:
		return errors.New("a statement is over the limit of 10,000 INSERT clauses: split it")
	case l.statements > MaxStatements:
		return errors.New("script is over the limit of 100,000 statements: split it")
	case l.tokens > MaxTokens:
		return ErrTooManyTokens
	case l.Bytes > MaxScriptBytes:
		return fmt.Errorf("with its variables and files, the script is over the size limit of %d MiB", MaxScriptBytes>>20)
	}
	return nil
}
