package build

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// CallForm is what a stand-in takes a function for, whose signature only its class could tell.
type CallForm int

// The forms, the likeliest first.
const (
	ReturnsText CallForm = iota
	ReturnsTruth
	Aggregates
)

// StandInCall starts the stand-in for a call, as a plan prints it. rand() keeps the
// optimizer from pruning by a value that is not the function's.
const StandInCall = "rand(hash('hiveset'"

// StandIns say what takes the place of the things that a server does not have yet.
type StandIns struct {
	// Table returns the query that stands for a table or, for one that stays, "" and the name to call it by.
	Table func(clause.TableName) (query, name string)
	// Function reports whether a function is to be replaced.
	Function func(name string) bool
	Form     CallForm
}

// Over returns a query or insert with the stand-ins in place. It is for EXPLAIN, and for a probe if it replaces no function.
func Over(c hql.Command, standIns StandIns) string {
	l := c.Layout
	if l == nil {
		return ""
	}
	var patches []lex.Patch
	for _, read := range l.References {
		if read.CTE {
			continue
		}
		if query, name := standIns.Table(read.Name); query != "" {
			patches = append(patches, asSubquery(l, read, query))
		} else if name != "" {
			patches = append(patches, l.Replacing(read.Start, read.End, name))
		}
	}
	for _, called := range l.Calls {
		if standIns.Function(called.Name) {
			patches = append(patches, standInCall(l, called, standIns.Form)...)
		}
	}
	return l.Rewritten(patches...)
}

// asSubquery puts a query where a table is named. A subquery takes no properties and no sample, and needs an alias.
func asSubquery(l *clause.Layout, read clause.Reference, query string) lex.Patch {
	end := read.End
	if l.At(end) == "(" {
		end = l.Skip(end)
	}
	if l.Match(end, "tablesample", "(") {
		end = l.Skip(end + 1)
	}
	text := "(" + query + ")"
	if !l.IsName(end) || l.ClauseAt(end) != "" || notAliases[l.At(end)] {
		text += " " + hql.QuoteName(read.Name.Name)
	}
	return l.Replacing(read.Start, end, text)
}

var notAliases = clause.WordSet("join left right full inner cross on using when map reduce")

var callForms = map[CallForm][2]string{
	ReturnsText:  {"CAST(" + StandInCall, ")) AS STRING)"},
	ReturnsTruth: {"(" + StandInCall, ")) < 0.5)"},
	Aggregates:   {"max(concat(hash('hiveset'", "), ''))"},
}

func standInCall(l *clause.Layout, called clause.Call, form CallForm) []lex.Patch {
	arguments, words := l.Inside(called.Open), callForms[form]
	if arguments.End >= l.Count() {
		return nil
	}
	if columns := generatedColumns(l, called); columns > 0 {
		words = [2]string{"stack(1, CAST(hash('hiveset'", ") AS STRING)" + strings.Repeat(", CAST(rand() AS STRING)", columns-1) + ")"}
	}
	if l.IsOneOf(arguments.Start, "distinct", "*") {
		arguments.Start++
	}
	if arguments.Start < arguments.End {
		words[0] += ", "
	}
	return []lex.Patch{l.Replacing(called.Start, arguments.Start, words[0]), l.Replacing(arguments.End, arguments.End+1, words[1])}
}

// generatedColumns counts the aliases of a table function, or returns 0 for any other call.
func generatedColumns(l *clause.Layout, called clause.Call) int {
	after := l.Skip(called.Open)
	if l.Match(after, "as", "(") {
		return len(l.Split(l.Inside(after + 1)))
	}
	if !l.IsOneOf(called.Start-1, "view", "outer") || l.At(after+1) != "as" {
		return 0
	}
	columns := 1
	for l.At(after+1+2*columns) == "," {
		columns++
	}
	return columns
}

// mostInlinedBytes stops CTEs that each read the one before twice.
const mostInlinedBytes = 1 << 20

// WithoutCTEs returns the statement with each CTE of its leading WITH clause written out
// where it is read, so that its query can stand inside another. It reports false where it cannot.
func WithoutCTEs(c hql.Command) (string, bool) {
	l := c.Layout
	if l == nil {
		return "", false
	}
	with := l.With
	if with.Start == with.End && len(l.Branches) == 1 {
		with = l.Branches[0].With
	}
	bodies := map[string]string{}
	inlined := func(part lex.Span) (patches []lex.Patch) {
		for _, read := range l.References {
			if body := bodies[read.Name.Name]; read.CTE && body != "" && part.Start <= read.Start && read.End <= part.End {
				patches = append(patches, asSubquery(l, read, body))
			}
		}
		return patches
	}
	for _, definition := range l.Split(lex.Span{Start: with.Start + 1, End: with.End}) {
		if !l.Match(definition.Start+1, "as", "(") {
			return "", false
		}
		query := l.Inside(definition.Start + 2)
		body := lex.Patched(l.Text, l.Bytes(query), inlined(query))
		if len(body)*len(l.References) > mostInlinedBytes {
			return "", false
		}
		bodies[l.Name(definition.Start)] = body
	}
	patches := append(inlined(lex.Span{Start: with.End, End: l.Count()}), l.Replacing(with.Start, with.End, ""))
	return l.Rewritten(patches...), true
}

// missingTable is a name that no server is expected to have.
const missingTable = "hiveset_no_such_table"

// Heads returns a statement for the head of each insert, over missingTable. Hive
// parses each and then stops at that table, before it would take a lock.
func Heads(c hql.Command) (heads []string) {
	for i := range c.Inserts {
		heads = append(heads, c.Layout.Written(c.Layout.Branches[i].Head)+" SELECT 1 FROM "+missingTable)
	}
	return heads
}

// OnMissingTable returns a statement that is not a query with missingTable for
// its subject, so that Hive only parses it. It reports false if it has no such subject.
func OnMissingTable(c hql.Command) (string, bool) {
	l := c.Layout
	if l == nil || l.Table.Start == l.Table.End {
		return "", false
	}
	return l.Rewritten(l.Replacing(l.Table.Start, l.Table.End, missingTable)), true
}

// HasStandInCalls reports whether Over has replaced a function in the statement.
func HasStandInCalls(c hql.Command) bool {
	return c.Layout != nil && strings.Contains(c.Layout.Text, "hash('hiveset'")
}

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
