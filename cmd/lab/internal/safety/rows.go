package safety

import (
	"context"
	"encoding/hex"
	"errors"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/same"
)

// target is a table to read back, and whether each of its files should be in the order of id.
type target struct {
	table  string
	sorted bool
	// countOnly is for a table that skips each file's first row, which is that of the quickest mapper.
	countOnly bool
	open      same.Open
}

// contents is what a reader finds in some tables, or in the result of a query.
type contents struct {
	// rows and open are by table.
	rows map[string][][]string
	open map[string]same.Open
	// allowed, unless nil, is like rows, and has all that Hive may choose among.
	allowed map[string][][]string
	// lastID has an entry for each file that holds a row.
	lastID map[string]int
	// unsorted names the tables with a file out of the order asked for.
	unsorted map[string]bool
}

func newContents() contents {
	return contents{rows: map[string][][]string{}, open: map[string]same.Open{}, lastID: map[string]int{}, unsorted: map[string]bool{}}
}

// add takes a row, whose first value is id.
func (c contents) add(t target, file string, values []string) {
	if t.countOnly {
		values = []string{"any row"}
	}
	c.rows[t.table], c.open[t.table] = append(c.rows[t.table], values), t.open
	id, err := strconv.Atoi(strings.Trim(values[0], `"`))
	if err != nil {
		id = c.lastID[file]
	}
	if last, seen := c.lastID[file]; t.sorted && seen && id < last {
		c.unsorted[t.table] = true
	}
	c.lastID[file] = id
}

// A fetch runs no job, so neither splits nor the vectorized readers have a say in what it finds.
const plainFetch = `SET hive.fetch.task.conversion=more;
SET hive.fetch.task.conversion.threshold=-1;
SET hive.vectorized.execution.enabled=false;
SET mapreduce.input.fileinputformat.input.dir.recursive=true;
`

// read returns the rows of tables. It has a session of its own, which no script's settings reach.
func (l lab) read(ctx context.Context, database string, targets ...target) (contents, error) {
	found := newContents()
	session, err := l.Dial(ctx, database, plainFetch)
	if err != nil {
		return found, err
	}
	defer session.Close()
	for _, t := range targets {
		err = errors.Join(err, found.fetch(ctx, session, t))
	}
	return found, err
}

// fetch adds a table's rows. Strings come in hex, as the driver hides NULL and Hive mends broken UTF-8.
func (c contents) fetch(ctx context.Context, session bench.Session, t target) error {
	const hexPrefix = "concat('x', hex("
	described, err := session.Run(ctx, "DESCRIBE "+t.table)
	if err != nil {
		return err
	}
	var list []string
	for _, row := range described {
		name, hiveType := strings.TrimSpace(row[0]), strings.TrimSpace(row[1])
		if name == "" {
			break // The partition columns follow once more.
		}
		if hiveType == "string" || hiveType == "binary" {
			name = hexPrefix + name + "))"
		}
		list = append(list, name)
	}
	rows, err := session.Run(ctx, "SELECT INPUT__FILE__NAME, "+strings.Join(list, ", ")+" FROM "+t.table)
	for _, row := range rows {
		values := row[1:]
		for i, value := range values {
			if value == "" {
				values[i] = "NULL"
			} else if strings.HasPrefix(list[i], hexPrefix) {
				text, hexErr := hex.DecodeString(value[1:])
				values[i], err = strconv.Quote(string(text)), errors.Join(err, hexErr)
			}
		}
		c.add(t, row[0], values)
	}
	return err
}

// codecs returns the compression suffixes of the files, with "none" for the lack of one.
func (c contents) codecs() []string {
	found := map[string]bool{}
	for file := range c.lastID {
		suffix := path.Ext(file)
		if !slices.Contains([]string{".gz", ".bz2", ".deflate", ".snappy", ".lz4", ".zst"}, suffix) {
			suffix = "none"
		}
		found[suffix] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// differences lists a few of the ways in which got falls short of c.
func (c contents) differences(got contents) []string {
	var lines []string
	tables := slices.AppendSeq(slices.Collect(maps.Keys(c.rows)), maps.Keys(got.rows))
	for _, table := range slices.Compact(slices.Sorted(slices.Values(tables))) {
		for _, line := range c.open[table].Differences(c.rows[table], got.rows[table], c.allowed[table]) {
			lines = append(lines, table+": "+line)
		}
	}
	for _, table := range slices.Sorted(maps.Keys(got.unsorted)) {
		if !c.unsorted[table] {
			lines = append(lines, table+": a file is no longer in the order of id")
		}
	}
	return lines
}
