package formula

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// byForm returns the domain that an expression has before any filter or join on it.
func (c *Counter) byForm(n *expr.Node) Domain {
	inputs := n.Inputs()
	switch {
	case n.Op == expr.Column:
		return c.column(c.columns[n.Text])
	case inputs == nil:
		if v := evaluate(n, "", Value{}); v.kind != undecided {
			return Domain{}.Within([]Value{v}, ByFormula)
		}
		return One()
	case len(n.Args) == 0 || inputs[0] == n:
		return Domain{}
	}
	if len(inputs) == 1 {
		if d := c.evaluated(n, inputs[0], c.count(inputs[0])); d.Known() {
			return narrower(d, c.bounded(n))
		}
	}
	if d := c.bounded(n); d.Known() {
		return narrower(d, c.passedOn(n))
	}
	return c.passedOn(n)
}

// evaluated works an expression out for each listed value of a part of it, or returns nothing.
func (c *Counter) evaluated(n, part *expr.Node, from Domain) Domain {
	if from.Listed == nil {
		return Domain{}
	}
	results := make([]Value, len(from.Listed))
	for i, v := range from.Listed {
		if results[i] = evaluate(n, part.Text, v); results[i].kind == undecided {
			return Domain{}
		}
	}
	dense := from.Count.Low == int64(len(from.Listed))
	from.Count.Low, from.NotNegative = min(from.Count.Low, 1), false
	d := from.Within(results, from.Evidence)
	if dense {
		d.Count.Low = d.Count.Expected
	}
	if from.Count.High > int64(len(from.Listed)) {
		return d.orNull()
	}
	return d
}

// fewValues is the most values for which a function that is not known to keep
// them apart is taken to have as many. Of more, such as a timestamp's, it says nothing.
const fewValues = 100

// mapped returns the domain of a function of a part.
func (c *Counter) mapped(n, part *expr.Node, from Domain) Domain {
	if d := c.evaluated(n, part, from); d.Known() {
		return d
	}
	if !keepsApart(n, part) {
		if from.Count.Expected > fewValues {
			return Domain{}
		}
		from.Count.Low, from.AtMost = min(from.Count.Low, 1), true
	}
	copied := n.Uncast() == part
	from.Listed, from.NotNegative, from.Times = nil, from.NotNegative && copied, from.Times && copied
	return from
}

var keepingApart = strings.Fields(expr.ToText + " " + expr.ToNumber + " " + expr.ToWhole + " concat concat_ws upper lower trim lpad rpad + - * negative md5 hex date_add date_sub")

// keepsApart reports a function that commonly gives each value of a part a result of its own.
func keepsApart(n, part *expr.Node) bool {
	return n.Text == part.Text || slices.Contains(keepingApart, n.Op) && slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return keepsApart(arg, part) })
}

// passedOn returns the domain that a function has from its arguments.
func (c *Counter) passedOn(n *expr.Node) Domain {
	varying := slices.DeleteFunc(slices.Clone(n.Args), func(arg *expr.Node) bool { return arg.Inputs() == nil })
	switch {
	case n.Op == "if" && len(n.Args) == 3, n.Op == "elt" && len(n.Args) > 1:
		return c.anyOf(n.Args[1:])
	case n.Op == "coalesce", n.Op == "nvl":
		return c.anyOf(c.unmatched(n.Args))
	case len(varying) == 1 && looksAtTheDay(n):
		if d := c.evaluated(n, varying[0].Uncast(), c.daysOf(varying[0].Uncast())); d.Known() {
			return d
		}
		fallthrough
	case len(varying) == 1:
		return c.mapped(n, varying[0], c.count(varying[0]))
	}
	all := c.together(varying)
	merges := !slices.Contains(keepingApart, n.Op)
	if merges && all.Count.Expected > fewValues {
		return Domain{}
	}
	all.Count.Low, all.AtMost = min(all.Count.Low, 1), all.AtMost || merges
	return all
}

func (c *Counter) anyOf(choices []*expr.Node) Domain {
	all := c.count(choices[0])
	for _, choice := range choices[1:] {
		all = Either(all, c.count(choice))
	}
	all.Count.Low = min(all.Count.Low, 1)
	return all
}

// unmatched leaves out the sides of a join whose values another side has too.
func (c *Counter) unmatched(sides []*expr.Node) (kept []*expr.Node) {
	for i, side := range sides {
		others := slices.Concat(kept, sides[i+1:])
		if !slices.ContainsFunc(c.within, func(pair [2]*expr.Node) bool {
			return pair[0].Text == side.Uncast().Text && slices.ContainsFunc(others, func(other *expr.Node) bool { return other.Uncast().Text == pair[1].Uncast().Text })
		}) {
			kept = append(kept, side)
		}
	}
	return kept
}

// bounded returns the domain of a form that takes only a few values, whatever its arguments.
func (c *Counter) bounded(n *expr.Node) Domain {
	span := func(first, last int64) Domain {
		d := Domain{Count: hive.Range{Low: 1, Expected: last - first + 1, High: last - first + 1}, Evidence: ByFormula, NotNegative: first >= 0}
		d.Listed = Whole(first, last)
		return d
	}
	last := n.Args[len(n.Args)-1]
	size := int64(min(constantValue(last.Text).number, mostValues))
	_, compares := comparisons[n.Op]
	switch ends, isPart := calendar[n.Op]; {
	case isPart:
		return span(ends[0], ends[1]).orNull()
	case compares, slices.Contains([]string{"and", "or", "not", "in", "like", "rlike", "is null"}, n.Op):
		return span(0, 1).orNull()
	case n.Op == "pmod" && size > 0, n.Op == "%" && size > 0 && (n.Args[0].Uncast().Op == "abs" || c.count(n.Args[0]).NotNegative):
		return span(0, size-1).orNull()
	case n.Op == "%" && size > 0:
		d := span(1-size, size-1).orNull()
		if !strings.Contains(n.Args[0].Text, "hash(") { // Few columns hold negative numbers.
			d.Count.Expected = size
		}
		return d
	case (n.Op == "floor" || n.Op == "ceil" || n.Op == expr.ToWhole) && last.Op == "*" && len(last.Args) == 2 && last.Args[0].Op == "rand":
		if size = int64(min(constantValue(last.Args[1].Text).number, mostValues)); size > 0 {
			return span(0, size-1)
		}
	}
	return Domain{}
}
