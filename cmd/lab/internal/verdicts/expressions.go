package verdicts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// key is an expression over a source called s, with the same in Go. Only the number of its values matters.
type key struct {
	sql   string
	value func(row) any
}

func (d *draft) column(s source) key {
	return draw.Pick(d.Dice,
		key{"s.region", func(r row) any { return r.region }},
		key{"s.status", func(r row) any { return r.status }},
		key{"s.hr", func(r row) any { return r.hour }},
		key{"s.coupon", func(r row) any { return r.coupon }},
		key{"s." + s.dayColumn, func(r row) any { return r.day }},
	)
}

func (d *draft) formula(s source) key {
	n := d.Between(2, 12)
	return draw.Pick(d.Dice,
		key{fmt.Sprintf("PMOD(s.id, %d)", n), func(r row) any { return r.id % n }},
		key{fmt.Sprintf("s.customer_id %% %d", n), func(r row) any { return r.customer % n }},
		key{"CASE WHEN s.amount < 50 THEN 'low'\nWHEN s.amount < 300 THEN 'mid'\nELSE 'high' END",
			func(r row) any { return [2]bool{r.amount < 50, r.amount < 300} }},
		key{"CASE WHEN s.status = 'void' THEN 'none' ELSE s.region END", func(r row) any {
			if r.status == "void" {
				return "none"
			}
			return r.region
		}},
		key{"IF(s.hr < 12, 'am', 'pm')", func(r row) any { return r.hour < 12 }},
		key{"SUBSTR(s." + s.dayColumn + ", 1, 9)", func(r row) any { return r.day[:9] }},
		key{"NVL(s.coupon, 'none')", func(r row) any { return cmp.Or(r.coupon, "none") }},
		key{"CONCAT(s.status, '_', IF(s.hr < 12, 'am', 'pm'))", func(r row) any { return fmt.Sprint(r.status, r.hour < 12) }},
	)
}

func (d *draft) key(s source) key {
	k := draw.Pick(d.Dice, d.column, d.formula)(s)
	if !d.OneIn(3) {
		return k
	}
	text := "CAST(" + k.sql + " AS STRING)"
	wrappers := []string{text, text, "CONCAT('p_', " + text + ")", "UPPER(" + text + ")", "LPAD(" + text + ", 12, '0')", "TRIM(" + text + ")"}
	k.sql = d.OneOf(wrappers...)
	return k
}

// filter is a condition on a source called s, with the same in Go.
type filter struct {
	sql   string
	keeps func(row) bool
}

func (d *draft) filter(s source) filter {
	var regions, days []string
	for _, n := range d.Perm(s.regions)[:d.Between(1, 7)] {
		regions = append(regions, region(n))
	}
	for _, n := range d.Perm(s.days)[:d.Between(1, 6)] {
		days = append(days, day(n))
	}
	first := d.IntN(s.days - 1)
	from, to := day(first), day(d.Between(first+1, s.days-1))
	amount, status, hour, id := d.Between(20, 700), d.OneOf(statuses...), d.Between(9, 16), s.rows[0].id+d.Between(4, 60)
	dayColumn := "s." + s.dayColumn
	return draw.Pick(d.Dice,
		filter{"s.region IN ('" + strings.Join(regions, "', '") + "')", func(r row) bool { return slices.Contains(regions, r.region) }},
		filter{dayColumn + " IN ('" + strings.Join(days, "', '") + "')", func(r row) bool { return slices.Contains(days, r.day) }},
		filter{fmt.Sprintf("%s BETWEEN '%s' AND '%s'", dayColumn, from, to), func(r row) bool { return from <= r.day && r.day <= to }},
		filter{fmt.Sprintf("%s = '%s'", dayColumn, from), func(r row) bool { return r.day == from }},
		filter{fmt.Sprintf("s.hr >= 9 AND s.hr <= %d", hour), func(r row) bool { return 9 <= r.hour && r.hour <= hour }},
		filter{fmt.Sprintf("s.amount > %d", amount), func(r row) bool { return r.amount > amount }},
		filter{fmt.Sprintf("s.status = '%s'", status), func(r row) bool { return r.status == status }},
		filter{fmt.Sprintf("s.id < %d", id), func(r row) bool { return r.id < id }},
		filter{"s.status LIKE '%a%' AND LENGTH(s.region) = 3 AND s.status <> 'a;b'", func(r row) bool { return r.status == "paid" }},
	)
}

// where draws a WHERE clause or none, and returns the rows that it leaves.
func (d *draft) where(s source) (clause string, rows []row) {
	if d.OneIn(3) {
		return "", s.rows
	}
	f := d.filter(s)
	return "\nWHERE " + f.sql, slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return !f.keeps(r) })
}

func distinct(rows []row, value func(row) any) int {
	seen := map[any]bool{}
	for _, r := range rows {
		seen[value(r)] = true
	}
	return len(seen)
}
