package count

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
)

// storedTypes returns the type of each column of a write's lineage, or nil.
func storedTypes(s *hive.Statement, i int) (types []string) {
	for _, stage := range s.Job.Plan.Stages {
		for _, sink := range stage.Sinks {
			if sink.Insert == i && sink.Types != nil {
				return sink.Types
			}
		}
	}
	if table := s.Inserts[i].Table; table != nil {
		for _, column := range table.Columns {
			types = append(types, table.Types[column])
		}
	}
	return types
}

// guesser works out the length of the values of one feed whose type does not bound it, and that have no statistics.
type guesser struct {
	*columns
	job     *hive.Job
	feed    hive.Feed
	sources map[int]*source
}

// source is a table's row, with the columns that have statistics by name.
type source struct {
	hive.SourceRow
	types     map[string]string
	described map[string]hive.ColumnStatistics
}

func (cs *columns) guessLengths(ctx context.Context, job *hive.Job, feed hive.Feed, types []string, rows *hive.Rows) error {
	g := guesser{cs, job, feed, map[int]*source{}}
	for at, copied := range feed.Lineage.Stored {
		length, computed := feed.Lineage.Computed[at]
		if copied.Name != "" {
			length = hive.Length{Parts: []hive.LengthPart{{Column: copied, Times: 1}}}
		}
		var kind string
		if at < len(types) {
			kind = types[at]
		}
		// Where the type is not known, a copy may be of any length.
		if long := hive.VariesInLength(kind) && computed || copied.Name != "" && mayBeLong(kind); !long || rows.Columns[at].Type != "" {
			continue
		}
		guess, err := g.guess(ctx, length)
		if err != nil {
			return err
		}
		if rows.Guesses == nil {
			rows.Guesses = map[int]hive.Guess{}
		}
		guess.Gathered = feed.Lineage.Grouped && length.Unknown > 0 && hive.Nested(kind)
		rows.Guesses[at] = guess
	}
	return nil
}

func mayBeLong(kind string) bool { return kind == "" || hive.VariesInLength(kind) }

func (g guesser) guess(ctx context.Context, length hive.Length) (hive.Guess, error) {
	guess, parts := hive.Guess{Bytes: length.Bytes}, length.Parts
	if length.Unknown > 0 {
		carrier, err := g.source(ctx, g.feed.Scans[0])
		if err != nil {
			return guess, err
		}
		// What an aggregate or a window gives is taken to come from one of the long columns that are not written.
		spare := g.unwritten(carrier)
		for _, column := range spare {
			parts = append(slices.Clip(parts), hive.LengthPart{Column: column, Times: length.Unknown / float64(len(spare))})
		}
		if len(spare) == 0 {
			guess.Parts = append(guess.Parts, hive.GuessPart{Times: length.Unknown})
		}
	}
	for _, part := range parts {
		from, err := g.source(ctx, part.Scan)
		if err != nil {
			return guess, err
		}
		one := hive.GuessPart{Times: part.Times, Column: from.described[part.Name]}
		if one.Column.Type == "" && mayBeLong(from.types[part.Name]) {
			one.Row = &from.SourceRow
		}
		guess.Parts = append(guess.Parts, one)
	}
	return guess, nil
}

// unwritten returns the carrier's long columns that are neither copied nor keys of the aggregate.
func (g guesser) unwritten(carrier *source) (spare []hive.Column) {
	for _, name := range g.job.Inputs[carrier.Scan].Table.Columns {
		column := hive.Column{Scan: carrier.Scan, Name: name}
		isKey := func(key hive.Expr) bool { return slices.Contains(key.Columns, column) }
		if mayBeLong(carrier.types[name]) && !slices.Contains(g.feed.Lineage.Stored, column) &&
			!slices.ContainsFunc(g.feed.Lineage.GroupKeys, isKey) && !slices.ContainsFunc(g.feed.Columns, isKey) {
			spare = append(spare, column)
		}
	}
	return spare
}

// source describes the row of a scan's table. It asks about the long columns alone, and of those no more than a write's.
func (g guesser) source(ctx context.Context, scan int) (_ *source, err error) {
	if known := g.sources[scan]; known != nil {
		return known, nil
	}
	input := g.job.Inputs[scan]
	from := &source{SourceRow: hive.SourceRow{Scan: scan}, described: map[string]hive.ColumnStatistics{}}
	table, err := g.Catalog.Tables.Find(ctx, input.Table.Name)
	if catalog.UnlessUnanswered(err) != nil {
		return nil, err
	}
	if table != nil {
		from.types = table.Types
	}
	if from.Rows, err = g.rowCount(ctx, input); err != nil {
		return nil, err
	}
	asked := 0
	for _, name := range slices.Concat(input.Table.PartitionColumns, input.Table.Columns) {
		kind, inPath := from.types[name], input.Table.IsPartitionColumn(name)
		found := g.found[columnOf{input, name}]
		if found.Type == "" && (inPath || mayBeLong(kind) && !hive.Nested(kind) && asked < mostColumnsAsked) {
			asked++
			if found, err = g.columnStatistics(ctx, input, name); err != nil {
				return nil, err
			}
		}
		switch from.described[name] = found; {
		case inPath:
		case found.Type == "" && mayBeLong(kind):
			from.Unmeasured++
		default:
			from.Others = append(from.Others, found)
		}
	}
	g.sources[scan] = from
	return from, nil
}
