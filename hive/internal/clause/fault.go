package clause

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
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
func (l *Layout) Compiles() bool {
	if l == nil || l.Count() == 0 {
		return false
	}
	word := l.At(0)
	// EXPLAIN would take these for options of its own, and ANALYZE for leave to run the rest.
	if word == "analyze" && l.At(1) != "table" || slices.Contains(explainOptions, word) {
		return false
	}
	return !slices.Contains(otherWords, word) && !slices.Contains(cliWords, word) && (word != "delete" || l.Form == "modify" || l.Count() == 1)
}

// Fault returns what is wrong with the statement, or nil. With cli, the Hive CLI runs it, and not Beeline.
func (l *Layout) Fault(cli bool) *Fault {
	switch word := l.At(0); {
	case l.Count() == 0, l.Kind(0) == lex.Placeholder, len(l.Tags) > 0, word[0] == '!':
	case slices.Contains(cliWords, word):
		if !cli {
			return &Fault{Message: fmt.Sprintf("only the Hive CLI knows %s: Beeline sends it to the server, which rejects it", word), Remedy: "remove it, or write !quit"}
		}
	case !slices.Contains(compiledWords, word) && !slices.Contains(otherWords, word):
		fault := &Fault{Message: fmt.Sprintf("no statement starts with %.40q", l.Between(0, 1)), Remedy: "correct the word, or remove a semicolon that comes too early"}
		if meant := spelling.Nearest(word, slices.Concat(compiledWords, otherWords)); meant != "" {
			fault.Remedy = "write " + strings.ToUpper(meant)
		}
		return fault
	case l.unbalanced:
		return &Fault{Message: "a parenthesis or bracket of the statement has no partner", Remedy: "add the one that is missing"}
	case l.second > 0:
		return &Fault{Message: "the statement runs on into the " + strings.ToUpper(l.At(l.second)) + " after it", Remedy: "end it with a semicolon"}
	}
	return nil
}

// startsStatement reports words that are found only at the start of a statement, or of a clause of a few statements.
func startsStatement(t *Tokens, i int) bool {
	switch t.keyword(i) {
	case "insert":
		return t.IsOneOf(i+1, "into", "overwrite")
	case "create":
		return t.IsOneOf(i+1, "table", "view", "database", "schema", "temporary", "external", "function", "or") && t.At(i-1) != "show"
	case "drop", "alter", "truncate", "analyze":
		return t.IsOneOf(i+1, "table", "view", "database", "schema", "temporary", "function")
	case "set":
		return t.IsName(i+1) && t.IsOneOf(i+2, ".", ":")
	case "use":
		return t.IsName(i+1) && startsLine(t, i) && (i+2 == t.Count() || startsLine(t, i+2)) && !t.IsOneOf(i-1, ",", "select", "by")
	}
	return t.Match(i, "load", "data") || t.Match(i, "msck", "repair") || t.Match(i, "merge", "into") || t.Match(i, "delete", "from") || t.Match(i, "add", "jar")
}

func startsLine(t *Tokens, i int) bool {
	return i > 0 && i < t.Count() && strings.Contains(t.Text[t.List[i-1].End:t.List[i].Start], "\n")
}

// startsAnother reports whether the token at i, which is outside all brackets, starts a second statement.
func (l *Layout) startsAnother(i int) bool {
	switch word := l.keyword(i); {
	case l.Kind(i) != lex.Word, l.IsOneOf(0, "explain", "grant", "revoke", "prepare"):
	case word == "insert" && l.Form == "query" && (l.At(l.With.End) == "from" || i == l.With.End):
	case word == "set" && l.Form == "modify" && !l.IsOneOf(i+1, "hive", "mapred", "mapreduce", "tez", "hivevar"):
	case word == "select":
		return l.Form != "query" && l.Form != "modify" && l.Form != "job" && !l.IsOneOf(0, "create", "alter")
	default:
		return startsStatement(l.Tokens, i)
	}
	return false
}

// Swallowed finds a statement among the arguments of a command such as SET, which takes any text.
// Key is that of a SET, and hasValue reports its equals sign.
func Swallowed(command, key string, hasValue bool) *Fault {
	t, first := Tokenize(command), 1
	if equals := t.find(lex.Span{End: t.Count()}, "="); hasValue && !strings.ContainsAny(key, " \n") {
		first = equals + 1
		// A variable may hold a statement, or a part of one.
		if startsStatement(t, first) && !startsLine(t, first) || t.IsOneOf(first, "select", "with", "from", "(", "union", "where") ||
			strings.HasPrefix(key, "hivevar:") && t.At(first+1) == "," {
			return nil
		}
	}
	for i := first; i < t.Count(); i = t.Skip(i) {
		query := i > first && t.IsOneOf(i, "select", "with", "from", "update", "show", "describe") && !t.IsOneOf(i-1, "all", "union", "as")
		// Within one line, such words may be a job's name.
		if startsLine(t, i) && (query || startsStatement(t, i)) || startsStatement(t, i) && !strings.HasSuffix(key, "name") {
			return &Fault{
				Message: fmt.Sprintf("the %s takes the %s after it for its own text, so that is never run", strings.ToUpper(t.At(0)), strings.ToUpper(t.At(i))),
				Remedy:  fmt.Sprintf("end the %s with a semicolon", strings.ToUpper(t.At(0))),
			}
		}
	}
	return nil
}

// CheckPredicate refuses text that is not one balanced expression, which can
// stand in parentheses after WHERE. Substitute its variables first.
func CheckPredicate(s string) error {
	if fault := predicateFault(s); fault != "" {
		return fmt.Errorf("bad predicate %q: %s", s, fault)
	}
	return nil
}

func predicateFault(s string) string {
	if strings.Contains(s, "${") {
		return "it has an unresolved variable"
	}
	// Hive would take the second byte of a GBK character for a backslash.
	if strings.ToValidUTF8(s, "") != s {
		return "it is not UTF-8"
	}
	for l := (lex.Lexer{Text: s, Delimiter: ";"}); !l.Done(); {
		switch t := l.Next(); {
		case t.Unclosed:
			return "unterminated " + lex.DescribeOpener(t.Kind)
		case t.Kind == lex.Delimiter:
			return "it has a semicolon"
		case t.Kind == lex.LineComment, t.Kind == lex.BlockComment, t.Kind == lex.Hint:
			return "it has a comment"
		case t.Kind == lex.Placeholder, t.Kind == lex.JinjaTag, t.Kind == lex.JinjaComment,
			t.Kind == lex.String && lex.PlainStringSize(s[t.Start:]) != int(t.End-t.Start):
			return "it has Jinja"
		case s[t.Start] == '\\':
			return "it has a backslash outside quotes"
		}
	}
	t := Tokenize(s)
	if t.Count() == 0 {
		return "it is empty"
	}
	if t.unbalanced {
		return "unbalanced parenthesis or bracket"
	}
	if clause := t.ClauseAt(t.clauseEnd(0)); clause != "" {
		return "want only a condition, without " + strings.ToUpper(clause)
	}
	return ""
}
