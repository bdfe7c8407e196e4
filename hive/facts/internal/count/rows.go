package count

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
)

// mostColumnsAsked bounds the statements for one write. The other columns count as having no statistics.
const mostColumnsAsked = 24

// describeRows gathers what statistics say of the rows that a write stores.
func (cs *columns) describeRows(ctx context.Context, s *hive.Statement, i int) error {
	var all []hive.Rows
	types := storedTypes(s, i)
	for _, feed := range s.Job.Plan.Feeds(i) {
		if feed.Lineage == nil || len(feed.Scans) == 0 {
			return nil
		}
		rows, err := cs.rowsOf(ctx, s.Job, feed)
		if err == nil && (rows.Scanned > 0 || rows.Groups.High > 0) {
			err = cs.guessLengths(ctx, s.Job, feed, types, &rows)
		}
		if err != nil {
			return err
		}
		all = append(all, rows)
	}
	s.Inserts[i].Rows = all
	return nil
}

func (cs *columns) rowsOf(ctx context.Context, job *hive.Job, feed hive.Feed) (rows hive.Rows, err error) {
	l := feed.Lineage
	rows = hive.Rows{
		Kept: l.Kept, Filtered: l.Filtered, Joined: len(l.Lookups) > 0, Multiplied: l.Multiplied, Grouped: l.Grouped,
		Limit: feed.MaxRows, Columns: make([]hive.ColumnStatistics, len(l.Stored)),
	}
	if rows.Scanned, err = cs.rowCount(ctx, job.Inputs[feed.Scans[0]]); err != nil {
		return rows, err
	}
	for _, key := range l.Lookups {
		unique, err := cs.isUnique(ctx, job.Inputs[key.Scan], key.Name)
		if err != nil {
			return rows, err
		}
		rows.Multiplied = rows.Multiplied || !unique
	}
	if l.Grouped && (len(l.GroupKeys) > 0 || !l.Multiplied) {
		if rows.Groups, err = cs.groupCount(ctx, job, feed); err != nil {
			return rows, err
		}
	}
	asked := min(len(l.Stored), mostColumnsAsked)
	for n := 0; n < asked && (rows.Scanned > 0 || rows.Groups.High > 0); n++ {
		at := n * len(l.Stored) / asked
		if column := l.Stored[at]; column.Name != "" {
			if rows.Columns[at], err = cs.columnStatistics(ctx, job.Inputs[column.Scan], column.Name); err != nil {
				return rows, err
			}
		}
	}
	return rows, nil
}

// rowCount scales the recorded rows to the files' present size, so it outlasts an append.
func (cs *columns) rowCount(ctx context.Context, input *hive.Input) (int64, error) {
	_, recorded, err := cs.Catalog.Statistics.Sample(ctx, input)
	if recorded.Rows == 0 || recorded.Bytes == 0 {
		return 0, err
	}
	_, bytes, _ := input.Totals()
	return int64(min(float64(bytes)/float64(recorded.Bytes)*float64(recorded.Rows), hive.MostBytes)), err
}

func (cs *columns) columnStatistics(ctx context.Context, input *hive.Input, column string) (hive.ColumnStatistics, error) {
	if at := slices.Index(input.Table.PartitionColumns, column); at >= 0 && len(input.Partitions) > 0 && at < len(input.Partitions[0].Values) {
		return hive.ColumnStatistics{Type: "string", Distinct: input.PartitionCount(), MeanLength: float64(len(input.Partitions[0].Values[at]))}, nil
	}
	table := input.Table
	values, recorded, err := cs.Catalog.Statistics.Sample(ctx, input)
	// A table that lacks them for one column is not asked for each of the others.
	if recorded.Rows == 0 || cs.unanalyzed[table.Name] {
		return hive.ColumnStatistics{}, err
	}
	found, err := cs.Catalog.Statistics.ColumnStatistics(ctx, table, column, values, recorded.Rows)
	cs.found[columnOf{input, column}] = found
	cs.unanalyzed[table.Name] = found.Type == "" && (table.Storage == nil || !table.Storage.NestedOrBinary)
	return found, err
}

// isUnique reports whether a column has a value for each row, within the error of the distinct count.
func (cs *columns) isUnique(ctx context.Context, input *hive.Input, column string) (bool, error) {
	rows, err := cs.rowCount(ctx, input)
	if err != nil || rows == 0 {
		return false, err
	}
	found, err := cs.columnStatistics(ctx, input, column)
	return 10*found.Distinct >= 9*rows, err
}

// groupCount returns how many values an aggregate's keys can take together, or zero.
func (cs *columns) groupCount(ctx context.Context, job *hive.Job, feed hive.Feed) (hive.Range, error) {
	groups, c := formula.One(), cs.valuesIn(ctx, job, feed)
	for _, key := range feed.Lineage.GroupKeys {
		if groups = formula.Combined(groups, c.values(key)); !groups.Known() || groups.Evidence.Hint() {
			return hive.Range{}, catalog.UnlessUnanswered(c.err)
		}
	}
	return groups.Count, catalog.UnlessUnanswered(c.err)
}
