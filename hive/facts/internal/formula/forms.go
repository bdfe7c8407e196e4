package formula

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// byForm returns the domain that an expression has before any filter or join on it.
func (c *Counter) byForm(n *node) Domain {
	inputs := n.inputs()
	switch {
	case n.op == column:
		return c.column(c.columns[n.text])
	case inputs == nil:
		if v := n.evaluate("", Value{}); v.kind != undecided {
			return Domain{}.Within([]Value{v}, hive.ByFormula)
		}
		return One()
	case len(n.args) == 0 || inputs[0] == n:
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
func (c *Counter) evaluated(n, part *node, from Domain) Domain {
	if from.Listed == nil {
		return Domain{}
	}
	results := make([]Value, len(from.Listed))
	for i, v := range from.Listed {
		if results[i] = n.evaluate(part.text, v); results[i].kind == undecided {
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
func (c *Counter) mapped(n, part *node, from Domain) Domain {
	if d := c.evaluated(n, part, from); d.Known() {
		return d
	}
	if !n.keepsApart(part) {
		if from.Count.Expected > fewValues {
			return Domain{}
		}
		from.Count.Low = min(from.Count.Low, 1)
	}
	return Domain{Count: from.Count, Evidence: from.Evidence, Rough: from.Rough, NotNegative: from.NotNegative && n.uncast() == part, Times: from.Times && n.uncast() == part}
}

var keepingApart = strings.Fields(toText + " " + toNumber + " " + toWhole + " concat concat_ws upper lower trim lpad rpad + - * negative md5 hex date_add date_sub")

// keepsApart reports a function that commonly gives each value of a part a result of its own.
func (n *node) keepsApart(part *node) bool {
	return n.text == part.text || slices.Contains(keepingApart, n.op) && slices.ContainsFunc(n.args, func(arg *node) bool { return arg.keepsApart(part) })
}

// passedOn returns the domain that a function has from its arguments.
func (c *Counter) passedOn(n *node) Domain {
	varying := slices.DeleteFunc(slices.Clone(n.args), func(arg *node) bool { return arg.inputs() == nil })
	switch {
	case n.op == "if" && len(n.args) == 3:
		return c.anyOf(n.args[1:])
	case n.op == "elt" && len(n.args) > 1:
		return c.anyOf(n.args[1:])
	case n.op == "coalesce", n.op == "nvl":
		return c.anyOf(c.unmatched(n.args))
	case len(varying) == 1 && n.looksAtTheDay():
		if d := c.evaluated(n, varying[0].uncast(), c.daysOf(varying[0].uncast())); d.Known() {
			return d
		}
		fallthrough
	case len(varying) == 1:
		return c.mapped(n, varying[0], c.count(varying[0]))
	}
	all := c.together(varying)
	if all.Count.Low = min(all.Count.Low, 1); all.Count.Expected > fewValues && !slices.Contains(keepingApart, n.op) {
		return Domain{}
	}
	return all
}

func (c *Counter) anyOf(choices []*node) Domain {
	all := c.count(choices[0])
	for _, choice := range choices[1:] {
		all = Either(all, c.count(choice))
	}
	all.Count.Low = min(all.Count.Low, 1)
	return all
}

// unmatched leaves out the sides of a join whose values another side has too.
func (c *Counter) unmatched(sides []*node) (kept []*node) {
	for i, side := range sides {
		others := slices.Concat(kept, sides[i+1:])
		if !slices.ContainsFunc(c.within, func(pair [2]*node) bool {
			return pair[0].text == side.uncast().text && slices.ContainsFunc(others, func(other *node) bool { return other.uncast().text == pair[1].uncast().text })
		}) {
			kept = append(kept, side)
		}
	}
	return kept
}

// bounded returns the domain of a form that takes only a few values, whatever its arguments.
func (c *Counter) bounded(n *node) Domain {
	span := func(first, last int64) Domain {
		d := Domain{Count: hive.Range{Low: 1, Expected: last - first + 1, High: last - first + 1}, Evidence: hive.ByFormula, NotNegative: first >= 0}
		d.Listed = Whole(first, last)
		return d
	}
	last := n.args[len(n.args)-1]
	size := int64(min(constantValue(last.text).number, mostValues))
	_, compares := comparisons[n.op]
	switch ends, isPart := calendar[n.op]; {
	case isPart:
		return span(ends[0], ends[1]).orNull()
	case compares, slices.Contains([]string{"and", "or", "not", "in", "like", "rlike", "is null"}, n.op):
		return span(0, 1).orNull()
	case n.op == "pmod" && size > 0, n.op == "%" && size > 0 && (n.args[0].uncast().op == "abs" || c.count(n.args[0]).NotNegative):
		return span(0, size-1).orNull()
	case n.op == "%" && size > 0:
		d := span(1-size, size-1).orNull()
		if !strings.Contains(n.args[0].text, "hash(") { // Few columns hold negative numbers.
			d.Count.Expected = size
		}
		return d
	case (n.op == "floor" || n.op == "ceil" || n.op == toWhole) && last.op == "*" && len(last.args) == 2 && last.args[0].op == "rand":
		if size = int64(min(constantValue(last.args[1].text).number, mostValues)); size > 0 {
			return span(0, size-1)
		}
	}
	return Domain{}
}
