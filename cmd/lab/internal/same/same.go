// Package same judges whether two results are the same rows. What the SQL leaves open is judged as open, and all else exactly.
package same

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Open is what a query leaves open. Columns count from 0, and the zero value leaves nothing open.
type Open struct {
	// Rounded are the columns that add doubles, whose last digits follow the order.
	Rounded []int
	// Lists are those that hold items in any order, within brackets or not. A comma parts them, or else Separator.
	Lists     []int
	Separator string
	// Settled, unless nil, holds the sets of columns that are the same whichever rows Hive chooses among those that tie.
	// An empty set settles only the number of rows.
	Settled [][]int
}

// Differences lists a few of the ways in which got is no answer that could have been given for want.
// Allowed, unless nil, holds every row that Hive may choose, as often as it may.
func (o Open) Differences(want, got, allowed [][]string) (lines []string) {
	if o.Settled == nil {
		lines = slices.Concat(listed("lost", o.surplus(want, got)), listed("gained", o.surplus(got, want)))
	}
	for _, columns := range o.Settled {
		these, those := only(columns, want), only(columns, got)
		lines = slices.Concat(lines, listed("lost", o.surplus(these, those)), listed("gained", o.surplus(those, these)))
	}
	if allowed != nil {
		lines = append(lines, listed("the SQL rules out", o.surplus(got, allowed))...)
	}
	return lines
}

// only hides the values of all other columns.
func only(columns []int, rows [][]string) (hidden [][]string) {
	for _, row := range rows {
		values := slices.Repeat([]string{"*"}, len(row))
		for _, at := range columns {
			values[at] = row[at]
		}
		hidden = append(hidden, values)
	}
	return hidden
}

// surplus returns the rows of these that have no partner among those.
func (o Open) surplus(these, those [][]string) (rows [][]string) {
	waiting := map[string][][]string{}
	for _, row := range those {
		key := o.exactPart(row)
		waiting[key] = append(waiting[key], row)
	}
	for _, row := range these {
		key := o.exactPart(row)
		at := slices.IndexFunc(waiting[key], func(other []string) bool {
			return !slices.ContainsFunc(o.Rounded, func(column int) bool { return !near(row[column], other[column]) })
		})
		if at < 0 {
			rows = append(rows, row)
		} else {
			waiting[key] = slices.Delete(waiting[key], at, at+1)
		}
	}
	return rows
}

func (o Open) exactPart(row []string) string {
	values := slices.Clone(row)
	for _, at := range o.Rounded {
		values[at] = ""
	}
	for _, at := range o.Lists {
		items := strings.Split(strings.Trim(values[at], `"[]`), cmp.Or(o.Separator, ","))
		for i := range items {
			items[i] = strings.Trim(items[i], `"\`)
		}
		values[at] = strings.Join(slices.Sorted(slices.Values(items)), ",")
	}
	return fmt.Sprintf("%q", values)
}

// rounding is far more than a million additions lose, and far less than one lost row.
const rounding = 1e-9

func near(a, b string) bool {
	x, errX := strconv.ParseFloat(strings.Trim(a, `"`), 64)
	y, errY := strconv.ParseFloat(strings.Trim(b, `"`), 64)
	return a == b || errX == nil && errY == nil && math.Abs(x-y) <= rounding*max(min(math.Abs(x), math.Abs(y)), 1)
}

func listed(verb string, rows [][]string) (lines []string) {
	const shown = 3
	times := map[string]int{}
	for _, row := range rows {
		times[strings.Join(row, " | ")]++
	}
	for _, row := range slices.Sorted(maps.Keys(times)) {
		lines = append(lines, fmt.Sprintf("%s %d of %s", verb, times[row], row))
	}
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("%s %d more", verb, len(lines)-shown))
	}
	return lines
}
