package hql

import (
	"fmt"
	"slices"
	"strings"
)

// beelineCommands are those of Beeline 2.3 to 4.0, which takes any start of a name that fits only one.
var beelineCommands = strings.Fields(`quit done exit connect open describe indexes primarykeys exportedkeys manual importedkeys
	procedures tables typeinfo columns reconnect dropall history metadata nativesql dbinfo rehash verbose run batch list all go #
	script record brief close closeall isolation outputformat autocommit commit properties rollback help ? set save scan sql sh
	call nullemptystring addlocaldriverjar addlocaldrivername delimiter`)

func unknownCommand(name string) *Fault {
	if hasPlaceholder(name) || slices.ContainsFunc(beelineCommands, func(known string) bool { return strings.HasPrefix(known, name) }) {
		return nil
	}
	return &Fault{Message: fmt.Sprintf("Beeline has no command !%.40s, and stops there", name), Remedy: "write !sh in front of a command for the shell"}
}

// beelineKnowsComments is the first Beeline whose splitter passes over /* */.
const beelineKnowsComments = 4

// noteMisreading records the first token of a statement at which Beeline, which
// splits a script line by line and knows only strings and -- comments, goes astray.
func (r *reader) noteMisreading(kind tokenKind, text string) {
	open := &r.statement
	switch {
	case open.misread != nil:
	case kind == tokenString && r.endsLineWithDelimiter(text):
		open.misread = &Fault{
			Message: "a line inside a string ends in " + r.delimiter + ", where Beeline cuts the statement", Remedy: `write \073 for the semicolon, or \n for the line break`,
		}
	case kind == tokenQuotedName && r.confuses(text):
		open.misread = &Fault{Message: "Beeline takes a semicolon, a quote or -- inside backticks for what it is outside them", Remedy: "choose another name"}
	case kind == tokenBlockComment && r.confuses(text):
		open.misread = &Fault{
			Message: "Beeline before 4.0 takes a semicolon, a lone quote or -- inside /* */ for what it is outside", Remedy: "write the comment with --", MendedIn: beelineKnowsComments,
		}
	case kind == tokenWord && !open.hasSQL && open.commented && isVerbatim(text):
		open.misread = &Fault{Message: "Hive does not know " + strings.ToUpper(text) + " after a /* */ comment", Remedy: "write the comment with --"}
	}
	open.commented = open.commented || kind == tokenBlockComment
}

func (r *reader) endsLineWithDelimiter(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") && strings.HasSuffix(strings.TrimRight(line, whiteSpace), r.delimiter) {
			return true
		}
	}
	return false
}

// confuses reports whether Beeline, reading quoted text as if it were SQL, would cut it or lose its end.
func (r *reader) confuses(text string) bool {
	for l := (lexer{text: text[1:], delimiter: r.delimiter, midLine: true, verbatim: true}); !l.done(); {
		t := l.next()
		if t.kind == tokenDelimiter || t.kind == tokenString && stringSize(l.text[t.start:]) < 0 || t.kind == tokenLineComment && l.done() {
			return true
		}
	}
	return false
}

// loneComment is the fault of a statement that holds nothing else.
var loneComment = &Fault{Message: "Beeline sends a /* */ comment that no statement follows, and Hive rejects it", Remedy: "write the comment with --"}

// Misreading is a place where Beeline does not split the script as it is meant.
type Misreading struct {
	Position
	Fault
	Ignores []string
}
