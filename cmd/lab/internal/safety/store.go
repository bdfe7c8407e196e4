package safety

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// store is a table with rows in it: the source of a job, or the subject of a repair.
type store struct {
	name    string
	form    form
	columns []column
	// partitions are the values of the column p, as HQL literals.
	partitions []string
	// direct is whether another program writes the files, and not Hive.
	direct bool
	// files and rows count for each partition.
	files, rows int
}

// Ids are the row's number times idStep modulo idModulus, a prime: unique, and in no order by chance.
const (
	idStep    = 379
	idModulus = 1009
)

// fixture makes the table. Another program's files are loaded from dir.
func (s store) fixture(version hivetest.Version, dir string) draw.Fixture {
	f := draw.Fixture{Files: draw.Files{}, After: []string{s.script(version, "{files}/"+dir)}}
	rowsPerFile := s.rows / s.files
	for i := 0; s.direct && i < max(1, len(s.partitions))*s.files; i++ {
		name := fmt.Sprintf("%s/%d/part-%d", dir, i/s.files, i)
		if s.form.Codec == "GzipCodec" {
			name += ".gz"
		}
		f.Files.Add(name, s.fileText(i*rowsPerFile, rowsPerFile))
	}
	return f
}

// source is the table as jobs share it.
func (s store) source(version hivetest.Version) draw.Source {
	return draw.Source{Name: s.name, Draw: func() draw.Fixture {
		f := s.fixture(version, "foreign/"+s.name)
		f.Before = []string{"CREATE DATABASE IF NOT EXISTS sources"}
		return f
	}}
}

func (s store) script(version hivetest.Version, dir string) string {
	clause := strings.ReplaceAll(s.form.Clause(), "{regex}", "([^#]*)"+strings.Repeat("#([^#]*)", len(s.columns)+1))
	if len(s.partitions) > 0 {
		clause = "PARTITIONED BY (p STRING) " + clause
	}
	script := fmt.Sprintf("CREATE TABLE %s (id INT, k INT%s) %s;\n", s.name, declare(s.columns, ""), clause)
	if !s.direct {
		script += s.form.compression() + fmt.Sprintf("SET hive.execution.engine=mr;\nSET mapred.reduce.tasks=%d;\n", s.files)
	}
	if !s.direct && version == hivetest.Hive4 {
		// Sorting by partition would leave one file in each.
		script += "SET hive.optimize.sort.dynamic.partition.threshold=-1;\n"
	}
	switch {
	case s.direct:
		for i := range max(1, len(s.partitions)) {
			script += fmt.Sprintf("LOAD DATA LOCAL INPATH '%s/%d' INTO TABLE %s", dir, i, s.name)
			if len(s.partitions) > 0 {
				script += " PARTITION (p=" + s.partitions[i] + ")"
			}
			script += ";\n"
		}
	case s.form.Alter != "":
		script += s.insert(0, 1) + "ALTER TABLE " + s.name + " " + s.form.Alter + ";\n" + s.insert(1, len(s.partitions))
	case s.form.Bucketed:
		// One insert leaves one file in each bucket, and nothing to repair.
		script += strings.Repeat(s.insert(0, max(1, len(s.partitions))), 2)
	default:
		script += s.insert(0, max(1, len(s.partitions)))
	}
	if s.form.View != "" {
		script += "CREATE VIEW " + s.readAs() + " AS " + strings.ReplaceAll(s.form.View, "{source}", s.name) + ";\n"
	}
	return script
}

// readAs returns the name that a job reads.
func (s store) readAs() string {
	if s.form.View != "" {
		return s.name + "_view"
	}
	return s.name
}

// insert fills the partitions from first up to end. A table without any counts as one.
func (s store) insert(first, end int) string {
	target, values := s.name, valuesOf(s.columns)
	if len(s.partitions) > 0 {
		target += " PARTITION (p)"
		values += fmt.Sprintf(", array(%s, '')[cast(n / %d AS INT)]", strings.Join(s.partitions, ", "), s.rows)
	}
	return fmt.Sprintf("INSERT INTO TABLE %s SELECT %s FROM (SELECT n, n * %d %% %d AS id\n"+
		"  FROM (SELECT posexplode(split(space(%d), ' ')) AS (n, blank)) numbers WHERE n >= %d DISTRIBUTE BY n) ids;\n",
		target, values, idStep, idModulus, end*s.rows-1, first*s.rows)
}

func (s store) fileText(firstRow, rows int) string {
	layout := s.form.Text
	text, escape := layout.Header, strings.NewReplacer(layout.Escape...)
	for n := firstRow; n < firstRow+rows; n++ {
		id := n * idStep % idModulus
		text += fmt.Sprint(id, layout.Separator, id%3)
		for _, c := range s.columns {
			text += layout.Separator + layout.Quote + escape.Replace(c.Raw[id%len(c.Raw)]) + layout.Quote
		}
		text += layout.Terminator
	}
	return text + layout.Footer
}

// holds reports whether the rows of a table stay whole with these columns in them.
func (f form) holds(set columnSet) bool {
	if set.Name == "newlines" {
		return f.HoldsNewlines
	}
	return !f.StringsOnly || !set.needsTypes
}

// compression returns the statements that turn the form's codec on or off.
func (f form) compression() string {
	if f.Codec == "" {
		return bench.Sets("hive.exec.compress.output=false")
	}
	return bench.Sets("hive.exec.compress.output=true",
		"mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress."+f.Codec)
}

// declare lists columns for CREATE TABLE, each after a comma. A type, unless it is "", replaces their own.
func declare(columns []column, hiveType string) (list string) {
	for _, c := range columns {
		list += ", " + c.Name + " " + cmp.Or(hiveType, c.Type)
	}
	return list
}

// valuesOf lists what a SELECT computes for k and the columns, from id.
func valuesOf(columns []column) string {
	list := "id, id % 3"
	for _, c := range columns {
		list += ", " + c.Clause()
	}
	return list
}
