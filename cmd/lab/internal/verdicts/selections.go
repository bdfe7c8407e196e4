package verdicts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// selection is a query of an id, an amount and a key, which may become a partition.
type selection struct {
	with string
	// branches are joined by UNION ALL.
	branches []branch
	// keys is the number of the key's values.
	keys int
}

type branch struct{ id, amount, key, from string }

// text renders the query with more columns after the amount, and without the key if that has no name.
func (s selection) text(more, keyName string) string {
	var selects []string
	for _, b := range s.branches {
		list := b.id + " AS id, " + b.amount + " AS amount" + more
		if keyName != "" {
			list += ",\n" + b.key + " AS " + keyName
		}
		selects = append(selects, "SELECT "+list+"\nFROM "+b.from)
	}
	return strings.Join(selects, "\nUNION ALL\n")
}

func single(id, amount, key, from string, keys int) selection {
	return selection{branches: []branch{{id, amount, key, from}}, keys: keys}
}

func (d *draft) selection() selection {
	return draw.Pick(d.Dice, d.scan, d.scan, d.scan, d.scan, d.scan, d.throughFunction, d.aggregate, d.lookup, d.calendarJoin, d.fullJoin, d.union)()
}

func (d *draft) scan() selection {
	s := draw.Pick(d.Dice, orders, events)
	k := d.key(s)
	where, rows := d.where(s)
	if where == "" && s.name == orders.name {
		d.inputFiles = s.files
	}
	return single("s.id", "s.amount", k.sql, "src."+s.name+" s"+where, distinct(rows, k.value))
}

// throughFunction passes the amount, or the key, through a function or macro of the script's own.
func (d *draft) throughFunction() selection {
	s := d.scan()
	card := draw.Pick(d.Dice, functionCards...)
	d.play(card)
	if b := &s.branches[0]; card.Key != "" {
		b.key = card.Key + "(CAST(" + b.key + " AS STRING))"
	} else {
		b.amount = card.Amount + "(s.amount)"
	}
	return s
}

func (d *draft) aggregate() selection {
	s := draw.Pick(d.Dice, orders, events)
	k := d.key(s)
	where, rows := d.where(s)
	return single("MIN(s.id)", "CAST(SUM(s.amount) AS INT)", k.sql, "src."+s.name+" s"+where+"\nGROUP BY "+k.sql, distinct(rows, k.value))
}

func (d *draft) lookup() selection {
	s := draw.Pick(d.Dice, orders, events)
	k := draw.Pick(d.Dice, d.column(s),
		key{"c.tier", func(r row) any { return r.customer % 3 }},
		key{"c.region", func(r row) any { return customerRegion(r.customer) }})
	where, rows := d.where(s)
	from := fmt.Sprintf("src.%s s\n%s src.customers c ON s.customer_id = c.id%s", s.name, d.OneOf("JOIN", "LEFT JOIN"), where)
	return single("s.id", "s.amount", k.sql, from, distinct(rows, k.value))
}

func (d *draft) calendarJoin() selection {
	days := d.Between(2, events.days)
	from := fmt.Sprintf("src.events s\nJOIN src.calendar c ON c.cal_day = s.dt\nWHERE s.dt <= '%s'", day(days-1))
	return single("s.id", "s.amount", "c.cal_day", from, days)
}

// bothSources draws a column that orders and events share, and counts its values in the two together.
func (d *draft) bothSources() (inOrders, inEvents string, keys int) {
	rows := slices.Concat(orders.rows, events.rows)
	switch d.IntN(3) {
	case 0:
		return "order_day", "dt", distinct(rows, func(r row) any { return r.day })
	case 1:
		return "status", "status", distinct(rows, func(r row) any { return r.status })
	}
	return "region", "region", distinct(rows, func(r row) any { return r.region })
}

func (d *draft) fullJoin() selection {
	inOrders, inEvents, keys := d.bothSources()
	from := fmt.Sprintf("src.orders s\nFULL OUTER JOIN src.events e ON s.id = e.id - 1000 AND s.%s = e.%s", inOrders, inEvents)
	return single("COALESCE(s.id, e.id)", "COALESCE(s.amount, e.amount)", fmt.Sprintf("COALESCE(s.%s, e.%s)", inOrders, inEvents), from, keys)
}

func (d *draft) union() selection {
	inOrders, inEvents, keys := d.bothSources()
	left, right := "s."+inOrders, "s."+inEvents
	if d.OneIn(3) {
		left, right, keys = "'shop'", "'web'", 2
	}
	return selection{keys: keys, branches: []branch{{"s.id", "s.amount", left, "src.orders s"}, {"s.id", "s.amount", right, "src.events s"}}}
}

// route sends a selection's rows through a CTE, a view or a table of the script's own, or leaves it as it is.
func (d *draft) route(s selection) selection {
	inner, name := s.text("", "k"), d.prefix+"stg"
	through := single("g.id", "g.amount", "g.k", name+" g", s.keys)
	card := draw.Pick(d.Dice, routeCards...)
	d.play(card, "{query}", inner)
	switch card.As {
	case "direct":
		return s
	case "cte":
		through.with, through.branches[0].from = "WITH picked AS (\n"+inner+")\n", "picked g"
	case "subquery":
		through.branches[0].from = "(" + inner + ") g"
	case "":
		d.staging, d.inputFiles = name, 0
	}
	if card.Stale {
		d.tables.Files[d.database+".db/stg/old"] = "1,1,left_over\n"
	}
	return through
}
