package clause

import (
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Modification is a MERGE, UPDATE or DELETE. Its parts are SQL as written.
type Modification struct {
	Branches []ModifyBranch

	// Alias is the name under which the statement knows its target. Source and On are for a MERGE.
	Target, Alias, Source, On string
}

// ModifyBranch is one stream of changes.
type ModifyBranch struct {
	// Action is "insert", "update" or "delete".
	Action string
	// Values goes with Columns, which are in lower case. For an insert without a column list there are none.
	Columns, Values []string
	// Condition is that of WHERE, or of WHEN ... AND.
	Condition string
}

// Modification takes a MERGE, UPDATE or DELETE apart. It returns nil for any other statement, or for one that it cannot read.
func (l *Layout) Modification() *Modification {
	if l == nil || l.Form != "modify" {
		return nil
	}
	t, i := l.Tokens, l.Table.End
	m := &Modification{Target: l.Subject.Name.Written, Alias: "`" + strings.ReplaceAll(l.Subject.Name.Name, "`", "``") + "`"}
	if t.accept(&i, "as"); t.IsName(i) && !t.IsOneOf(i, "set", "where", "using") {
		m.Alias, i = t.Between(i, i+1), i+1
	}
	rest := lex.Span{Start: i, End: t.Count()}
	if t.At(0) != "merge" {
		where := t.find(rest, "where")
		branch := ModifyBranch{Action: t.At(0), Condition: t.Between(where+1, rest.End)}
		assignments(t, &branch, lex.Span{Start: i + 1, End: where})
		m.Branches = []ModifyBranch{branch}
		return m
	}
	on := t.find(rest, "on")
	when := nextWhen(t, lex.Span{Start: on, End: rest.End})
	m.Source, m.On = t.Between(i+1, on), t.Between(on+1, when)
	for when < rest.End {
		next := nextWhen(t, lex.Span{Start: when + 1, End: rest.End})
		m.Branches, when = append(m.Branches, mergeBranch(t, lex.Span{Start: when, End: next})), next
	}
	if t.At(i) != "using" || m.On == "" || len(m.Branches) == 0 {
		return nil
	}
	return m
}

func nextWhen(t *Tokens, s lex.Span) int {
	return min(t.find(s, "when", "matched"), t.find(s, "when", "not", "matched"))
}

func mergeBranch(t *Tokens, s lex.Span) ModifyBranch {
	then := min(t.find(s, "then", "insert"), t.find(s, "then", "update"), t.find(s, "then", "delete"))
	b, i := ModifyBranch{Action: t.At(then + 1)}, then+2
	if and := t.find(s, "matched") + 1; t.At(and) == "and" {
		b.Condition = t.Between(and+1, then)
	}
	if t.At(i) == "(" {
		b.Columns, i = t.firstNames(i), t.Skip(i)
	}
	if t.Match(i, "values", "(") {
		for _, value := range t.Split(t.Inside(i + 1)) {
			b.Values = append(b.Values, t.Written(value))
		}
	}
	if t.At(i) == "set" {
		assignments(t, &b, lex.Span{Start: i + 1, End: s.End})
	}
	return b
}

func assignments(t *Tokens, b *ModifyBranch, s lex.Span) {
	for _, entry := range t.Split(s) {
		equals := t.find(entry, "=")
		b.Columns, b.Values = append(b.Columns, t.Name(equals-1)), append(b.Values, t.Between(equals+1, entry.End))
	}
}
