package count

import (
	"context"
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
)

// What may bound a count.
const (
	bySourceRows  hive.Evidence = "the source's rows"
	bySourceBytes hive.Evidence = "the source's bytes"
	byType        hive.Evidence = "the column's type"
)

// ceiling is the most that something may come to, and how that is known.
type ceiling struct {
	most int64
	by   hive.Evidence
}

// unbounded is where formula.Times stops.
var unbounded = ceiling{most: formula.Times(math.MaxInt64, 1)}

func (c ceiling) lower(other ceiling) ceiling {
	if other.most < c.most {
		return other
	}
	return c
}

// joined gives a sum or a product of two ceilings the evidence of the higher.
func (c ceiling) joined(other ceiling, most int64) ceiling {
	if other.most > c.most || c.by == hive.NoEvidence {
		c.by = other.by
	}
	return unbounded.lower(ceiling{most, c.by})
}

func (c ceiling) plus(other ceiling) ceiling { return c.joined(other, c.most+other.most) }

func (c ceiling) times(other ceiling) ceiling {
	return c.joined(other, formula.Times(c.most, other.most))
}

// valuesOfType includes NULL.
var valuesOfType = map[string]int64{"boolean": 3, "tinyint": 1<<8 + 1, "smallint": 1<<16 + 1}

// boundIn returns the most that one of a job's inserts can write, whatever the rows hold.
func (cs *columns) boundIn(ctx context.Context, job *hive.Job, i int) (bound hive.Bound, _ error) {
	// A sketch overlooks what multiplies the rows.
	if job == nil || job.Sketched || len(job.Plan.Feeds(i)) == 0 {
		return bound, nil
	}
	scanned := make([]ceiling, len(job.Inputs))
	var partitions, rows ceiling
	for _, feed := range job.Plan.Feeds(i) {
		for _, scan := range feed.Scans {
			var err error
			if scanned[scan], err = cs.mostRowsIn(ctx, job.Inputs[scan]); err != nil {
				return bound, err
			}
		}
		fed, values := unbounded, ceiling{most: 1}
		if !feed.Grows && len(feed.Scans) == 1 {
			fed = scanned[feed.Scans[0]]
		}
		if feed.MaxRows > 0 {
			fed = fed.lower(ceiling{feed.MaxRows, ByRows})
		}
		for _, value := range feed.Columns {
			values = values.times(mostValues(job, value, scanned))
		}
		if len(feed.Columns) == 0 {
			values = unbounded
		}
		partitions, rows = partitions.plus(fed.lower(values)), rows.plus(fed)
	}
	if partitions != unbounded {
		bound.Partitions, bound.Evidence = max(partitions.most, 1), partitions.by
	}
	if rows != unbounded {
		bound.Rows = max(rows.most, 1)
	}
	return bound, nil
}

// mostValues bounds an expression by its form, and by the columns that it follows from.
// Each may also be NULL, as after an outer join.
func mostValues(job *hive.Job, value hive.Expr, scanned []ceiling) ceiling {
	values := ceiling{1, formula.ByConstants}
	if value.Opaque {
		values = unbounded
	}
	for _, column := range value.Columns {
		input, own := job.Inputs[column.Scan], unbounded
		if rows := scanned[column.Scan]; rows.by != hive.NoEvidence {
			own = rows.plus(ceiling{most: 1})
		}
		if n := valuesOfType[input.Table.Types[column.Name]]; n > 0 {
			own = own.lower(ceiling{n, byType})
		}
		if input.Table.IsPartitionColumn(column.Name) && len(input.Fills) == 0 {
			own = own.lower(ceiling{input.PartitionCount() + 1, formula.BySource})
		}
		values = values.times(own)
	}
	if n := formula.MostValues(value.Text); n > 0 {
		return values.lower(ceiling{n + 1, formula.ByFormula})
	}
	return values
}

// mostRowsIn bounds an input's rows by the metastore's count, if that is of the files as they are, or else by their size.
func (cs *columns) mostRowsIn(ctx context.Context, input *hive.Input) (_ ceiling, err error) {
	_, bytes, origin := input.Totals()
	nested := func(d hive.Directory) bool { return d.Nested.Bytes > 0 }
	if !origin.Live() || len(input.Fills) > 0 || input.Table.Location == "" || slices.ContainsFunc(input.Directories, nested) {
		return unbounded, nil
	}
	recorded := input.Table.Recorded
	if len(input.Partitions) == 1 {
		_, recorded, err = cs.Catalog.Statistics.Sample(ctx, input)
	}
	covered := len(input.Partitions) == 1 || input.Whole
	compressed := func(d hive.Directory) bool { return d.Codecs != nil }
	otherFormat := func(p hive.Partition) bool { return p.Format != "" }
	switch {
	case covered && recorded.Accurate && recorded.Rows > 0 && recorded.Bytes == bytes:
		return unbounded.lower(ceiling{recorded.Rows, bySourceRows}), err
	case input.Table.Format == hive.Text && origin == hive.FromListing &&
		!slices.ContainsFunc(input.Directories, compressed) && !slices.ContainsFunc(input.Partitions, otherFormat):
		return unbounded.lower(ceiling{bytes, bySourceBytes}), err // An empty line is a row too.
	}
	return unbounded, err
}

// tightBound is the most for which "from one to the bound" is a range of use.
const tightBound = 20

// holdTo keeps a count that is in doubt within a bound, or lets a tight bound stand in for one that is missing.
func holdTo(insert *hive.Insert, bound hive.Bound) {
	most, count := bound.Partitions, insert.Partitions
	switch insert.Bound = bound; {
	case most == 0:
	case insert.Evidence != hive.NoEvidence:
		insert.Partitions = hive.Range{Low: min(count.Low, most), Expected: min(count.Expected, most), High: min(count.High, most)}
	case most <= tightBound:
		insert.Partitions, insert.Evidence = hive.Range{Low: 1, Expected: most/2 + 1, High: most}, "hint: "+bound.Evidence
	}
}
