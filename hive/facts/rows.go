package facts

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
)

// mostColumnsAsked bounds the statements for one write. The other columns count as like these.
const mostColumnsAsked = 24

// describeRows gathers what statistics say of the rows that a write stores.
func (r *dryRun) describeRows(ctx context.Context, s *hive.Statement, i int) error {
	var all []hive.Rows
	for _, feed := range s.Job.Plan.Feeds(i) {
		if r.catalog == nil || feed.Lineage == nil || len(feed.Scans) == 0 {
			return nil
		}
		rows, err := r.rowsOf(ctx, s.Job, feed)
		if err != nil {
			return err
		}
		all = append(all, rows)
	}
	s.Inserts[i].Rows = all
	return nil
}

func (r *dryRun) rowsOf(ctx context.Context, job *hive.Job, feed hive.Feed) (rows hive.Rows, err error) {
	l := feed.Lineage
	rows = hive.Rows{
		Kept: l.Kept, Filtered: l.Filtered, Joined: len(l.Lookups) > 0, Multiplied: l.Multiplied, Grouped: l.Grouped,
		Limit: feed.MaxRows, Columns: make([]hive.ColumnStatistics, len(l.Stored)),
	}
	if rows.Scanned, err = r.rowCount(ctx, job.Inputs[feed.Scans[0]]); err != nil {
		return rows, err
	}
	for _, key := range l.Lookups {
		unique, err := r.isUnique(ctx, job.Inputs[key.Scan], key.Name)
		if err != nil {
			return rows, err
		}
		rows.Multiplied = rows.Multiplied || !unique
	}
	if l.Grouped && (len(l.GroupKeys) > 0 || !l.Multiplied) {
		if rows.Groups, err = r.groupCount(ctx, job, feed); err != nil {
			return rows, err
		}
	}
	asked := min(len(l.Stored), mostColumnsAsked)
	for n := 0; n < asked && (rows.Scanned > 0 || rows.Groups.High > 0); n++ {
		at := n * len(l.Stored) / asked
		if column := l.Stored[at]; column.Name != "" {
			if rows.Columns[at], err = r.columnStatistics(ctx, job.Inputs[column.Scan], column.Name); err != nil {
				return rows, err
			}
		}
	}
	return rows, nil
}

// sample returns the values and statistics of the partition that stands for an input.
func (r *dryRun) sample(ctx context.Context, input *hive.Input) ([]string, hive.Recorded, error) {
	if len(input.Fills) > 0 || len(input.Partitions) == 0 || input.Table.Location == "" {
		return nil, hive.Recorded{}, nil
	}
	largest := 0
	for i, directory := range input.Directories {
		if directory.Bytes > input.Directories[largest].Bytes {
			largest = i
		}
	}
	values := input.Partitions[largest].Values
	if slices.Contains(values, "") {
		return nil, hive.Recorded{}, nil
	}
	recorded, err := r.catalog.Recorded(ctx, input.Table, values)
	return values, recorded, err
}

// rowCount scales the recorded rows to the files' present size, so it outlasts an append.
func (r *dryRun) rowCount(ctx context.Context, input *hive.Input) (int64, error) {
	_, recorded, err := r.sample(ctx, input)
	if recorded.Rows == 0 || recorded.Bytes == 0 {
		return 0, err
	}
	_, bytes, _ := input.Totals()
	return int64(min(float64(bytes)/float64(recorded.Bytes)*float64(recorded.Rows), hive.MostBytes)), err
}

func (r *dryRun) columnStatistics(ctx context.Context, input *hive.Input, column string) (hive.ColumnStatistics, error) {
	if at := slices.Index(input.Table.PartitionColumns, column); at >= 0 && len(input.Partitions) > 0 && at < len(input.Partitions[0].Values) {
		return hive.ColumnStatistics{Type: "string", Distinct: input.PartitionCount(), MeanLength: float64(len(input.Partitions[0].Values[at]))}, nil
	}
	table := input.Table
	values, recorded, err := r.sample(ctx, input)
	// A table that lacks them for one column is not asked for each of the others.
	if recorded.Rows == 0 || r.unanalyzed[table.Name] {
		return hive.ColumnStatistics{}, err
	}
	found, err := r.catalog.ColumnStatistics(ctx, table, column, values, recorded.Rows)
	r.unanalyzed[table.Name] = found.Type == "" && (table.Storage == nil || !table.Storage.NestedOrBinary)
	return found, err
}

// isUnique reports whether a column has a value for each row, within the error of the distinct count.
func (r *dryRun) isUnique(ctx context.Context, input *hive.Input, column string) (bool, error) {
	rows, err := r.rowCount(ctx, input)
	if err != nil || rows == 0 {
		return false, err
	}
	found, err := r.columnStatistics(ctx, input, column)
	return 10*found.Distinct >= 9*rows, err
}

// groupCount returns how many values an aggregate's keys can take together, or zero.
func (r *dryRun) groupCount(ctx context.Context, job *hive.Job, feed hive.Feed) (hive.Range, error) {
	groups, c := formula.One(), r.counter(ctx, job, feed)
	for _, key := range feed.Lineage.GroupKeys {
		if groups = formula.Combined(groups, c.values(key)); !groups.Known() || groups.Evidence.Hint() {
			return hive.Range{}, unlessUnrecorded(c.err)
		}
	}
	return groups.Count, unlessUnrecorded(c.err)
}
