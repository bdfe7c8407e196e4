package worth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// draft holds what the queries of one statement share while they are drawn.
type draft struct {
	draw.Dice
	// preamble holds the statements that come before it, and ctes its WITH clause.
	preamble, ctes []string
	// features names what it is made of.
	features []string
	names    map[string]int
	// permanent is true where the user's functions are those of the metastore.
	permanent bool
}

func (d *draft) feature(name string) {
	if !slices.Contains(d.features, name) {
		d.features = append(d.features, name)
	}
}

func (d *draft) before(statement string) {
	if !slices.Contains(d.preamble, statement) {
		d.preamble = append(d.preamble, statement)
	}
}

// fresh returns a name that the statement does not have yet.
func (d *draft) fresh(name string) string {
	if d.names[name]++; d.names[name] > 1 {
		return fmt.Sprint(name, d.names[name])
	}
	return name
}

func (d *draft) column(name, hiveType string, r role, format string, arguments ...any) column {
	return column{name: d.fresh(name), hiveType: hiveType, role: r, expression: fmt.Sprintf(format, arguments...)}
}

// pick returns a column in one of the roles.
func (d *draft) pick(q query, roles ...role) column { return draw.Pick(d.Dice, q.having(roles...)...) }

// function returns the name under which the statement can call one of the user's.
func (d *draft) function(name string) string {
	if d.permanent {
		d.feature("permanent function")
		return "lib." + name
	}
	d.feature("temporary function")
	class := functions[slices.IndexFunc(functions, func(f [2]string) bool { return f[0] == name })][1]
	d.before("ADD JAR " + jar)
	d.before(fmt.Sprintf("CREATE TEMPORARY FUNCTION %s AS 'shop.%s'", name, class))
	return name
}

func (d *draft) scan(s source) query {
	q := over(s.name, d.fresh("t"), s.columns)
	if d.OneIn(3) {
		q = q.filtered(fmt.Sprintf("%s %s '%s'", d.pick(q, day).expression, d.OneOf("=", ">=", "<="), days[1]))
	}
	return q
}

func (d *draft) subquery(q query) query { return over("("+q.String()+")", d.fresh("t"), q.columns) }

// around returns a query that reads another, as a subquery or a CTE.
func (d *draft) around(q query) query {
	if !d.OneIn(3) {
		return d.subquery(q)
	}
	d.feature("CTE")
	name := d.fresh("step")
	d.ctes = append(d.ctes, name+" AS ("+q.String()+")")
	return over(name, d.fresh("t"), q.columns)
}

// extensible returns the query in a form that can take more columns and clauses.
func (d *draft) extensible(q query) query {
	if q.closed {
		return d.around(q)
	}
	return q
}

func (d *draft) with() string {
	if len(d.ctes) == 0 {
		return ""
	}
	return "WITH " + strings.Join(d.ctes, ",\n") + "\n"
}

// step makes a query of another that is extensible, and has a column in each of the roles that it needs.
type step struct {
	feature string
	// weight is how often it is drawn, beside the others of its list.
	weight int
	needs  []role
	apply  func(*draft, query) query
}

// take applies one of the steps that fit the query.
func (d *draft) take(q query, steps []step) query {
	var fitting []step
	for _, s := range steps {
		if q.has(s.needs...) {
			fitting = append(fitting, slices.Repeat([]step{s}, s.weight)...)
		}
	}
	s := draw.Pick(d.Dice, fitting...)
	d.feature(s.feature)
	return s.apply(d, d.extensible(q))
}
