package safety

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// smallTable is a table of small files to repair.
type smallTable struct {
	store
	engine string
	// narrowing changes the last column once the files are written, so that they hold more than the table shows.
	narrowing narrowing
	// dice draw the table's trials.
	dice draw.Dice
}

type narrowing string

const (
	shortened narrowing = "VARCHAR(4)"
	numbered  narrowing = "INT"
	dropped   narrowing = "dropped"
)

// narrowingsOf returns those that Hive allows and can still read.
func narrowingsOf(f form) []narrowing {
	switch {
	case f.ReadOnly || f.StringsOnly || f.Alter != "" || f.Bucketed:
		return nil
	case f.Name == "parquet":
		return []narrowing{shortened, dropped}
	case f.HoldsNewlines:
		return []narrowing{shortened}
	}
	return []narrowing{shortened, numbered, dropped}
}

func (t smallTable) target() target { return target{table: t.name, sorted: t.form.Sorted} }

// shown returns the columns that the table has in the end.
func (t smallTable) shown() []column {
	if t.narrowing == dropped {
		return t.columns[:len(t.columns)-1]
	}
	return t.columns
}

func (t smallTable) narrow() string {
	change := "CHANGE surplus surplus " + string(t.narrowing)
	switch t.narrowing {
	case "":
		return ""
	case dropped:
		change = "REPLACE COLUMNS (id INT, k INT" + declare(t.shown(), "") + ")"
	}
	if len(t.partitions) > 0 {
		change += " CASCADE"
	}
	return "ALTER TABLE " + t.name + " " + change + ";\n"
}

var oddPartitions = []string{"'2024-01-31'", "'a b'", `"it's"`, "'x/y=z'", "'50%'", "'a--b'", "'*'", "'01'"}

// drawTable takes the forms in turn, each as Hive writes it and as another program does.
func drawTable(c caseID) smallTable {
	var deck []store
	for _, f := range tableForms {
		if !f.ReadOnly {
			deck = append(deck, store{form: f})
		}
		if f.Text != nil {
			deck = append(deck, store{form: f, direct: true})
		}
	}
	r := c.dice()
	t := smallTable{store: deal(c, deck, c.ordinal()), engine: r.OneOf("mr", "tez"), dice: r}
	t.name, t.files, t.rows = "small", 4, 24
	for _, set := range columnSets {
		// Hive 3 fails a job on these, which would hide what it gets wrong in silence.
		if c.version() == hivetest.Hive3 && t.form.Name == "parquet" && set.Name == "maps-and-structs" {
			continue
		}
		if t.form.holds(set) && (testsForm(set, t.form) || r.OneIn(2)) {
			t.columns = append(t.columns, set.columns...)
		}
	}
	// The smallest sample needs a table that there is no reason to skip.
	if c.ordinal() == 0 {
		t.form, t.direct, t.columns = plainText, false, plainColumns.columns
	}
	if t.form.Partitioned || r.OneIn(2) {
		for _, i := range r.Perm(len(oddPartitions))[:2] {
			t.partitions = append(t.partitions, oddPartitions[i])
		}
		// LOAD DATA cannot name the partition of NULL.
		if !t.direct && r.OneIn(2) {
			t.partitions = slices.Insert(t.partitions, 1, "NULL")
		}
	}
	if ways := narrowingsOf(t.form); len(ways) > 0 && r.OneIn(2) {
		t.narrowing, t.columns = draw.Pick(r, ways...), append(slices.Clone(t.columns), draw.Named(columns, "surplus"))
	}
	return t
}

// testsForm reports whether a table of a form, which a run may draw only once, must have these columns.
// Typed formats have a reader for each type; odd text forms fail on what looks like their own syntax.
func testsForm(set columnSet, f form) bool {
	if f.HoldsNewlines || set.Name == plainColumns.Name {
		return true
	}
	return f.Hazard && (set.Name == punctuationColumns.Name || set.Name == "times")
}

func (t smallTable) String() string {
	writer := "Hive"
	if t.direct {
		writer = "another program"
	}
	var names []string
	for _, c := range t.columns {
		names = append(names, c.Name)
	}
	if t.narrowing != "" {
		names[len(names)-1] += " " + string(t.narrowing)
	}
	return fmt.Sprintf("%s table (%s) written by %s, with partitions %v, on %s",
		t.form.Name, strings.Join(names, ", "), writer, t.partitions, t.engine)
}
