package hql

import "github.com/hiveset/hiveset/hive/internal/lex"

// IsTemplate reports whether the script has Jinja outside its quotes and
// comments, so that Hive could not run it as it stands.
func (s *Script) IsTemplate() bool { return s.template }

// HidesVariables reports whether a {{ }} in the script may mean other than it would alone:
// a tag may have set its names, or it is what a rendering has left.
func (s *Script) HidesVariables() bool { return s.hidesVariables }

// JinjaExpressions returns what stands inside each distinct {{ }} of a statement.
func JinjaExpressions(text string) (expressions []string) {
	seen := map[string]bool{}
	_, _, _ = Substitute(text, func(namespace, expression string) (string, bool) { // Nothing is put in, so nothing overflows.
		if namespace == "jinja" && !seen[expression] {
			expressions, seen[expression] = append(expressions, expression), true
		}
		return "", false
	})
	return expressions
}

func isJinja(kind lex.Kind, text string) bool {
	return kind == lex.JinjaTag || kind == lex.JinjaComment || kind == lex.Placeholder && text[0] == '{'
}
