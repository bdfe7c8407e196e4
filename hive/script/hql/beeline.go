package hql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/internal/lex"
)

// maxDelimiterBytes bounds the comparison made at each token.
const maxDelimiterBytes = 32

// beelineCommand reads a ! command, which ends with its line whatever quotes it holds.
func (r *reader) beelineCommand(start int) error {
	r.Offset = start + lex.LineSize(r.Text[start:])
	line := strings.TrimRight(r.Text[start:r.Offset], lex.WhiteSpace)
	delimiter, changes := newDelimiter(line)
	if !changes && len(line) > 1 {
		line = line[:1] + strings.TrimSuffix(line[1:], r.Delimiter)
	}
	r.anchorAt(start)
	r.add(lex.Symbol, lex.Span{Start: start, End: start + len(line)})
	if err := r.finish(); err != nil || !changes {
		return err
	}
	if len(delimiter) > maxDelimiterBytes || strings.ContainsAny(delimiter, "'\"`\\#") || strings.HasPrefix(delimiter, "-") {
		return r.errorAt(start, fmt.Sprintf("unusable delimiter: want at most %d bytes, with no quote, backslash, # or leading -", maxDelimiterBytes))
	}
	r.Delimiter = delimiter
	return nil
}

func newDelimiter(line string) (string, bool) {
	words := strings.Fields(line[1:])
	if len(words) == 3 && strings.EqualFold(words[0], "set") {
		words = words[1:]
	}
	if len(words) == 2 && strings.EqualFold(words[0], "delimiter") {
		return words[1], true
	}
	return "", false
}

// beelineCommands are those of Beeline 2.3 to 4.0, which takes any start of a name that fits only one.
var beelineCommands = strings.Fields(`quit done exit connect open describe indexes primarykeys exportedkeys manual importedkeys
	procedures tables typeinfo columns reconnect dropall history metadata nativesql dbinfo rehash verbose run batch list all go #
	script record brief close closeall isolation outputformat autocommit commit properties rollback help ? set save scan sql sh
	call nullemptystring addlocaldriverjar addlocaldrivername delimiter`)

func unknownCommand(name string) *clause.Fault {
	if lex.HasPlaceholder(name) || slices.ContainsFunc(beelineCommands, func(known string) bool { return strings.HasPrefix(known, name) }) {
		return nil
	}
	return &clause.Fault{Message: fmt.Sprintf("Beeline has no command !%.40s, and stops there", name), Remedy: "write !sh in front of a command for the shell"}
}

// beelineKnowsComments is the first Beeline whose splitter passes over /* */.
const beelineKnowsComments = 4

// noteMisreading records the first token of a statement at which Beeline, which
// splits a script line by line and knows only strings and -- comments, goes astray.
func (r *reader) noteMisreading(kind lex.Kind, text string) {
	open := &r.statement
	switch {
	case open.misread != nil:
	case kind == lex.String && r.endsLineWithDelimiter(text):
		open.misread = &clause.Fault{
			Message: "a line inside a string ends in " + r.Delimiter + ", where Beeline cuts the statement", Remedy: `write \073 for the semicolon, or \n for the line break`,
		}
	case kind == lex.QuotedName && r.confuses(text):
		open.misread = &clause.Fault{Message: "Beeline takes a semicolon, a quote or -- inside backticks for what it is outside them", Remedy: "choose another name"}
	case kind == lex.BlockComment && r.confuses(text):
		open.misread = &clause.Fault{
			Message: "Beeline before 4.0 takes a semicolon, a lone quote or -- inside /* */ for what it is outside", Remedy: "write the comment with --", MendedIn: beelineKnowsComments,
		}
	case kind == lex.Word && !open.hasSQL && open.commented && isVerbatim(text):
		open.misread = &clause.Fault{Message: "Hive does not know " + strings.ToUpper(text) + " after a /* */ comment", Remedy: "write the comment with --"}
	}
	open.commented = open.commented || kind == lex.BlockComment
}

func (r *reader) endsLineWithDelimiter(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") && strings.HasSuffix(strings.TrimRight(line, lex.WhiteSpace), r.Delimiter) {
			return true
		}
	}
	return false
}

// confuses reports whether Beeline, reading quoted text as if it were SQL, would cut it or lose its end.
func (r *reader) confuses(text string) bool {
	for l := (lex.Lexer{Text: text[1:], Delimiter: r.Delimiter, MidLine: true, Verbatim: true}); !l.Done(); {
		t := l.Next()
		if t.Kind == lex.Delimiter || t.Kind == lex.String && lex.StringSize(l.Text[t.Start:]) < 0 || t.Kind == lex.LineComment && l.Done() {
			return true
		}
	}
	return false
}

// loneComment is the fault of a statement that holds nothing else.
var loneComment = &clause.Fault{Message: "Beeline sends a /* */ comment that no statement follows, and Hive rejects it", Remedy: "write the comment with --"}

// Misreading is a place where Beeline does not split the script as it is meant.
type Misreading struct {
	Position
	clause.Fault
	Ignores []string
}
