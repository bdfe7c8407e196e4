package worth

import (
	"fmt"
	"slices"
)

// endings are the steps after which no other may come, since they order their rows or leave something open.
var endings = []step{
	{"sum of doubles", 3, []role{ratio}, sumDoubles},
	{"collect_list", 3, nil, collect},
	{"ordered collect_list", 1, []role{customer, category, moment}, collectInOrder},
	{"deduplication with ties", 3, []role{entity, moment}, deduplicateTies},
	{"unordered first_value", 1, []role{moment}, anyValue},
	{"rollup", 1, nil, rollUp},
	{"distinct", 1, nil, distinct},
	{"sort", 2, nil, arrange},
	{"limit", 1, nil, limit},
}

func sumDoubles(d *draft, q query) query {
	c := d.column("score", double, other, "%s(%s)", d.OneOf("sum", "avg", "stddev_pop"), d.pick(q, ratio).expression)
	c.open = rounded
	return aggregate(d, q).with(c)
}

func collect(d *draft, q query) query {
	item := d.pick(q, category, units, moment)
	c := d.column("seen", "ARRAY<STRING>", other, "%s(CAST(%s AS STRING))", d.OneOf("collect_list", "collect_set"), item.expression)
	if c.open = anyOrder; d.OneIn(2) {
		c.hiveType, c.expression = text, "concat_ws(',', "+c.expression+")"
	}
	return aggregate(d, q).with(c)
}

// collectInOrder relies on the order of a subquery, so its lists are judged exactly.
func collectInOrder(d *draft, q query) query {
	q = d.subquery(q)
	key := d.pick(q, customer)
	q.tail = fmt.Sprintf("DISTRIBUTE BY %s SORT BY %[1]s, %s, %s", key.expression, d.pick(q, moment).expression, q.tiebreak())
	q = d.subquery(q)
	path := d.column("journey", text, other, "concat_ws('>', collect_list(%s))", d.pick(q, category).expression)
	return d.groupBy(q, d.pick(q, customer)).with(path)
}

// choosing returns the query with all but some of its columns left to Hive's choice among the rows of widest.
func choosing(q, widest query, settled func(column) bool) query {
	q.columns, q.widest = slices.Clone(q.columns), &widest
	for i, c := range q.columns {
		if !settled(c) {
			q.columns[i].open = chosen
		}
	}
	return q
}

func deduplicateTies(d *draft, q query) query {
	key, latest := d.pick(q, entity), d.pick(q, moment)
	frame := fmt.Sprintf("() OVER (PARTITION BY %s ORDER BY %s DESC)", key.expression, latest.expression)
	return choosing(d.ranked(q, d.subquery, "row_number"+frame, " = 1"), d.ranked(q, d.subquery, "rank"+frame, " = 1"),
		func(c column) bool { return c.name == key.name || c.name == latest.name })
}

func anyValue(d *draft, q query) query {
	frame := fmt.Sprintf("(%s) OVER (PARTITION BY %s)", d.pick(q, moment).expression, d.pick(q, groupings...).expression)
	one := d.column("any_time", text, other, "first_value%s", frame)
	all := one
	all.expression = "collect_set" + frame
	widest := d.subquery(q.with(all))
	last := &widest.columns[len(q.columns)]
	widest.from += "\nLATERAL VIEW explode(" + last.expression + ") choices AS choice"
	last.expression = "choices.choice"
	return choosing(q.with(one), widest, func(c column) bool { return c.name != one.name })
}

func rollUp(d *draft, q query) query {
	q = aggregate(d, d.subquery(q))
	q.tail += " WITH ROLLUP"
	return q
}

func distinct(d *draft, q query) query {
	q.columns = slices.Compact([]column{d.pick(q, groupings...), d.pick(q, groupings...), d.pick(q, units)})
	q.tail = "GROUP BY " + expressions(q.columns)
	return q
}

// sortable returns a query whose clauses can name its columns, whichever of them are kept.
func (d *draft) sortable(q query) query {
	q = d.around(q)
	q.ordered = true
	return q
}

func arrange(d *draft, q query) query {
	q = d.sortable(q)
	key, amount := d.pick(q, groupings...).expression, d.pick(q, money).expression
	q.tail = d.OneOf("DISTRIBUTE BY "+key, "CLUSTER BY "+key, "DISTRIBUTE BY "+key+" SORT BY "+amount+" DESC", "ORDER BY "+amount)
	return q
}

func limit(d *draft, q query) query {
	all := d.sortable(q)
	if q = all; d.OneIn(3) {
		q.tail = "LIMIT 50"
		return choosing(q, all, func(column) bool { return false })
	}
	q.tail = "ORDER BY " + d.pick(q, money).expression + " DESC, " + q.tiebreak() + " LIMIT 50"
	return q
}
