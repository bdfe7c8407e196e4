package clause

import (
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Item is one entry of a select list.
type Item struct {
	lex.Span
	Expression lex.Span
	// Name is its alias or bare column, "*" if it stands for several, and otherwise "".
	Name string
}

// selectItems reads the list of a SELECT. For TRANSFORM it returns the script's output columns.
func selectItems(t *Tokens, c *Clause) (items []Item, streams bool) {
	i := c.Start + 1
	if t.IsOneOf(i, "all", "distinct") {
		i++
	}
	list := lex.Span{Start: i, End: c.End}
	if using := t.find(list, "using"); t.Match(i, "transform", "(") && using < list.End {
		columns := lex.Span{Start: t.find(lex.Span{Start: using, End: list.End}, "as") + 1, End: list.End}
		if t.At(columns.Start) == "(" && columns.Start < list.End {
			columns = t.Inside(columns.Start)
		}
		for _, column := range t.Split(columns) {
			items = append(items, Item{column, lex.Span{Start: column.Start, End: column.Start + 1}, t.Name(column.Start)})
		}
		return items, true
	}
	for _, entry := range t.Split(list) {
		items = append(items, selectItem(t, entry))
	}
	return items, false
}

func selectItem(t *Tokens, s lex.Span) Item {
	it, last := Item{Span: s, Expression: s}, s.End-1
	switch {
	case t.At(last) == "*":
		it.Name = "*"
	case t.At(last) == ")":
		if as := t.find(s, "as"); as < s.End && as > s.Start { // explode(m) AS (k, v)
			it.Expression.End, it.Name = as, "*"
		}
	case !t.IsName(last):
	case last > s.Start+1 && t.At(last-1) == "as":
		it.Expression.End, it.Name = last-1, t.Name(last)
	case isColumn(t, s):
		it.Name = t.Name(last)
		if t.Kind(last) == lex.QuotedName && strings.ContainsAny(it.Name, "*+?|") {
			it.Name = "*"
		}
	case last > s.Start && isBareAlias(t, last):
		it.Expression.End, it.Name = last, t.Name(last)
	}
	return it
}

// isColumn reports whether s is a column, perhaps qualified.
func isColumn(t *Tokens, s lex.Span) bool {
	_, end := t.TableName(s.Start)
	return end == s.End && !lex.IsDigit(t.At(s.Start)[0]) && t.Kind(s.End-1) != lex.Placeholder &&
		!t.IsOneOf(s.Start, "null", "true", "false", "current_date", "current_timestamp")
}

// isBareAlias reports whether the name that ends a select item is an alias without AS.
func isBareAlias(t *Tokens, i int) bool {
	if t.isNumber(i) || t.Kind(i) == lex.Placeholder || t.IsOneOf(i, "end", "null", "true", "false") {
		return false
	}
	if isIntervalUnit(t, i) {
		return false
	}
	if t.Kind(i-1) == lex.Symbol {
		return t.IsOneOf(i-1, ")", "]")
	}
	return !t.IsOneOf(i-1, "and", "or", "not", "like", "rlike", "regexp", "div", "is", "between", "over", "from")
}

// isIntervalUnit reports the last word of INTERVAL '1' DAY, DAY TO SECOND or d + 1 days.
func isIntervalUnit(t *Tokens, i int) bool {
	unit, plural := strings.CutSuffix(t.At(i), "s")
	return timeUnits[unit] && (t.At(i-2) == "interval" || t.At(i-1) == "to" || plural && t.isNumber(i-1) && t.IsOneOf(i-2, "+", "-"))
}

var timeUnits = WordSet("year month week day hour minute second")
