package worth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/same"
)

// statement is one drawn insert, with all that it needs.
type statement struct {
	number   int
	features []string
	// start holds the key=value pairs that its session starts with, as under --hiveconf.
	start []string
	// setup makes its targets. The script ends with the statement.
	setup, script string
	// distributed is the script with the recipe's clause after each dynamic insert.
	distributed string
	// widest is the script that writes every row that Hive may choose, or "" where it has no choice.
	widest  string
	targets []target
}

type target struct {
	table string
	open  same.Open
}

// placeOfClause marks the end of a dynamic insert while a statement is drawn.
const placeOfClause = "{distribute}"

// drawStatement composes a source, a few steps, perhaps an ending, and a way to write the rows.
func drawStatement(seed uint64, number int) statement {
	d := &draft{Dice: draw.New(seed, number), names: map[string]int{}}
	d.permanent = d.OneIn(2)
	s := statement{number: number}
	if number%2 == 1 {
		s.start = []string{oneMapperAFile}
	}
	var q query
	if number%hazardEvery == hazardEvery/2 {
		q = d.hazard(seed, number)
	} else {
		q = d.scan(draw.Pick(d.Dice, sources...))
	}
	for range draw.Pick(d.Dice, 1, 1, 2, 2, 3) {
		q = d.take(q, steps)
	}
	if d.OneIn(8) {
		d.before(fmt.Sprint("SET mapred.reduce.tasks=", d.Between(2, 4)))
	}
	var insert, widest string
	if d.OneIn(8) {
		insert = s.multiInsert(d, q)
	} else {
		if d.OneIn(3) {
			q = d.take(q, endings)
		}
		insert, widest = s.insert(d, q)
	}
	script := func(insert, clause string) string {
		return terminated(d.preamble...) + terminated(strings.ReplaceAll(insert, placeOfClause, clause))
	}
	s.features, s.script, s.distributed = d.features, script(insert, ""), script(insert, "\nDISTRIBUTE BY rand()")
	if widest != "" {
		s.widest = script(widest, "")
	}
	return s
}

func terminated(statements ...string) (script string) {
	for _, statement := range statements {
		script += statement + ";\n"
	}
	return script
}

func (s *statement) insert(d *draft, q query) (insert, widest string) {
	var head, end string
	if d.OneIn(6) {
		d.feature("CTAS")
		q = d.narrowed(q)
		head = "CREATE TABLE " + s.addTarget(q) + " STORED AS " + d.format() + " AS\n" + d.with()
	} else {
		head, q, end = s.clause(d, q)
		head = d.with() + head + "\n"
	}
	if q.widest != nil {
		widest = head + q.widest.String()
	}
	return head + q.String() + end, widest
}

func (s *statement) multiInsert(d *draft, q query) string {
	d.feature("multi-insert")
	q = d.around(q)
	insert := "FROM " + q.from
	for range d.Between(2, 3) {
		branch := draw.Pick(d.Dice, filter, aggregate)(d, q)
		branch.from = ""
		head, branch, end := s.clause(d, branch)
		insert += "\n" + head + "\n" + branch.String() + end
	}
	return d.with() + insert
}

// clause makes a target for the query. It returns the query with the target's columns, and the text around it.
func (s *statement) clause(d *draft, q query) (head string, fitted query, end string) {
	q = d.narrowed(q)
	stored, partitioning, partition := q.columns, "", ""
	key := slices.IndexFunc(q.columns, func(c column) bool { return c.role == day && c.open == exact })
	if key < 0 {
		key = slices.IndexFunc(q.columns, func(c column) bool { return c.role == category && c.open == exact })
	}
	switch {
	case key >= 0 && !q.ordered && d.IntN(5) < 2:
		end = placeOfClause
		d.feature("dynamic partitions")
		d.before("SET hive.exec.dynamic.partition.mode=nonstrict")
		q = q.projected(append(slices.Delete(places(q), key, key+1), key))
		last := len(q.columns) - 1
		stored, partitioning, partition = q.columns[:last], declared(q.columns[last:]), q.columns[last].name
	case d.OneIn(2):
		d.feature("static partition")
		partitioning, partition = "load_dt STRING", "load_dt='"+days[2]+"'"
	}
	table := s.addTarget(q)
	if partition != "" {
		partitioning, partition = " PARTITIONED BY ("+partitioning+")", " PARTITION ("+partition+")"
	}
	s.setup += terminated("CREATE TABLE " + table + " (" + declared(stored) + ")" + partitioning + " STORED AS " + d.format())
	if d.OneIn(12) {
		d.before("ALTER TABLE " + table + " SET TBLPROPERTIES ('owner_team'='sales')")
	}
	return "INSERT " + d.OneOf("OVERWRITE", "OVERWRITE", "OVERWRITE", "INTO") + " TABLE " + table + partition, q, end
}

func (d *draft) format() string {
	format := d.OneOf("TEXTFILE", "ORC", "PARQUET")
	d.feature(format)
	return format
}

func places(q query) (all []int) {
	for at := range q.columns {
		all = append(all, at)
	}
	return all
}

// narrowed drops some of the source's bulky columns.
func (d *draft) narrowed(q query) query {
	return q.projected(slices.DeleteFunc(places(q), func(at int) bool {
		return slices.Contains([]role{address, tags, payload}, q.columns[at].role) && !d.OneIn(3)
	}))
}

func (s *statement) addTarget(q query) string {
	t := target{table: fmt.Sprint("target", len(s.targets)+1)}
	settled := []int{}
	for at, c := range q.columns {
		switch c.open {
		case rounded:
			t.open.Rounded = append(t.open.Rounded, at)
		case anyOrder:
			t.open.Lists = append(t.open.Lists, at)
		case exact:
			settled = append(settled, at)
		case chosen:
		}
	}
	if q.widest != nil {
		t.open.Settled = [][]int{settled}
	}
	s.targets = append(s.targets, t)
	return t.table
}

func (s statement) String() string {
	return fmt.Sprintf("statement %d (%s)", s.number, strings.Join(s.features, ", "))
}
