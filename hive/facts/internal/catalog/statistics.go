package catalog

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// Statistics asks what the metastore has recorded of partitions and columns.
type Statistics struct {
	asker
	// figures holds what DESCRIBE has said of each column, from which several answers come.
	figures map[string]map[string]string
}

// DistinctValues returns a column's distinct count from its statistics, NULL
// included, or 0 if there are none. With values, it is of that partition alone.
func (s *Statistics) DistinctValues(ctx context.Context, table *hive.Table, column string, values []string) (int64, error) {
	name := columnKey(table, column, values)
	n, err := remember(s.asker, &s.known.DistinctValues, name, "the statistics of "+name, func() (int64, error) {
		figures, err := s.columnFigures(ctx, table, column, values)
		if number(figures["distinct_count"]) == 0 {
			return 0, err
		}
		return number(figures["distinct_count"]) + min(number(figures["num_nulls"]), 1), err
	})
	if failed(err) && !s.known.lacks.statistics {
		return 0, err
	}
	return n, nil
}

// columnKey names a column's statistics in a snapshot.
func columnKey(table *hive.Table, column string, values []string) string {
	name := table.Name + "." + column
	if len(values) > 0 {
		name += " " + build.Partition(table.PartitionColumns, values)
	}
	return name
}

// hive2Figures names the cells of the one wide row that Hive 2 prints. Later releases print a row for each.
var hive2Figures = []string{"col_name", "data_type", "min", "max", "num_nulls", "distinct_count", "avg_col_len"}

func (s *Statistics) columnFigures(ctx context.Context, table *hive.Table, column string, values []string) (map[string]string, error) {
	name, figures := columnKey(table, column, values), map[string]string{}
	if known, ok := s.figures[name]; ok {
		return known, nil
	}
	err := s.session.Query(ctx, build.DescribeColumn(table.Name, column, table.PartitionColumns, values), func(row []string) error {
		label := strings.TrimSpace(row[0])
		if label == column && len(row) >= len(hive2Figures) && strings.TrimSpace(row[5]) != "" {
			for i, name := range hive2Figures {
				figures[name] = strings.TrimSpace(row[i])
			}
		} else if len(row) > 1 {
			figures[label] = strings.TrimSpace(row[1])
		}
		return nil
	})
	if err == nil {
		s.figures[name] = figures
	}
	return figures, err
}

// Extent returns a column's least and greatest value from its statistics, if it holds whole numbers or dates.
func (s *Statistics) Extent(ctx context.Context, table *hive.Table, column string, values []string) (schema.Extent, error) {
	name := columnKey(table, column, values)
	return optional(remember(s.asker, &s.known.Extents, name, "the statistics of "+name, func() (schema.Extent, error) {
		figures, err := s.columnFigures(ctx, table, column, values)
		dates := figures["data_type"] == "date"
		least, hasLeast := wholeOrDay(figures["min"])
		most, hasMost := wholeOrDay(figures["max"])
		if !hasLeast || !hasMost || least > most || !dates && !strings.HasSuffix(figures["data_type"], "int") {
			return schema.Extent{}, err
		}
		return schema.Extent{Known: true, Least: least, Most: most, Dates: dates, HasNull: number(figures["num_nulls"]) > 0}, err
	}))
}

func wholeOrDay(text string) (int64, bool) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Unix() / int64(24*time.Hour/time.Second), true
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

// recorded returns the metastore's figures for one of an input's partitions, or for
// an unpartitioned table. They are zero where there are none to be had.
func (s *Statistics) recorded(ctx context.Context, input *hive.Input, at int) (hive.Recorded, error) {
	table, values := input.Table, input.Partitions[at].Values
	if len(values) == 0 {
		return table.Recorded, nil
	}
	name := table.Name + " " + build.Partition(table.PartitionColumns, values)
	return optional(remember(s.asker, &s.known.Recorded, name, "the statistics of "+name, func() (hive.Recorded, error) {
		// Before Hive 4 a plan shows them all. Without a listing they may come from sys, which gives only some.
		if shown := input.Partitions[at].Recorded; shown.Bytes > 0 && input.Directories[at].Origin == hive.FromListing {
			return shown, nil
		}
		d := description{table: &hive.Table{Storage: &hive.Storage{}}, properties: map[string]string{}}
		err := s.session.Query(ctx, build.DescribePartition(table.Name, table.PartitionColumns, values), d.row)
		return d.finish().Recorded, err
	}))
}

// ColumnStatistics returns those of a column of so many rows, or the zero value.
func (s *Statistics) ColumnStatistics(ctx context.Context, table *hive.Table, column string, values []string, rows int64) (hive.ColumnStatistics, error) {
	name := columnKey(table, column, values)
	return optional(remember(s.asker, &s.known.Columns, name, "the statistics of "+name, func() (hive.ColumnStatistics, error) {
		figures, err := s.columnFigures(ctx, table, column, values)
		if figures["num_nulls"] == "" {
			return hive.ColumnStatistics{}, err
		}
		decimal := func(label string) float64 {
			const most = 1e38 // JSON has no infinity.
			x, _ := strconv.ParseFloat(figures[label], 64)
			if math.IsNaN(x) {
				return 0
			}
			return min(max(x, -most), most)
		}
		// The least and greatest value are the user's data, and only their lengths matter.
		return hive.ColumnStatistics{
			Type: figures["data_type"], Distinct: number(figures["distinct_count"]), MeanLength: decimal("avg_col_len"),
			Min: rounded(decimal("min")), Max: rounded(decimal("max")), NullShare: min(decimal("num_nulls")/float64(max(rows, 1)), 1),
		}, err
	}))
}

// rounded keeps a number's first two digits.
func rounded(x float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64)
	return short
}

// Sample returns the values and figures of the partition that stands for an input.
func (s *Statistics) Sample(ctx context.Context, input *hive.Input) ([]string, hive.Recorded, error) {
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
	recorded, err := s.recorded(ctx, input, largest)
	return values, recorded, err
}
