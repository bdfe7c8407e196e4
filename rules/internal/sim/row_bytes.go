package sim

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
)

// rowBytes returns the stored size of one of so many rows. It reports false
// unless statistics describe at least a third of the columns.
func (a *Assumptions) rowBytes(columns []hive.ColumnStatistics, to encoding, table *hive.Table, rows float64) (bytes span, described bool) {
	var known span
	var unknown float64
	for _, column := range columns {
		if column.Type == "" {
			unknown++
			continue
		}
		switch present := 1 - column.NullShare; to.format {
		case hive.ORC:
			known = known.plus(a.ORCColumn.span().scaled(present * a.orcBytes(column, rows)))
		case hive.Parquet, hive.Iceberg:
			known = known.plus(a.ParquetColumn.span().scaled(present * parquetBytes(column, rows)))
		default:
			known = known.plus(a.TextColumn.span().scaled(present*textBytes(column) + column.NullShare*float64(len(`\N`)) + 1).times(a.density(to)))
		}
	}
	if (to.format == hive.Parquet || to.format == hive.Iceberg) && compressesParquet(table) {
		known = known.times(a.ParquetCompression.span())
	}
	return known.plus(a.ComputedColumnBytes.span().scaled(unknown * a.density(to).expected)), 3*unknown <= 2*float64(len(columns)) && len(columns) > 0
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
	case column.MeanLength > 0:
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
func (a *Assumptions) orcBytes(column hive.ColumnStatistics, rows float64) float64 {
	once := min(float64(column.Distinct)/max(rows, 1), 1)
	if column.MeanLength > 0 {
		return once*column.MeanLength*a.ORCStringDensity.Expected + (1-once)*indexBytes(column)
	}
	if column.Type == "double" || column.Type == "float" || strings.HasPrefix(column.Type, "timestamp") {
		return min(2*indexBytes(column), 8)
	}
	return indexBytes(column)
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
	case column.MeanLength > 0:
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
