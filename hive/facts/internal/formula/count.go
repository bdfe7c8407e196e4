package formula

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// Counter counts values among the rows of one feed.
type Counter struct {
	column  func(hive.Column) Domain
	columns map[string]hive.Column
	tests   []*expr.Node
	// within holds pairs of which the first takes only values that the second has.
	within  [][2]*expr.Node
	answers map[question]Domain
}

// New returns a counter that asks for a column's domain only where it needs that.
func New(feed hive.Feed, column func(hive.Column) Domain) *Counter {
	c := &Counter{column: column, columns: map[string]hive.Column{}, answers: map[question]Domain{}}
	for _, filter := range feed.Filters {
		for _, test := range conjuncts(c.parse(filter)) {
			c.addTest(test)
		}
	}
	for _, match := range feed.Matches {
		c.within = append(c.within, [2]*expr.Node{c.parse(match.Key).Uncast(), c.parse(match.Among)})
	}
	return c
}

func (c *Counter) parse(e hive.Expr) *expr.Node {
	for _, column := range e.Columns {
		c.columns[column.Expr().Text] = column
	}
	return expr.Parse(e.Text)
}

func (c *Counter) addTest(test *expr.Node) {
	if test.Op == "=" && len(test.Args) == 2 && test.Args[0].Inputs() != nil && test.Args[1].Inputs() != nil {
		c.within = append(c.within, [2]*expr.Node{test.Args[0].Uncast(), test.Args[1]}, [2]*expr.Node{test.Args[1].Uncast(), test.Args[0]})
	} else {
		c.tests = append(c.tests, test)
	}
}

// Values returns the domain of some expressions' values taken together, as those of a partition's columns.
func (c *Counter) Values(values ...hive.Expr) Domain {
	var varying []*expr.Node
	for _, value := range values {
		if n := c.parse(value); !value.Constant() {
			varying = append(varying, n)
		} else if len(values) == 1 {
			return One().Within([]Value{constantValue(value.Text)}, BySource)
		}
	}
	if len(varying) == 1 {
		return c.count(varying[0])
	}
	return c.together(varying)
}

// together is at most the product of the counts, and no more than that of the columns which they follow from.
func (c *Counter) together(values []*expr.Node) Domain {
	all := One()
	for _, n := range values {
		all = Combined(all, c.count(n))
	}
	if inputs := expr.Apply("", values...).Inputs(); len(inputs) == 1 && len(values) > 1 && all.Known() {
		from := c.count(inputs[0])
		var parts []*expr.Node
		for _, n := range values {
			parts = append(parts, expr.Apply("nvl", n, &expr.Node{Op: expr.Constant, Text: "''"}), &expr.Node{Op: expr.Constant, Text: "'/'"})
		}
		return narrower(all, c.mapped(expr.Apply("concat", parts...), inputs[0], from))
	}
	return all
}

// Tested returns the columns that a filter tests on their own.
func (c *Counter) Tested() (columns []hive.Column) {
	for _, test := range c.tests {
		if inputs := test.Inputs(); len(inputs) == 1 && inputs[0].Op == expr.Column && test.Op != "not" && !slices.Contains(columns, c.columns[inputs[0].Text]) {
			columns = append(columns, c.columns[inputs[0].Text])
		}
	}
	return columns
}

// MostValues bounds an expression's values, NULL apart, by its form alone. It returns 0 for a constant, and for no bound.
func MostValues(text string) int64 {
	n := expr.Parse(text)
	if n.Inputs() == nil {
		return 0
	}
	d := New(hive.Feed{}, func(hive.Column) Domain { return Domain{} }).count(n)
	if d.Listed != nil {
		return int64(len(d.Listed))
	}
	return d.Count.High
}

// question is an expression, with the number of matches that are left to follow from it.
type question struct {
	text    string
	matches int
}

func (c *Counter) count(n *expr.Node) Domain {
	q := question{n.Text, len(c.within)}
	if _, asked := c.answers[q]; !asked {
		c.answers[q] = c.countAnew(n)
	}
	return c.answers[q]
}

func (c *Counter) countAnew(n *expr.Node) Domain {
	d := c.byForm(n)
	for i, pair := range c.within {
		if pair[0].Text == n.Text {
			// Each match is followed once on a way, since joins lead in circles.
			all := c.within
			c.within = slices.Delete(slices.Clone(all), i, i+1)
			d, c.within = narrower(d, c.count(pair[1])), all
		}
	}
	return c.filtered(n, d)
}

// narrower returns the domain of values that are in both.
func narrower(d, other Domain) Domain {
	if d.Listed != nil && other.Listed != nil && len(d.Listed)*len(other.Listed) < 1e7 {
		shared := slices.DeleteFunc(slices.Clone(d.Listed), func(v Value) bool { return among(v, other.Listed) == truth(false) })
		d, other = d.Within(shared, other.Evidence), other.Within(shared, other.Evidence)
	}
	if other.Known() && (!d.Known() || other.Count.High < d.Count.High) {
		other.Count.Low = min(other.Count.Low, 1)
		return other
	}
	return d
}
