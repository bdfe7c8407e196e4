package catalog

import (
	"math"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// widths sums up what a probe says of its columns, partition by partition.
type widths struct {
	columns []columnWidth
	// omitted counts the target's other columns, which are NULL.
	omitted int
	// The logarithms are weighted by rows, so that the large partitions decide what is typical.
	rows, logRows float64
}

type columnWidth struct {
	build.Measured
	values, bytes, logDistinct, pieces float64
}

func newWidths(stored []build.Measured, omitted int) *widths {
	w := &widths{omitted: max(omitted, 0)}
	for _, column := range stored {
		w.columns = append(w.columns, columnWidth{Measured: column})
	}
	return w
}

// add takes the figures of one partition, and returns its size as text.
func (w *widths) add(rows int64, figures []string) int64 {
	const null = int64(len(`\N`))
	w.rows, w.logRows = w.rows+float64(rows), w.logRows+float64(rows)*math.Log(float64(max(rows, 1)))
	// A delimiter or the line's end follows each column.
	text := rows * (int64(len(w.columns)) + int64(w.omitted)*(null+1))
	for i := range w.columns {
		column, own := &w.columns[i], figures[i*build.FiguresPerColumn:]
		values, bytes := number(own[0]), number(own[1])
		column.values, column.bytes = column.values+float64(values), column.bytes+float64(bytes)
		column.logDistinct += float64(rows) * math.Log(max(distinctAmong(values, own[2]), 1))
		column.pieces += distinctAmong(values, own[3])
		text += bytes + (rows-values)*null
	}
	return text
}

// distinctAmong reads a sketch of so many values. Within twice its error of them all, none is taken to repeat.
func distinctAmong(values int64, cells string) float64 {
	if distinct := build.Distinct(number(cells)); distinct < 0.7*float64(values) {
		return distinct
	}
	return float64(values)
}

func (w *widths) typical(logs float64) float64 { return math.Round(math.Exp(logs / max(w.rows, 1))) }

func (w *widths) statistics() (all []hive.ColumnStatistics) {
	for _, column := range w.columns {
		found := hive.ColumnStatistics{Type: column.Type, MeanLength: column.bytes / max(column.values, 1), NullShare: 1 - column.values/max(w.rows, 1)}
		if column.Type == "binary" {
			found.MeanLength *= 3.0 / 4 // Text has it as Base64.
		}
		found.NewShare = column.pieces / max(column.values, 1)
		if column.Sketched {
			found.Distinct = int64(w.typical(column.logDistinct))
		}
		all = append(all, found)
	}
	for range w.omitted {
		all = append(all, hive.ColumnStatistics{Type: "void", NullShare: 1})
	}
	return all
}
