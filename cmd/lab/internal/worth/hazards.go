package worth

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// hazardEvery is how many statements there are for each that starts with a hazard.
const hazardEvery = 17

// hazards read a source in a way that may make the rows follow the splits.
var hazards = []struct {
	feature string
	read    func(*draft, source) query
}{
	{"header lines", func(d *draft, _ source) query { return d.scan(headed) }},
	{"TRANSFORM", transform},
	{"rand(SEED)", func(d *draft, s source) query { return d.subquery(d.scan(s).filtered("rand(7) < 0.5")) }},
	{"stateful function", func(d *draft, s source) query {
		return d.subquery(d.scan(s).with(d.column("number", bigint, units, "%s()", d.function("next_number"))))
	}},
	{"TABLESAMPLE", func(d *draft, s source) query {
		return d.subquery(over(s.name+" TABLESAMPLE (10 ROWS)", d.fresh("t"), s.columns))
	}},
}

// hazard takes them in turn, from where the seed says.
func (d *draft) hazard(seed uint64, number int) query {
	h := hazards[(draw.New(seed, -1).IntN(len(hazards))+number/hazardEvery)%len(hazards)]
	d.feature(h.feature)
	return h.read(d, draw.Pick(d.Dice, sources...))
}

// transform has a script that takes each row by itself, or one that keeps the first of each entity that it meets.
func transform(d *draft, s source) query {
	q := d.scan(s)
	script := fmt.Sprintf("SELECT TRANSFORM(%s) USING '%s' AS (%s)", expressions(q.columns),
		d.OneOf("sed s/example/test/", "sort -s -u -k2,2n"), declared(q.columns))
	_, clauses, _ := strings.Cut(q.String(), "\n")
	return over("("+script+"\n"+clauses+")", d.fresh("t"), q.columns)
}
