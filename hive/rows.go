package hive

import "strings"

// Nested reports whether a type is an array, a map, a struct or a union.
func Nested(kind string) bool { return strings.Contains(kind, "<") }

// VariesInLength reports whether a type leaves the length of its values open.
func VariesInLength(kind string) bool {
	return kind == "string" || kind == "binary" || strings.Contains(kind, "char") || Nested(kind)
}

// Length is how long a computed value is as text, as far as the plan shows: the sum of these.
type Length struct {
	Bytes float64      `json:"bytes,omitempty"`
	Parts []LengthPart `json:"parts,omitempty"`
	// Unknown counts the values in it that the plan does not trace to columns, as an aggregate's.
	Unknown float64 `json:"unknown,omitempty"`
}

// LengthPart is so many times a column's length.
type LengthPart struct {
	Column
	Times float64 `json:"times"`
}

// Guess is a [Length] with what is known of each of its columns.
type Guess struct {
	Bytes float64
	Parts []GuessPart
	// Gathered is true where the value holds that much for each row of a group.
	Gathered bool
}

// GuessPart is so many times the length of a column that statistics describe, or of one of
// a row's unmeasured columns. Where it has neither, it is of a short value such as a number.
type GuessPart struct {
	Times  float64
	Column ColumnStatistics
	Row    *SourceRow
}

// SourceRow tells how long the strings, binary and nested values are that have no statistics in a
// table: they fill what its other columns leave of its files.
type SourceRow struct {
	Scan int
	// Rows is 0 where it is not known.
	Rows       int64
	Unmeasured int
	// Others has the zero value for a column without statistics.
	Others []ColumnStatistics
}

// Probe is what a probe has found of a write.
type Probe struct {
	Partitions []ProbedPartition `json:"partitions"`
	// Columns is nil unless the probe has measured them. Their distinct counts are those
	// of a typical partition, which has TypicalRows; 0 is a count that was not asked for.
	Columns     []ColumnStatistics `json:"columns,omitempty"`
	TypicalRows float64            `json:"typical_rows,omitempty"`
}
