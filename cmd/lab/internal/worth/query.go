package worth

import (
	"slices"
	"strings"
)

// role is what a column is good for. Steps choose columns by it, so that any step fits any source.
type role int

const (
	other    role = iota
	serial        // tells a source's rows apart
	entity        // has several rows, as an order has changes
	customer      // joins with dim.customers
	category      // has a few values
	day
	units
	money
	ratio
	moment // has ties
	address
	tags    // has items between commas
	payload // is JSON
)

// openness is what the SQL leaves open of a column's values.
type openness int

const (
	exact openness = iota
	rounded
	anyOrder
	// chosen comes from any of the rows that tie.
	chosen
)

type column struct {
	name, hiveType string
	role           role
	expression     string
	open           openness
	// identifies is true for each of the columns that together tell the rows apart.
	identifies bool
}

// query is one SELECT. It is a value: no step changes the slices of the query that it is given.
type query struct {
	columns []column
	from    string
	where   []string
	// tail holds the clauses after WHERE.
	tail string
	// joined is true where from has a join, and viewed where it has a lateral view. Hive 3 takes one or the other.
	joined, viewed bool
	// closed is true where another step needs a query around this one.
	closed bool
	// ordered is true where tail sorts or limits the rows.
	ordered bool
	// union follows after UNION ALL, and widest gives every row that Hive may choose. Both have columns to match, or are nil.
	union, widest *query
}

func (q query) String() string {
	var list []string
	for _, c := range q.columns {
		if strings.HasSuffix(c.expression, "."+c.name) && !strings.ContainsAny(c.expression, " (") {
			list = append(list, c.expression)
		} else {
			list = append(list, c.expression+" AS "+c.name)
		}
	}
	lines := []string{"SELECT " + strings.Join(list, ", ")}
	if q.from != "" {
		lines = append(lines, "FROM "+q.from)
	}
	if len(q.where) > 0 {
		lines = append(lines, "WHERE "+strings.Join(q.where, " AND "))
	}
	if q.tail != "" {
		lines = append(lines, q.tail)
	}
	if q.union != nil {
		lines = append(lines, "UNION ALL", q.union.String())
	}
	return strings.Join(lines, "\n")
}

// over returns the query that reads the columns of a table or subquery as they are.
func over(from, alias string, columns []column) query {
	q := query{from: from + " " + alias, columns: slices.Clone(columns)}
	for i, c := range columns {
		q.columns[i].expression = alias + "." + c.name
	}
	return q
}

func (q query) with(columns ...column) query {
	q.columns = slices.Concat(q.columns, columns)
	return q
}

func (q query) filtered(condition string) query {
	q.where = append(slices.Clone(q.where), condition)
	return q
}

// projected returns the query with the columns at some places, in that order.
func (q query) projected(places []int) query {
	all := q.columns
	q.columns = nil
	for _, at := range places {
		q.columns = append(q.columns, all[at])
	}
	for _, twin := range []**query{&q.union, &q.widest} {
		if *twin != nil {
			*twin = new((*twin).projected(places))
		}
	}
	return q
}

func (q query) having(roles ...role) []column {
	return slices.DeleteFunc(slices.Clone(q.columns), func(c column) bool { return !slices.Contains(roles, c.role) })
}

func (q query) has(roles ...role) bool {
	return !slices.ContainsFunc(roles, func(r role) bool { return len(q.having(r)) == 0 })
}

// tiebreak returns the expressions that make any order total.
func (q query) tiebreak() string {
	return expressions(slices.DeleteFunc(slices.Clone(q.columns), func(c column) bool { return !c.identifies }))
}

func expressions(columns []column) string {
	var list []string
	for _, c := range columns {
		list = append(list, c.expression)
	}
	return strings.Join(list, ", ")
}

func declared(columns []column) string {
	var list []string
	for _, c := range columns {
		list = append(list, c.name+" "+c.hiveType)
	}
	return strings.Join(list, ", ")
}
