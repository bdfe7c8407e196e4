package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// row is what is known of the rows that leave an operator.
type row struct {
	names []string
	named map[string]hive.Expr
	// slots holds the columns by the positions that a join numbers them by,
	// with gaps for pruned ones. Virtual columns follow those of a bare scan.
	slots     []hive.Expr
	bareScans int

	flow    hive.Flow
	lineage hive.Lineage
	// tableWidth is the number of stored columns of the first of flow.Scans.
	tableWidth int
	// estimate is the optimizer's count of rows.
	estimate int64
	// keys are what the last shuffle distributed the rows by.
	keys   []hive.Expr
	bounds bounds
	// empty is true for a scan that was pruned to nothing, whose columns can only be NULL after an outer join.
	empty bool
	// thinned is true after an aggregate, and dropsNull after a filter that tests for NULL.
	thinned, dropsNull bool
}

var numberedColumn = regexp.MustCompile(`^_col(\d{1,4})$`)

// slotOf returns the N of _colN, or -1 for any other name.
func slotOf(name string) int {
	if match := numberedColumn.FindStringSubmatch(name); match != nil {
		return int(count(match[1]))
	}
	return -1
}

// with returns the row with other columns.
func (r row) with(names []string, values []hive.Expr) row {
	r.names, r.named, r.slots, r.bareScans, r.empty = names, make(map[string]hive.Expr, len(names)), nil, 0, false
	for i, name := range names {
		r.named[name] = values[i]
		at := slotOf(name)
		if at < 0 {
			at = len(r.slots)
		}
		for len(r.slots) <= at {
			r.slots = append(r.slots, hive.Expr{})
		}
		r.slots[at] = values[i]
	}
	return r
}

// values returns the columns in order, without the one that Hive adds to sort
// rows into buckets.
func (r row) values() []hive.Expr {
	var values []hive.Expr
	for _, name := range r.names {
		if !strings.Contains(name, "_bucket_number") {
			values = append(values, r.named[name])
		}
	}
	return values
}

// carrying returns the flow for rows that have these columns.
func (r row) carrying(columns []hive.Expr) hive.Flow {
	flow := r.flow
	flow.Width = 1
	if r.tableWidth > 0 {
		flow.Width = float64(max(len(columns), 1)) / float64(r.tableWidth)
	}
	flow.Reshaped = len(columns) != r.tableWidth || slices.ContainsFunc(columns, func(e hive.Expr) bool {
		_, plain := expr.Plain(e)
		return !plain
	})
	return flow
}

// fewestRowsToTrust keeps the optimizer's rounding of tiny counts out of ratios.
const fewestRowsToTrust = 50

// thinnedBy returns the row after an operator that may drop rows.
func (r row) thinnedBy(operator *node) row {
	r.flow.Shrinks = true
	rows, _ := statistics(operator)
	if rows == 1 && operator.text == "Filter Operator" && !strings.HasSuffix(operator.attribute("Statistics"), "Column stats: COMPLETE") {
		// Hive 4 guesses one row for a range on a column that it has no figures for; earlier ones a third.
		rows = r.estimate / 3
	}
	if rows > 0 && rows < r.estimate && r.estimate >= fewestRowsToTrust {
		r.flow.Rows *= float64(rows) / float64(r.estimate)
	}
	return r
}

var statisticsLine = regexp.MustCompile(`^Num rows: (\d+) Data size: (\d+)`)

func statistics(operator *node) (rows, bytes int64) {
	if match := statisticsLine.FindStringSubmatch(operator.attribute("Statistics")); match != nil {
		return count(match[1]), count(match[2])
	}
	return 0, 0
}

func outputNames(operator *node) []string {
	if list := operator.attribute("outputColumnNames"); list != "" {
		return strings.Split(list, ", ")
	}
	return nil
}

// padded returns values, with unknown ones added up to n.
func (b *builder) padded(values []hive.Expr, n int) []hive.Expr {
	for len(values) < n {
		values = append(values, b.opaque())
	}
	return values
}

func filtered(l hive.Lineage, kept float64) hive.Lineage {
	if l.Filtered = true; !l.Grouped && kept > 0 {
		l.Kept *= kept
	}
	return l
}

// grouped follows an aggregate. Grouping sets make more groups than their keys have values.
func grouped(l hive.Lineage, keys []hive.Expr, sets bool) hive.Lineage {
	if sets || l.Multiplied && l.Grouped && l.GroupKeys == nil && len(keys) > 0 {
		l.Multiplied, l.Grouped, l.GroupKeys = true, true, nil
		return l
	}
	l.Grouped, l.GroupKeys = true, append([]hive.Expr{}, keys...)
	return l
}

func multiplied(l hive.Lineage) hive.Lineage {
	l.Multiplied, l.Grouped, l.GroupKeys = true, false, nil
	return l
}

// joined follows a join with another input, which has these keys.
func joined(l, other hive.Lineage, keys []hive.Expr) hive.Lineage {
	if len(keys) != 1 || other.Multiplied || len(other.Lookups) > 0 {
		return multiplied(l)
	}
	key, plain := expr.Plain(keys[0])
	if !plain {
		return multiplied(l)
	}
	if l.Lookups = append(slices.Clip(l.Lookups), key); other.Filtered {
		return filtered(l, other.Kept)
	}
	return l
}

// storing returns the row's lineage once these values are written.
func (r row) storing(values []hive.Expr) *hive.Lineage {
	l := r.lineage
	l.Stored = make([]hive.Column, len(values))
	for i, value := range values {
		var copied bool
		if l.Stored[i], copied = expr.Plain(value); copied {
			continue
		}
		if l.Computed == nil {
			l.Computed = map[int]hive.Length{}
		}
		l.Computed[i] = expr.LengthOf(value)
	}
	return &l
}
