package clause

import (
	"slices"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Window is the OVER clause of a call.
type Window struct {
	// Ordered reports ORDER BY or SORT BY, and CountsRows a frame that may part rows which sort alike.
	Ordered, CountsRows bool
}

// Windows returns that of each call, or nil for a call without one.
func (l *Layout) Windows() []*Window {
	named := map[string]Window{}
	for _, c := range l.Clauses {
		if c.Word == "window" {
			for _, definition := range l.Split(lex.Span{Start: c.Start + 1, End: c.End}) {
				named[l.Name(definition.Start)] = l.window(definition.Start+2, named)
			}
		}
	}
	windows := make([]*Window, len(l.Calls))
	for n, call := range l.Calls {
		i := l.Skip(call.Open)
		if l.At(i+1) == "nulls" {
			i += 2
		}
		if l.At(i) == "over" {
			windows[n] = new(l.window(i+1, named))
		}
	}
	return windows
}

// window reads the name or the bracket at i.
func (l *Layout) window(i int, named map[string]Window) Window {
	if l.At(i) != "(" {
		return named[l.Name(i)]
	}
	w := named[l.Name(i+1)]
	for at := i + 1; at < l.Inside(i).End; at = l.Skip(at) {
		w.Ordered = w.Ordered || l.IsOneOf(at, "order", "sort", "cluster") && l.At(at+1) == "by"
		w.CountsRows = w.CountsRows || countsRowsOfFrame(l.Tokens, at)
	}
	return w
}

func countsRowsOfFrame(t *Tokens, i int) bool {
	if t.At(i) != "rows" || t.Match(i+1, "between", "unbounded", "preceding", "and", "unbounded", "following") {
		return false
	}
	return t.IsOneOf(i+1, "between", "unbounded", "current") || t.At(i+2) == "preceding"
}

// Sorts reports ORDER BY, SORT BY or CLUSTER BY of a query's rows.
func (c *Clause) Sorts() bool {
	return !c.InWindow && (c.Word == "order" || c.Word == "sort" || c.Word == "cluster")
}

// HasUnorderedLimit reports a LIMIT of one row or more that follows no such clause.
func (l *Layout) HasUnorderedLimit() bool {
	afterSort := map[int]bool{}
	return slices.ContainsFunc(l.Clauses, func(c *Clause) bool {
		afterSort[c.End] = afterSort[c.End] || c.Sorts()
		return c.Word == "limit" && !afterSort[c.Start] && l.At(c.Start+1) != "0"
	})
}

// Around returns the function of which a call is the first argument, or "".
func (l *Layout) Around(call Call) string {
	if l.At(call.Start-1) != "(" {
		return ""
	}
	return l.Name(call.Start - 2)
}
