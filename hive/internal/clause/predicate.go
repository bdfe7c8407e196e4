package clause

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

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
