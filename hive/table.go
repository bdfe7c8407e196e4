package hive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Format is a table's file format.
type Format string

// The formats that hiveset tells apart.
const (
	Text     Format = "text"
	Sequence Format = "sequencefile"
	RCFile   Format = "rcfile"
	Avro     Format = "avro"
	ORC      Format = "orc"
	Parquet  Format = "parquet"
	Iceberg  Format = "iceberg"
	// Unfamiliar formats, such as Hudi, LZO and storage handlers, may give
	// other rows under another hive.input.format.
	Unfamiliar Format = "unfamiliar"
)

var formatsByName = map[string]Format{
	"org.apache.hadoop.mapred.textinputformat":                      Text,
	"org.apache.hadoop.mapred.sequencefileinputformat":              Sequence,
	"org.apache.hadoop.hive.ql.io.rcfileinputformat":                RCFile,
	"org.apache.hadoop.hive.ql.io.avro.avrocontainerinputformat":    Avro,
	"org.apache.hadoop.hive.ql.io.orc.orcinputformat":               ORC,
	"org.apache.hadoop.hive.ql.io.parquet.mapredparquetinputformat": Parquet,
	"org.apache.iceberg.mr.hive.hiveiceberginputformat":             Iceberg,
	"org.apache.iceberg.mr.hive.hiveicebergstoragehandler":          Iceberg,

	"textfile": Text, "jsonfile": Text, "sequencefile": Sequence, "rcfile": RCFile, "avro": Avro, "avrofile": Avro,
	"orc": ORC, "orcfile": ORC, "parquet": Parquet, "parquetfile": Parquet, "iceberg": Iceberg,
}

// FormatOf returns the format of an input format class, a storage handler
// class, or the word after STORED AS or STORED BY.
func FormatOf(name string) Format {
	if format, ok := formatsByName[strings.ToLower(name)]; ok {
		return format
	}
	return Unfamiliar
}

// Columnar reports whether a writer buffers a stripe or row group in memory.
func (f Format) Columnar() bool { return f == ORC || f == Parquet || f == Iceberg }

// Transactions is a table's kind of ACID support.
type Transactions string

// The kinds of transactional table. Other tables have the empty kind.
const (
	FullACID   Transactions = "acid"
	InsertOnly Transactions = "insert-only"
)

// Table is a table's or view's definition.
type Table struct {
	// Name is "database.table", in lower case.
	Name             string       `json:"name"`
	View             bool         `json:"view,omitempty"`
	External         bool         `json:"external,omitempty"`
	Location         string       `json:"location,omitempty"`
	Format           Format       `json:"format"`
	InputFormat      string       `json:"input_format,omitempty"`
	Columns          []string     `json:"columns"`
	PartitionColumns []string     `json:"partition_columns,omitempty"`
	Buckets          int64        `json:"buckets,omitempty"`
	BucketColumns    []string     `json:"bucket_columns,omitempty"`
	Sorted           bool         `json:"sorted,omitempty"`
	Transactions     Transactions `json:"transactions,omitempty"`
	// Types holds each column's type, such as "decimal(7,2)", where it is known.
	Types map[string]string `json:"types,omitempty"`
	// Storage is nil where it is not known, as in an older snapshot.
	Storage *Storage `json:"storage,omitempty"`
	// Recorded is what the metastore last noted, where it was asked.
	Recorded Recorded `json:"recorded,omitzero"`
	// Home is, for a table that a script has yet to make, a directory that it will lie in or under.
	Home string `json:"-"`
}

// DefinedTable returns the table that a CREATE TABLE statement describes.
func DefinedTable(name string, d *hql.Definition) *Table {
	t := &Table{
		Name: name, External: d.External, InputFormat: cmp.Or(d.StoredBy, d.StoredAs, "textfile"),
		Columns: d.Columns, PartitionColumns: d.PartitionColumns, Buckets: int64(d.Buckets), Sorted: d.Sorted, Types: d.Types,
	}
	t.ApplyProperties(func(key string) string { return d.Properties[key] })
	t.Storage = DefaultStorage(t.Format).Redefined(d)
	return t
}

// View is what a view's text tells of it.
type View struct {
	Traits hql.Traits `json:"traits,omitzero"`
	// Reads holds the tables and views under it, as "database.table".
	Reads []string `json:"reads,omitempty"`
	// Functions holds those that it calls itself.
	Functions []string `json:"functions,omitempty"`
}

// ApplyProperties sets what follows from InputFormat and the table's properties.
func (t *Table) ApplyProperties(property func(key string) string) {
	t.Format = FormatOf(cmp.Or(property("storage_handler"), t.InputFormat))
	t.External = t.External || strings.EqualFold(property("EXTERNAL"), "true")
	if strings.EqualFold(property("transactional"), "true") {
		t.Transactions = FullACID
		if strings.EqualFold(property("transactional_properties"), "insert_only") {
			t.Transactions = InsertOnly
		}
	}
}

// Quoted returns the table's name as it can stand in a statement.
func (t *Table) Quoted() string { return QuoteTable(t.Name) }

// QuoteTable quotes both parts of "database.table".
func QuoteTable(name string) string { return build.Table(name) }

// PartitionClause returns the PARTITION clause that names one partition.
func (t *Table) PartitionClause(values []string) string {
	return build.Partition(t.PartitionColumns, values)
}

// Scan returns the scan of all of an unpartitioned table.
func (t *Table) Scan() Scan {
	return Scan{Table: t, Partitions: []Partition{{Location: t.Location, Recorded: t.Recorded}}, ColumnShare: 1}
}

// IsPartitionColumn reports whether the table is partitioned by the column.
func (t *Table) IsPartitionColumn(name string) bool { return slices.Contains(t.PartitionColumns, name) }

// MergeObstacle names what keeps hive.merge.* from acting on the table's new
// files, or returns "".
func (t *Table) MergeObstacle() string {
	switch {
	case t.Format == Iceberg:
		return "an Iceberg table"
	case t.Transactions == FullACID:
		return "an ACID table"
	case t.Buckets > 0:
		return "a bucketed table"
	case t.Sorted:
		return "a sorted table"
	}
	return ""
}

// Recorded holds the metastore's figures, which go stale. Zero is unknown.
type Recorded struct {
	Partitions int64 `json:"partitions,omitempty"`
	Files      int64 `json:"files,omitempty"`
	Bytes      int64 `json:"bytes,omitempty"`
	Rows       int64 `json:"rows,omitempty"`
	RawBytes   int64 `json:"raw_bytes,omitempty"`
}

// Partition is one directory of a table. An unpartitioned table has one,
// without values.
type Partition struct {
	// Values are unescaped, in the order of the table's partition columns.
	Values   []string `json:"values,omitempty"`
	Location string   `json:"location"`
	// Format and SerDe are set where they differ from the table's.
	Format   Format   `json:"format,omitempty"`
	SerDe    string   `json:"serde,omitempty"`
	Recorded Recorded `json:"recorded,omitzero"`
}

// DefaultPartition is the value under which Hive keeps NULL and "".
const DefaultPartition = build.DefaultPartition
