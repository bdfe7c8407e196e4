package sim

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
)

// rowWidth is the stored size of a row, or of many.
type rowWidth struct {
	all span
	// assumed is the part of all.expected that nothing has measured.
	assumed float64
}

func (w *rowWidth) add(bytes span, measured bool) {
	if w.all = w.all.plus(bytes); !measured {
		w.assumed += bytes.expected
	}
}

// firm reports whether two thirds of the size rest on measurements.
func (w *rowWidth) firm() bool { return 3*w.assumed <= w.all.expected }

// probedRow returns the size of a row whose values a probe has measured.
func (a *Assumptions) probedRow(probe hive.Probe, to encoding, table *hive.Table) (width rowWidth) {
	plainText := to == encoding{format: hive.Text} && (table.Storage == nil || table.Storage.SerDe == hive.DefaultStorage(hive.Text).SerDe)
	for _, column := range probe.Columns {
		switch text := a.ProbedText.span().scaled(delimitedBytes(column)); {
		case plainText:
			width.add(text, true)
		case to == encoding{format: hive.Text}:
			width.add(text.times(a.OtherDensity.span()), false)
		case column.NullShare == 1 && to.format.Columnar():
		case column.Distinct == 0:
			width.add(text.times(a.density(to)), false)
		case hive.Nested(column.Type):
			// The parts of a value that repeats are in the dictionaries already.
			once := min(float64(column.Distinct)/max(probe.TypicalRows, 1), 1)
			width.add(text.times(a.density(to)).times(a.RepeatedTextDensity.span().scaled(1-once).plus(exactly(once))), false)
		default:
			bytes := a.columnBytes(column, to, table, probe.TypicalRows)
			width.add(bytes, to.format == hive.Parquet && !compressesParquet(table))
		}
	}
	return width
}

// describedRow returns the size of one of so many rows, from statistics and from guesses where there are none.
func (s *simulation) describedRow(rows hive.Rows, feed hive.Feed, t *target, count float64) (width rowWidth) {
	a, to := s.assumed, s.encodingOfTarget(t)
	// A number's type bounds its length, but says little where most columns have nothing else.
	described := 0
	for _, column := range rows.Columns {
		if column.Type != "" {
			described++
		}
	}
	bounded := rows.Grouped || 3*described >= len(rows.Columns)
	for at, column := range rows.Columns {
		switch guess, long := rows.Guesses[at]; {
		case column.Type != "":
			width.add(a.columnBytes(column, to, t.Table, count), true)
		case long && guess.Gathered:
			width.add(s.guessedBytes(guess, to).scaled(max(float64(rows.Scanned)*rows.Kept/max(count, 1), 1)), false)
		case long:
			width.add(s.guessedBytes(guess, to), false)
		case rows.Scanned > 0 && copiesCarrier(feed, at):
			width.add(s.shortCopyBytes(feed.Scans[0], rows.Scanned, to), bounded)
		default:
			width.add(a.shortBytes(to), bounded)
		}
	}
	return width
}

// shortBytes returns the stored size of a value of which nothing is known but that it is short.
func (a *Assumptions) shortBytes(to encoding) span {
	return a.ComputedColumnBytes.span().scaled(a.density(to).expected)
}

func copiesCarrier(feed hive.Feed, at int) bool {
	l := feed.Lineage
	return l != nil && at < len(l.Stored) && l.Stored[at].Name != "" && l.Stored[at].Scan == feed.Scans[0]
}

// shortCopyBytes is shortBytes for a column of a table of so many rows, which is expected to be no longer than its mean one.
func (s *simulation) shortCopyBytes(scan int, rows int64, to encoding) span {
	input, short := s.job.Inputs[scan], s.assumed.shortBytes(to)
	mean := s.shape.scanBytes[scan].expected / float64(rows) / float64(max(len(input.Table.Columns), 1))
	short.expected = min(short.expected, mean*s.assumed.recoded(encodingOf(input), to).expected)
	short.low = min(short.low, short.expected/2)
	return short
}

func (s *simulation) guessedBytes(guess hive.Guess, to encoding) span {
	a := s.assumed
	text, stored := guess.Bytes+1, span{}
	for _, part := range guess.Parts {
		switch {
		case part.Row != nil && part.Row.Rows > 0:
			stored = stored.plus(s.unmeasuredBytes(part.Row, to).scaled(part.Times))
		case part.Column.Type != "":
			text += part.Times * (delimitedBytes(part.Column) - 1)
		default:
			stored = stored.plus(a.shortBytes(to).scaled(part.Times))
		}
	}
	return stored.plus(a.density(to).scaled(text)).times(a.GuessedLength.span())
}

// unmeasuredBytes returns an even share of what a source's other columns leave of its row.
func (s *simulation) unmeasuredBytes(row *hive.SourceRow, to encoding) span {
	a, input := s.assumed, s.job.Inputs[row.Scan]
	from, whole := encodingOf(input), s.shape.scanBytes[row.Scan].scaled(1/float64(row.Rows))
	left := whole.expected
	for _, column := range row.Others {
		if column.Type == "" {
			left -= s.shortCopyBytes(row.Scan, row.Rows, from).expected
		} else {
			left -= a.columnBytes(column, from, input.Table, float64(row.Rows)).expected
		}
	}
	// The others may have been taken for more than there is.
	const leastShare = 0.25
	each := max(left/float64(max(row.Unmeasured, 1)), leastShare*whole.expected/float64(max(row.Unmeasured+len(row.Others), 1)))
	return whole.scaled(each / max(whole.expected, each, 1e-9)).times(a.recoded(from, to))
}

