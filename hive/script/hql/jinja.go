package hql

import "regexp"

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

// bindingTag matches a tag that gives names a meaning, or takes it from them.
var bindingTag = regexp.MustCompile(`\{%[-+]?\s*(?:for|set|with|macro|call|import|from|raw|filter)\b`)

func isJinja(kind tokenKind, text string) bool {
	return kind == tokenJinjaTag || kind == tokenJinjaComment || kind == tokenPlaceholder && text[0] == '{'
}
