package hql

import (
	"cmp"
	"strings"
)

// Action is what a statement, or one branch of a MERGE, does to rows.
type Action string

// The actions.
const (
	Inserts Action = "insert"
	Updates Action = "update"
	Deletes Action = "delete"
)

// Modification is a MERGE, UPDATE or DELETE. Its parts are SQL as written.
type Modification struct {
	Branches []ModifyBranch

	// alias is the name under which the statement knows its target. source and on are for a MERGE.
	target, alias, source, on string
}

// ModifyBranch is one stream of changes.
type ModifyBranch struct {
	Action Action
	// Values goes with Columns, which are in lower case. For an insert without a column list there are none.
	Columns, Values []string

	condition string
}

// Modification takes a MERGE, UPDATE or DELETE apart. It returns nil for any other statement, or for one that it cannot read.
func (c Command) Modification() *Modification {
	if c.Kind != Modify {
		return nil
	}
	t, i := c.layout.tokens, c.layout.subject.end
	m := &Modification{target: c.Table.Written, alias: QuoteName(c.Table.Name)}
	if t.accept(&i, "as"); t.isName(i) && !t.isOneOf(i, "set", "where", "using") {
		m.alias, i = t.written(span{i, i + 1}), i+1
	}
	rest := span{i, t.count()}
	if t.at(0) != "merge" {
		where := t.find(rest, "where")
		branch := ModifyBranch{Action: Action(t.at(0)), condition: t.written(span{where + 1, rest.end})}
		t.assignments(&branch, span{i + 1, where})
		m.Branches = []ModifyBranch{branch}
		return m
	}
	on := t.find(rest, "on")
	when := t.nextWhen(span{on, rest.end})
	m.source, m.on = t.written(span{i + 1, on}), t.written(span{on + 1, when})
	for when < rest.end {
		next := t.nextWhen(span{when + 1, rest.end})
		m.Branches, when = append(m.Branches, t.mergeBranch(span{when, next})), next
	}
	if t.at(i) != "using" || m.on == "" || len(m.Branches) == 0 {
		return nil
	}
	return m
}

func (t *tokens) nextWhen(s span) int {
	return min(t.find(s, "when", "matched"), t.find(s, "when", "not", "matched"))
}

func (t *tokens) mergeBranch(s span) ModifyBranch {
	then := min(t.find(s, "then", "insert"), t.find(s, "then", "update"), t.find(s, "then", "delete"))
	b, i := ModifyBranch{Action: Action(t.at(then + 1))}, then+2
	if and := t.find(s, "matched") + 1; t.at(and) == "and" {
		b.condition = t.written(span{and + 1, then})
	}
	if t.at(i) == "(" {
		b.Columns, i = t.firstNames(i), t.skip(i)
	}
	if t.match(i, "values", "(") {
		for _, value := range t.split(t.inside(i + 1)) {
			b.Values = append(b.Values, t.written(value))
		}
	}
	if t.at(i) == "set" {
		t.assignments(&b, span{i + 1, s.end})
	}
	return b
}

func (t *tokens) assignments(b *ModifyBranch, s span) {
	for _, entry := range t.split(s) {
		equals := t.find(entry, "=")
		b.Columns, b.Values = append(b.Columns, t.name(equals-1)), append(b.Values, t.written(span{equals + 1, entry.end}))
	}
}

// AsInserts returns the inserts that bring the same rows to the same partitions
// of a target with these columns, much as Hive rewrites the statement. It is never run.
func (m *Modification) AsInserts(columns, partitionColumns []string) string {
	from := "FROM " + m.target + " " + m.alias
	if m.source != "" {
		join := " JOIN "
		if m.Branches[len(m.Branches)-1].Action == Inserts {
			join = " RIGHT OUTER JOIN "
		}
		from += join + m.source + " ON " + m.on
	}
	var inserts []string
	for _, b := range m.Branches {
		insert := "INSERT INTO " + m.target + " SELECT " + strings.Join(m.items(b, columns, partitionColumns), ", ")
		if len(m.Branches) == 1 {
			insert, from = insert+" "+from, ""
		}
		inserts = append(inserts, insert+m.where(b, columns[0]))
	}
	return strings.TrimSpace(from + "\n" + strings.Join(inserts, "\n"))
}

func (m *Modification) items(b ModifyBranch, columns, partitionColumns []string) (items []string) {
	if b.Action == Inserts && b.Columns == nil {
		return b.Values
	}
	if b.Action == Deletes {
		items, columns = []string{"0"}, nil // It writes only each row's id.
	}
	given := map[string]string{}
	for i, value := range b.Values[:min(len(b.Values), len(b.Columns))] {
		if !strings.EqualFold(value, "default") {
			given[b.Columns[i]] = value
		}
	}
	for _, list := range [][]string{columns, partitionColumns} {
		for _, column := range list {
			present := m.alias + "." + QuoteName(column)
			if b.Action == Inserts {
				present = "CAST(NULL AS STRING)"
			}
			items = append(items, cmp.Or(given[column], present))
		}
	}
	return items
}

func (m *Modification) where(b ModifyBranch, firstColumn string) string {
	var tests []string
	switch {
	case b.Action == Inserts:
		tests = append(tests, m.alias+"."+QuoteName(firstColumn)+" IS NULL")
	case m.source != "":
		tests = append(tests, "("+m.on+")")
	}
	if b.condition != "" {
		tests = append(tests, "("+b.condition+")")
	}
	if len(tests) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(tests, " AND ")
}
