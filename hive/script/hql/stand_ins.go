package hql

import "strings"

// reference is one place where a query reads a table, a view or a CTE.
type reference struct {
	span
	name TableName
	cte  bool
}

// call is one place where a query calls a function.
type call struct {
	name        string
	start, open int
}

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
	Table func(TableName) (query, name string)
	// Function reports whether a function is to be replaced.
	Function func(name string) bool
	Form     CallForm
}

// Over returns a query or insert with the stand-ins in place. It is for EXPLAIN, and for a probe if it replaces no function.
func (c Command) Over(standIns StandIns) string {
	l := c.layout
	if l == nil {
		return ""
	}
	var patches []patch
	for _, read := range l.references {
		if read.cte {
			continue
		}
		if query, name := standIns.Table(read.name); query != "" {
			patches = append(patches, l.asSubquery(read, query))
		} else if name != "" {
			patches = append(patches, patch{l.bytes(read.span), name})
		}
	}
	for _, called := range l.calls {
		if standIns.Function(called.name) {
			patches = append(patches, l.standInCall(called, standIns.Form)...)
		}
	}
	return patched(l.text, span{0, len(l.text)}, patches)
}

// asSubquery puts a query where a table is named. A subquery takes no properties and no sample, and needs an alias.
func (l *layout) asSubquery(read reference, query string) patch {
	end := read.end
	if l.at(end) == "(" {
		end = l.skip(end)
	}
	if l.match(end, "tablesample", "(") {
		end = l.skip(end + 1)
	}
	text := "(" + query + ")"
	if !l.isName(end) || l.clauseAt(end) != "" || notAliases[l.at(end)] {
		text += " " + QuoteName(read.name.Name)
	}
	return patch{l.bytes(span{read.start, end}), text}
}

// Aliases returns the names, in lower case, that follow a table's own in a query.
func (c Command) Aliases(table string) (aliases []string) {
	if c.layout == nil {
		return nil
	}
	t := c.layout.tokens
	for i := range t.count() {
		if next := i + 1; t.isName(i) && t.name(i) == table {
			if t.accept(&next, "as"); t.isName(next) {
				aliases = append(aliases, t.name(next))
			}
		}
	}
	return aliases
}

var notAliases = wordSet("join left right full inner cross on using when map reduce")

var callForms = map[CallForm][2]string{
	ReturnsText:  {"CAST(" + StandInCall, ")) AS STRING)"},
	ReturnsTruth: {"(" + StandInCall, ")) < 0.5)"},
	Aggregates:   {"max(concat(hash('hiveset'", "), ''))"},
}

func (l *layout) standInCall(called call, form CallForm) []patch {
	arguments, words := l.inside(called.open), callForms[form]
	if arguments.end >= l.count() {
		return nil
	}
	if columns := l.generatedColumns(called); columns > 0 {
		words = [2]string{"stack(1, CAST(hash('hiveset'", ") AS STRING)" + strings.Repeat(", CAST(rand() AS STRING)", columns-1) + ")"}
	}
	if l.isOneOf(arguments.start, "distinct", "*") {
		arguments.start++
	}
	if arguments.start < arguments.end {
		words[0] += ", "
	}
	return []patch{{l.bytes(span{called.start, arguments.start}), words[0]}, {l.bytes(span{arguments.end, arguments.end + 1}), words[1]}}
}

// generatedColumns counts the aliases of a table function, or returns 0 for any other call.
func (l *layout) generatedColumns(called call) int {
	after := l.skip(called.open)
	if l.match(after, "as", "(") {
		return len(l.split(l.inside(after + 1)))
	}
	if !l.isOneOf(called.start-1, "view", "outer") || l.at(after+1) != "as" {
		return 0
	}
	columns := 1
	for l.at(after+1+2*columns) == "," {
		columns++
	}
	return columns
}

// mostInlinedBytes stops CTEs that each read the one before twice.
const mostInlinedBytes = 1 << 20

// WithoutCTEs returns the statement with each CTE of its leading WITH clause written out
// where it is read, so that its query can stand inside another. It reports false where it cannot.
func (c Command) WithoutCTEs() (string, bool) {
	l := c.layout
	if l == nil {
		return "", false
	}
	with := l.with
	if with.start == with.end && len(l.branches) == 1 {
		with = l.branches[0].with
	}
	bodies := map[string]string{}
	inlined := func(part span) (patches []patch) {
		for _, read := range l.references {
			if body := bodies[read.name.Name]; read.cte && body != "" && part.start <= read.start && read.end <= part.end {
				patches = append(patches, l.asSubquery(read, body))
			}
		}
		return patches
	}
	for _, definition := range l.split(span{with.start + 1, with.end}) {
		if !l.match(definition.start+1, "as", "(") {
			return "", false
		}
		query := l.inside(definition.start + 2)
		body := patched(l.text, l.bytes(query), inlined(query))
		if len(body)*len(l.references) > mostInlinedBytes {
			return "", false
		}
		bodies[l.name(definition.start)] = body
	}
	patches := append(inlined(span{with.end, l.count()}), patch{span: l.bytes(with)})
	return patched(l.text, span{0, len(l.text)}, patches), true
}

// MissingTable is a name that no server is expected to have.
const MissingTable = "hiveset_no_such_table"

// Heads returns a statement for the head of each insert, over MissingTable. Hive
// parses each and then stops at that table, before it would take a lock.
func (c Command) Heads() (heads []string) {
	for i := range c.Inserts {
		heads = append(heads, c.layout.written(c.layout.branches[i].head)+" SELECT 1 FROM "+MissingTable)
	}
	return heads
}

// OnMissingTable returns a statement that is not a query with MissingTable for
// its subject, so that Hive only parses it. It reports false if it has no such subject.
func (c Command) OnMissingTable() (string, bool) {
	l := c.layout
	if l == nil || l.subject.start == l.subject.end {
		return "", false
	}
	return patched(l.text, span{0, len(l.text)}, []patch{{l.bytes(l.subject), MissingTable}}), true
}

// HasStandInCalls reports whether Over has replaced a function in the statement.
func (c Command) HasStandInCalls() bool {
	return c.layout != nil && strings.Contains(c.layout.text, "hash('hiveset'")
}
