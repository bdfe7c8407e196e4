package worth

import (
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// steps have one right result, so any may follow any other. All keep a column of units and one of money.
var steps = []step{
	{"filter", 2, nil, filter},
	{"expression", 2, nil, derive},
	{"user's function", 5, []role{address}, callFunction},
	{"join", 4, []role{customer}, joinCustomers},
	{"join", 2, []role{customer}, joinTotals},
	{"join", 1, []role{customer}, semiJoin},
	{"lateral view", 3, []role{tags}, explode},
	{"lateral view", 1, []role{payload}, unpack},
	{"deduplication", 3, []role{entity, moment}, deduplicate},
	{"window", 4, nil, window},
	{"window", 1, nil, topRows},
	{"union", 3, nil, union},
	{"aggregate", 3, nil, aggregate},
	{"nested aggregate", 2, []role{customer, category}, aggregateTwice},
}

func filter(d *draft, q query) query {
	return q.filtered(d.OneOf(
		d.pick(q, units).expression+" > 2",
		d.pick(q, money).expression+" >= 20",
		"pmod("+d.pick(q, units).expression+", 4) <> 0",
	))
}

func derive(d *draft, q query) query {
	amount, count := d.pick(q, money).expression, d.pick(q, units).expression
	switch {
	case q.has(payload) && d.OneIn(2):
		return q.with(d.column("app", text, category, "get_json_object(%s, '$.app')", d.pick(q, payload).expression))
	case d.OneIn(2):
		return q.with(d.column("band", text, category, "CASE WHEN %s > 100 THEN 'high' ELSE 'low' END", amount))
	}
	return q.with(d.column("gross", decimal, money, "CAST(coalesce(%s, 0) * %s AS %s)", amount, count, decimal))
}

func callFunction(d *draft, q query) query {
	value := d.pick(q, address).expression
	switch d.IntN(3) {
	case 0:
		return q.filtered(fmt.Sprintf("%s(%s) <> 'post.example'", d.function("domain_of"), value))
	case 1:
		return q.with(d.column("provider", text, category, "%s(%s)", d.function("domain_of"), value))
	}
	return q.with(d.column("masked", text, other, "%s(%s)", d.function("hide_digits"), value))
}

// join adds the columns of a table that has one row for each customer.
func (d *draft) join(q query, table string, columns []column) query {
	if q.viewed {
		q = d.subquery(q)
	}
	alias := d.fresh("j")
	q.from += fmt.Sprintf("\n%s %s %s ON %s = %[3]s.customer_id", d.OneOf("JOIN", "LEFT JOIN"), table, alias, d.pick(q, customer).expression)
	q.joined = true
	// The tables are tiny, and this stands in for one that is too large for a map join.
	if d.OneIn(3) {
		d.before("SET hive.auto.convert.join=false")
	}
	for _, c := range columns {
		q = q.with(d.column(c.name, c.hiveType, c.role, "%s.%s", alias, c.name))
	}
	return q
}

func joinCustomers(d *draft, q query) query { return d.join(q, "dim.customers", customerColumns) }

func joinTotals(d *draft, q query) query {
	totals := d.scan(draw.Pick(d.Dice, sources...))
	key := d.pick(totals, customer)
	spent := column{name: "spent", hiveType: decimal, expression: "sum(" + d.pick(totals, money).expression + ")"}
	totals.columns, totals.tail = []column{key, spent}, "GROUP BY "+key.expression
	return d.join(q, "("+totals.String()+")", []column{spent})
}

func semiJoin(d *draft, q query) query {
	q = q.filtered(d.pick(q, customer).expression + " IN (SELECT c.customer_id FROM dim.customers c WHERE c.segment <> 'segment_a')")
	q.closed = true // Hive takes one subquery in a WHERE.
	return q
}

// lateral adds a view of one column, which Hive's grammar has no place for after a join.
func (d *draft) lateral(q query, of role, call string, c column) query {
	if q.joined {
		q = d.around(q)
	}
	read, alias := d.pick(q, of), d.fresh("v")
	q.from += fmt.Sprintf("\nLATERAL VIEW %s %s AS %s", fmt.Sprintf(call, read.expression), alias, c.name)
	c.expression, q.viewed = alias+"."+c.name, true
	q.columns = slices.DeleteFunc(slices.Clone(q.columns), func(own column) bool { return own == read })
	return q.with(c)
}

func explode(d *draft, q query) query {
	call := d.OneOf("explode(split(%s, ','))", "OUTER explode(split(%s, ','))")
	if d.OneIn(4) {
		call = d.function("items_of") + "(%s)"
	}
	return d.lateral(q, tags, call, column{name: d.fresh("tag"), hiveType: text, role: category, identifies: true})
}

func unpack(d *draft, q query) query {
	return d.lateral(q, payload, "json_tuple(%s, 'app')", column{name: d.fresh("app"), hiveType: text, role: category})
}

// ranked returns the rows that come first in a window.
func (d *draft) ranked(q query, nest func(query) query, call, test string) query {
	q = nest(q.with(column{name: "rn", expression: call}))
	last := len(q.columns) - 1
	q = q.filtered(q.columns[last].expression + test)
	q.columns = q.columns[:last]
	return q
}

func deduplicate(d *draft, q query) query {
	return d.ranked(q, d.around, fmt.Sprintf("row_number() OVER (PARTITION BY %s ORDER BY %s DESC, %s)",
		d.pick(q, entity).expression, d.pick(q, moment).expression, q.tiebreak()), " = 1")
}

var groupings = []role{customer, category, day}

func topRows(d *draft, q query) query {
	return d.ranked(q, d.around, fmt.Sprintf("%s() OVER (PARTITION BY %s ORDER BY %s DESC)",
		d.OneOf("rank", "dense_rank"), d.pick(q, groupings...).expression, d.pick(q, money).expression), " <= 3")
}

func window(d *draft, q query) query {
	partition := "PARTITION BY " + d.pick(q, groupings...).expression
	order := partition + " ORDER BY " + d.pick(q, moment, units).expression + ", " + q.tiebreak()
	amount := d.pick(q, money).expression
	for range d.Between(1, 2) {
		c := draw.Pick(d.Dice,
			column{name: "previous", expression: "lag(" + amount + ") OVER (" + order + ")"},
			column{name: "upcoming", expression: "lead(" + amount + ") OVER (" + order + ")"},
			column{name: "opening", expression: "first_value(" + amount + ") OVER (" + order + ")"},
			column{name: "running", expression: "sum(" + amount + ") OVER (" + order + " ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)"},
			column{name: "overall", expression: "sum(" + amount + ") OVER (" + partition + ")"},
			column{name: "place", expression: "row_number() OVER (" + order + ")"},
		)
		q = q.with(d.column(c.name, decimal, other, "%s", c.expression))
	}
	q.closed = true
	return q
}

// union adds the rows of a source, which gives NULL where it has no column in the role.
func union(d *draft, q query) query {
	added := d.scan(draw.Pick(d.Dice, sources...))
	if d.OneIn(2) {
		added = filter(d, added)
	}
	matched, origin := slices.Clone(q.columns), d.fresh("origin")
	q.columns = slices.Clone(q.columns)
	for i, c := range matched {
		matched[i].expression = "CAST(NULL AS " + c.hiveType + ")"
		if added.has(c.role) {
			matched[i].expression = d.pick(added, c.role).expression
		}
	}
	// The added rows need their serial, which an aggregate has dropped.
	if !q.has(serial) {
		id := column{name: d.fresh("row_id"), hiveType: bigint, role: serial, identifies: true, expression: "CAST(0 AS BIGINT)"}
		q = q.with(id)
		id.expression = d.pick(added, serial).expression
		matched = append(matched, id)
	}
	label := func(value string) column {
		return column{name: origin, hiveType: text, role: category, identifies: true, expression: value}
	}
	added.columns = matched
	q = q.with(label("'own'"))
	q.union, q.closed = new(added.with(label("'added'"))), true
	return q
}

// groupBy returns the query grouped by some of its columns, with sums that other steps can go on from.
func (d *draft) groupBy(q query, keys ...column) query {
	count, amount := d.pick(q, units), d.pick(q, money)
	measures := []column{
		d.column("total_"+count.name, bigint, units, "sum(%s)", count.expression),
		d.column("total_"+amount.name, decimal, money, "%s(%s)", d.OneOf("sum", "sum", "max"), amount.expression),
	}
	switch {
	case q.has(entity) && d.OneIn(3):
		measures = append(measures, d.column("distinct_ids", bigint, other, "count(DISTINCT %s)", d.pick(q, entity).expression))
	case q.has(moment) && d.OneIn(2):
		latest := "max"
		if d.OneIn(3) {
			latest = d.function("latest")
		}
		measures = append(measures, d.column("last_seen", text, moment, "%s(%s)", latest, d.pick(q, moment).expression))
	default:
		measures = append(measures, d.column("row_count", bigint, other, "count(*)"))
	}
	q.columns = nil
	for _, key := range keys {
		if key.identifies = true; !slices.Contains(q.columns, key) {
			q = q.with(key)
		}
	}
	q.tail, q.closed = "GROUP BY "+expressions(q.columns), true
	return q.with(measures...)
}

func aggregate(d *draft, q query) query {
	return d.groupBy(q, d.pick(q, groupings...), d.pick(q, groupings...))
}

func aggregateTwice(d *draft, q query) query {
	q = d.around(d.groupBy(q, d.pick(q, customer), d.pick(q, category), d.pick(q, category, day)))
	return d.groupBy(q, d.pick(q, category), d.pick(q, category, day))
}
