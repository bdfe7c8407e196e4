package hql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/spelling"
)

// Fault is a reason, seen in the text alone, why a statement will not do what it says.
type Fault struct {
	Message, Remedy string
	// MendedIn is the major version of the first Beeline that has no such trouble, or 0.
	MendedIn int
}

var (
	// compiledWords start the statements that EXPLAIN takes, and only compiles.
	compiledWords = strings.Fields("select insert from with create drop alter truncate use show describe desc " +
		"analyze msck load merge update delete grant revoke values map reduce ( optimize")
	// otherWords start commands, and statements that act, or may act, while they are compiled.
	otherWords = strings.Fields("set reset add list dfs source reload compile crypto erasure llap explain import export repl " +
		"lock unlock start commit rollback abort kill prepare execute enable disable replace")
	explainOptions = strings.Fields("extended formatted dependency logical authorization vectorization reoptimization cbo ast locks ddl debug")
	// cliWords are those of the Hive CLI, which Beeline sends to the server.
	cliWords = strings.Fields("quit exit")
)

// Compiles reports whether the statement is one that EXPLAIN can be given
// without anything being done. So is one that Hive will not know.
func (c Command) Compiles() bool {
	if c.layout == nil || c.layout.count() == 0 {
		return false
	}
	word := c.layout.at(0)
	// EXPLAIN would take these for options of its own, and ANALYZE for leave to run the rest.
	if word == "analyze" && c.layout.at(1) != "table" || slices.Contains(explainOptions, word) {
		return false
	}
	return !slices.Contains(otherWords, word) && !slices.Contains(cliWords, word) && (word != "delete" || c.Kind == Modify || c.layout.count() == 1)
}

// Fault returns what is wrong with the statement, or nil. With cli, the Hive CLI runs it, and not Beeline.
func (c Command) Fault(cli bool) *Fault {
	if c.layout == nil {
		return nil
	}
	t := c.layout.tokens
	switch word := t.at(0); {
	case c.Kind == Beeline && !cli:
		return unknownCommand(c.Name)
	case c.Kind == Set, c.Kind == Reset, c.Kind == AddResource, c.Kind == Dfs, c.Kind == Source:
		return c.swallowedByCommand()
	case t.count() == 0, t.kind(0) == tokenPlaceholder, len(t.tags) > 0, word[0] == '!':
	case slices.Contains(cliWords, word):
		if !cli {
			return &Fault{Message: fmt.Sprintf("only the Hive CLI knows %s: Beeline sends it to the server, which rejects it", word), Remedy: "remove it, or write !quit"}
		}
	case !slices.Contains(compiledWords, word) && !slices.Contains(otherWords, word):
		fault := &Fault{Message: fmt.Sprintf("no statement starts with %.40q", t.written(span{0, 1})), Remedy: "correct the word, or remove a semicolon that comes too early"}
		if meant := spelling.Nearest(word, slices.Concat(compiledWords, otherWords)); meant != "" {
			fault.Remedy = "write " + strings.ToUpper(meant)
		}
		return fault
	case t.unbalanced:
		return &Fault{Message: "a parenthesis or bracket of the statement has no partner", Remedy: "add the one that is missing"}
	default:
		return t.swallowedAt(c.secondStatement())
	}
	return nil
}

func (t *tokens) swallowedAt(i int) *Fault {
	if i >= t.count() {
		return nil
	}
	return &Fault{
		Message: fmt.Sprintf("the statement runs on into the %s after it", strings.ToUpper(t.at(i))),
		Remedy:  "end it with a semicolon",
	}
}

// startsStatement reports words that are found only at the start of a statement, or of a clause of a few statements.
func (t *tokens) startsStatement(i int) bool {
	switch t.keyword(i) {
	case "insert":
		return t.isOneOf(i+1, "into", "overwrite")
	case "create":
		return t.isOneOf(i+1, "table", "view", "database", "schema", "temporary", "external", "function", "or") && t.at(i-1) != "show"
	case "drop", "alter", "truncate", "analyze":
		return t.isOneOf(i+1, "table", "view", "database", "schema", "temporary", "function")
	case "set":
		return t.isName(i+1) && t.isOneOf(i+2, ".", ":")
	case "use":
		return t.isName(i+1) && t.startsLine(i) && (i+2 == t.count() || t.startsLine(i+2)) && !t.isOneOf(i-1, ",", "select", "by")
	}
	return t.match(i, "load", "data") || t.match(i, "msck", "repair") || t.match(i, "merge", "into") || t.match(i, "delete", "from") || t.match(i, "add", "jar")
}

func (t *tokens) startsLine(i int) bool {
	return i > 0 && i < t.count() && strings.Contains(t.text[t.list[i-1].end:t.list[i].start], "\n")
}

// secondStatement returns where another statement starts inside this one, or the end.
func (c Command) secondStatement() int {
	t := c.layout.tokens
	if t.isOneOf(0, "explain", "grant", "revoke", "prepare") {
		return t.count()
	}
	fromFirst, inserts := t.at(c.layout.with.end) == "from", 0
	hasQuery := c.Kind == Query || c.Kind == Modify || c.Kind == OtherJob || t.isOneOf(0, "create", "alter")
	for i := 1; i < t.count(); i = t.skip(i) {
		switch word := t.keyword(i); {
		case word == "insert" && c.Kind == Query && (fromFirst || inserts == 0 && i == c.layout.with.end):
			inserts++
		case word == "set" && c.Kind == Modify && !t.isOneOf(i+1, "hive", "mapred", "mapreduce", "tez", "hivevar"):
		case t.startsStatement(i), word == "select" && !hasQuery:
			return i
		}
	}
	return t.count()
}

// swallowedByCommand finds a statement among the arguments of a command, which takes any text.
func (c Command) swallowedByCommand() *Fault {
	t := tokenize(c.layout.text[leadSize(c.layout.text):])
	first := 1
	if equals := t.find(span{0, t.count()}, "="); c.Kind == Set && c.HasValue && !strings.ContainsAny(c.Key, " \n") {
		first = equals + 1
		// A variable may hold a statement, or a part of one.
		if t.startsStatement(first) && !t.startsLine(first) || t.isOneOf(first, "select", "with", "from", "(", "union", "where") ||
			strings.HasPrefix(c.Key, "hivevar:") && t.at(first+1) == "," {
			return nil
		}
	}
	for i := first; i < t.count(); i = t.skip(i) {
		query := i > first && t.isOneOf(i, "select", "with", "from", "update", "show", "describe") && !t.isOneOf(i-1, "all", "union", "as")
		// Within one line, such words may be a job's name.
		if t.startsLine(i) && (query || t.startsStatement(i)) || t.startsStatement(i) && !strings.HasSuffix(c.Key, "name") {
			return &Fault{
				Message: fmt.Sprintf("the %s takes the %s after it for its own text, so that is never run", strings.ToUpper(t.at(0)), strings.ToUpper(t.at(i))),
				Remedy:  fmt.Sprintf("end the %s with a semicolon", strings.ToUpper(t.at(0))),
			}
		}
	}
	return nil
}