// columnBytes returns the stored size of a value in one of so many rows.
func (a *Assumptions) columnBytes(column hive.ColumnStatistics, to encoding, table *hive.Table, rows float64) span {
	// Hive counts no distinct values of a binary column.
	if column.Distinct == 0 && column.MeanLength > 0 {
		column.Distinct = int64(min(rows, hive.MostBytes))
	}
	switch present := 1 - column.NullShare; to.format {
	case hive.ORC:
		return a.ORCColumn.span().times(a.orcBytes(column, rows)).scaled(present)
	case hive.Parquet, hive.Iceberg:
		bytes := a.ParquetColumn.span().scaled(present * parquetBytes(column, rows))
		if compressesParquet(table) {
			return bytes.times(a.ParquetCompression.span())
		}
		return bytes
	}
	return a.TextColumn.span().scaled(delimitedBytes(column)).times(a.density(to))
}

// delimitedBytes returns what a column takes of a line of text.
func delimitedBytes(column hive.ColumnStatistics) float64 {
	return (1-column.NullShare)*textBytes(column) + column.NullShare*float64(len(`\N`)) + 1
}

func compressesParquet(table *hive.Table) bool {
	if table == nil || table.Storage == nil {
		return false
	}
	codec := strings.ToUpper(table.Storage.Properties["parquet.compression"])
	return codec != "" && codec != "UNCOMPRESSED" || table.Format == hive.Iceberg
}

var decimalType = regexp.MustCompile(`^decimal\((\d+),(\d+)\)`)

// scaleOf returns a decimal's digits in all and after the point, or zeros.
func scaleOf(column hive.ColumnStatistics) (precision, scale float64) {
	if match := decimalType.FindStringSubmatch(column.Type); match != nil {
		precision, _ = strconv.ParseFloat(match[1], 64)
		scale, _ = strconv.ParseFloat(match[2], 64)
	}
	return precision, scale
}

// textBytes returns the mean length of a value as text.
func textBytes(column hive.ColumnStatistics) float64 {
	switch {
	case column.Type == "binary":
		return column.MeanLength * 4 / 3 // as Base64
	case column.MeanLength > 0 || hive.VariesInLength(column.Type):
		return column.MeanLength
	case column.Type == "boolean":
		return 4.5
	case column.Type == "date":
		return float64(len(time.DateOnly))
	case strings.HasPrefix(column.Type, "timestamp"):
		return float64(len(time.DateTime))
	}
	bytes := meanDigits(max(column.Min, -column.Max, 0), max(column.Max, -column.Min))
	if column.Min < 0 {
		bytes += min(-column.Min/(column.Max-column.Min), 1)
	}
	if _, scale := scaleOf(column); scale > 0 {
		return bytes + 1 + scale
	}
	if column.Type == "double" || column.Type == "float" {
		return bytes + 3
	}
	return bytes
}

// meanDigits returns the mean length of the whole numbers from low to high.
func meanDigits(low, high float64) float64 {
	digits := 1.0
	for power := 10.0; power <= high; power *= 10 {
		digits += (high - max(power, low) + 1) / (high - low + 1)
	}
	return digits
}

func indexBytes(column hive.ColumnStatistics) float64 {
	return math.Ceil(math.Log2(float64(max(column.Distinct, 1)))) / 8
}

// orcBytes is about what tells a value from the others, which zlib comes near. A
// string that is seldom repeated is stored as it is, and any other in a dictionary.
func (a *Assumptions) orcBytes(column hive.ColumnStatistics, rows float64) span {
	once := min(float64(column.Distinct)/max(rows, 1), 1)
	if hive.VariesInLength(column.Type) {
		density := a.ORCStringDensity.span().scaled(once)
		if column.Type == "binary" {
			density = a.BinaryDensity.span().scaled(once)
		} else if column.NewShare > 0 {
			fresh := min(column.NewShare, once)
			density = a.NewTextDensity.span().scaled(fresh).plus(a.RepeatedTextDensity.span().scaled(once - fresh))
		}
		return density.scaled(column.MeanLength).plus(exactly((1 - once) * indexBytes(column)))
	}
	if column.Type == "double" || column.Type == "float" || strings.HasPrefix(column.Type, "timestamp") {
		return exactly(min(2*indexBytes(column), 8))
	}
	return exactly(indexBytes(column))
}

// parquetBytes follows Parquet's first writer, which has a dictionary of up to a page for all but decimals.
func parquetBytes(column hive.ColumnStatistics, rows float64) float64 {
	const dictionaryBytes = 1 << 20
	plain := 4.0
	switch precision, _ := scaleOf(column); {
	case precision > 0:
		return math.Ceil((precision*math.Log2(10) + 1) / 8)
	case column.Type == "boolean":
		return 1.0 / 8
	case hive.VariesInLength(column.Type):
		plain += column.MeanLength
	case column.Type == "bigint" || column.Type == "double":
		plain = 8
	case strings.HasPrefix(column.Type, "timestamp"):
		plain = 12
	}
	if dictionary := float64(column.Distinct) * plain; dictionary <= dictionaryBytes {
		return min(indexBytes(column)+dictionary/max(rows, 1), plain)
	}
	return plain
}
