package hql

import (
	"slices"
	"strings"
)

// Macro is the definition of a temporary macro.
type Macro struct {
	parameters []Column
	body       string
}

// Macro returns what CREATE TEMPORARY MACRO defines, or nil for any other statement.
func (c Command) Macro() *Macro {
	if c.Kind != CreateFunction || !c.layout.match(1, "temporary", "macro") || c.layout.at(4) != "(" {
		return nil
	}
	p := parser{tokens: c.layout.tokens}
	return &Macro{p.columns(4), p.written(span{p.skip(4), p.count()})}
}

// mostExpansions stops macros that call each other in a circle.
const mostExpansions = 200

// ExpandMacros writes out the calls of macros in a query, as Hive's compiler does. A call with the wrong number of arguments stays.
func ExpandMacros(text string, macros map[string]*Macro) string {
	for n := 0; n < mostExpansions && len(macros) > 0 && len(text) < mostInlinedBytes; n++ {
		l := Parse(text).layout
		at := slices.IndexFunc(l.calls, func(called call) bool {
			macro, arguments := macros[called.name], l.inside(called.open)
			return macro != nil && arguments.end < l.count() && len(l.split(arguments)) == len(macro.parameters)
		})
		if at < 0 {
			break
		}
		called := l.calls[at]
		body, fits := macros[called.name].applied(l.tokens, l.split(l.inside(called.open)))
		if !fits {
			break
		}
		text = patched(text, span{0, len(text)}, []patch{{l.bytes(span{called.start, l.skip(called.open)}), "(" + body + ")"}})
	}
	return text
}

func (m *Macro) applied(call *tokens, arguments []span) (text string, fits bool) {
	body, size := tokenize(m.body), 0
	var patches []patch
	for i := range body.count() {
		at := slices.IndexFunc(m.parameters, func(p Column) bool { return p.Name == body.name(i) })
		if at < 0 || !body.isName(i) || body.at(i-1) == "." || body.at(i+1) == "(" {
			continue
		}
		value := "(" + call.written(arguments[at]) + ")"
		if kind := m.parameters[at].Type; !strings.Contains(kind, "<") {
			value = "CAST(" + value + " AS " + kind + ")"
		}
		if size += len(value); size > mostInlinedBytes {
			return "", false
		}
		patches = append(patches, patch{body.bytes(span{i, i + 1}), value})
	}
	return patched(m.body, span{0, len(m.body)}, patches), true
}
