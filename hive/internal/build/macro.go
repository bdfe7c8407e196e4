package build

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// mostExpansions stops macros that call each other in a circle.
const mostExpansions = 200

// ExpandMacros writes out the calls of macros in a query, as Hive's compiler does. A call with the wrong number of arguments stays.
func ExpandMacros(text string, macros map[string]*clause.Macro) string {
	for n := 0; n < mostExpansions && len(macros) > 0 && len(text) < mostInlinedBytes; n++ {
		l := hql.Parse(text).Layout
		at := slices.IndexFunc(l.Calls, func(called clause.Call) bool {
			macro, arguments := macros[called.Name], l.Inside(called.Open)
			return macro != nil && arguments.End < l.Count() && len(l.Split(arguments)) == len(macro.Parameters)
		})
		if at < 0 {
			break
		}
		called := l.Calls[at]
		body, fits := applied(macros[called.Name], l.Tokens, l.Split(l.Inside(called.Open)))
		if !fits {
			break
		}
		text = l.Rewritten(l.Replacing(called.Start, l.Skip(called.Open), "("+body+")"))
	}
	return text
}

func applied(m *clause.Macro, call *clause.Tokens, arguments []lex.Span) (text string, fits bool) {
	body, size := clause.Tokenize(m.Body), 0
	var patches []lex.Patch
	for i := range body.Count() {
		at := slices.IndexFunc(m.Parameters, func(p clause.Column) bool { return p.Name == body.Name(i) })
		if at < 0 || !body.IsName(i) || body.At(i-1) == "." || body.At(i+1) == "(" {
			continue
		}
		value := "(" + call.Written(arguments[at]) + ")"
		if kind := m.Parameters[at].Type; !strings.Contains(kind, "<") {
			value = "CAST(" + value + " AS " + kind + ")"
		}
		if size += len(value); size > mostInlinedBytes {
			return "", false
		}
		patches = append(patches, body.Replacing(i, i+1, value))
	}
	return body.Rewritten(patches...), true
}
