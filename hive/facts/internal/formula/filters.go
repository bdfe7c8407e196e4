package formula

import (
	"math"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// filtered returns the domain of the values that pass the filters. A filter that
// cannot be worked out is taken to pass them all, whatever the optimizer guesses.
func (c *Counter) filtered(n *expr.Node, d Domain) Domain {
	tests := c.testsOf(n)
	if len(tests) == 0 {
		return d
	}
	listed, evidence := d.Listed, d.Evidence
	if listed == nil {
		listed, evidence = allowed(n, expr.Apply("and", tests...), d.Times), ByFilter
	}
	if listed == nil {
		d.Count.Low = min(d.Count.Low, 1)
		return d
	}
	passing := passed(n, tests, listed)
	// A filter that no recorded value passes is most likely after rows that came since.
	if len(passing) == 0 && evidence == hive.ByStatistics {
		d.Listed = nil
		return c.filtered(n, d)
	}
	return d.Within(passing, evidence)
}

func passed(n *expr.Node, tests []*expr.Node, listed []Value) []Value {
	return slices.DeleteFunc(append([]Value{}, listed...), func(v Value) bool {
		return slices.ContainsFunc(tests, func(test *expr.Node) bool {
			result := evaluate(test, n.Text, v)
			return result.kind == null || result == truth(false)
		})
	})
}

func (c *Counter) testsOf(n *expr.Node) []*expr.Node {
	return slices.DeleteFunc(slices.Clone(c.tests), func(test *expr.Node) bool { return !strings.Contains(test.Text, n.Text) })
}

// allowed lists the values of an expression that a test can let through, or returns nil.
func allowed(n, test *expr.Node, times bool) []Value {
	switch test.Op {
	case "=", "==", "in":
		if test.Args[0].Uncast().Text == n.Text || test.Args[0].Text == n.Text {
			return constants(test.Args[1:])
		}
		if len(test.Args) == 2 && test.Args[1].Uncast().Text == n.Text {
			return constants(test.Args[:1])
		}
	case "or":
		var all []Value
		for _, arg := range test.Args {
			some := allowed(n, arg, times)
			if all = append(all, some...); some == nil {
				return nil
			}
		}
		return all
	case "and":
		for _, arg := range test.Args {
			if some := allowed(n, arg, times); some != nil {
				return some
			}
		}
		if !times {
			return between(n, conjuncts(test))
		}
	}
	return nil
}

func conjuncts(test *expr.Node) (all []*expr.Node) {
	if test.Op != "and" {
		return []*expr.Node{test}
	}
	for _, arg := range test.Args {
		all = append(all, conjuncts(arg)...)
	}
	return all
}

func constants(nodes []*expr.Node) (values []Value) {
	for _, n := range nodes {
		v := evaluate(n, "", Value{})
		if values = append(values, v); v.kind == undecided {
			return nil
		}
	}
	return values
}

// between lists the whole numbers or the dates from a lower bound to an upper one, both included.
func between(n *expr.Node, tests []*expr.Node) []Value {
	var low, high Value
	for _, test := range tests {
		if outcomes := comparisons[test.Op]; len(test.Args) == 2 && outcomes[0] != outcomes[2] {
			for side, arg := range test.Args {
				bound := evaluate(test.Args[1-side], "", Value{})
				switch {
				case arg.Uncast().Text != n.Text || bound.kind == undecided:
				case outcomes[2] == (side == 0):
					low = bound
				default:
					high = bound
				}
			}
		}
	}
	first, layout, isDate := dayOf(low)
	if last, _, alsoDate := dayOf(high); isDate && alsoDate {
		return days(first.Unix()/secondsPerDay, last.Unix()/secondsPerDay, layout)
	}
	// Nobody partitions by a fraction.
	if low.kind == number && high.kind == number && max(-low.number, high.number) < math.MaxInt64/2 {
		return Whole(int64(math.Ceil(low.number)), int64(math.Floor(high.number)))
	}
	return nil
}

// daysOf returns the days on which the filters let a date or a time fall.
func (c *Counter) daysOf(n *expr.Node) Domain {
	listed := between(n, c.testsOf(n))
	if len(listed) == 0 || listed[0].kind != text {
		return Domain{}
	}
	// A day at whose first moment a bound of "<" stands has no rows.
	hasNoRows := func(v Value) bool {
		return slices.ContainsFunc(c.testsOf(n), func(test *expr.Node) bool {
			return test.Op == "<" && test.Args[0].Uncast().Text == n.Text && strings.TrimRight(evaluate(test.Args[1], "", Value{}).String(), "0:. ") == strings.TrimRight(v.text, "0")
		})
	}
	return Domain{}.Within(slices.DeleteFunc(listed, hasNoRows), ByFilter)
}
