package explain

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// storageProperties decide how a partition's bytes become rows.
var storageProperties = []string{
	"file.inputformat", "file.outputformat", "serialization.lib", "columns", "columns.types", "bucket_count", "bucket_field_name",
	"field.delim", "collection.delim", "colelction.delim", "mapkey.delim", "line.delim", "escape.delim", //nolint:misspell // Hive 2's spelling
	"serialization.format", "serialization.null.format", "serialization.last.column.takes.rest", "timestamp.formats",
	"serialization.encoding", hive.HeaderLines, hive.FooterLines, conf.RecordDelimiter.Name,
}

// keptProperties lists the only properties that are kept: others may hold secrets.
var keptProperties = []string{
	"serialization.lib", "serialization.encoding", hive.HeaderLines, hive.FooterLines, conf.RecordDelimiter.Name,
	warehouse.Purge, warehouse.AutoPurge, warehouse.SparkProvider, warehouse.BucketingVersion,
}

// TablesReader reads the sizes of scans, and the "Partition" nodes of EXPLAIN EXTENDED:
//
//	Partition
//	  partition values:
//	    dt 2024-01-01
//	  properties:
//	    location hdfs://...
//	    ...the partition's other properties
//	  serde: ...
//	    properties:
//	      ...the table's properties
//	  name: db.table
type TablesReader struct {
	tables map[string]*warehouse.Table
	// shared holds the paths that are read more than once.
	shared  map[string]bool
	seen    map[[2]string]bool
	aliases bool
	// sized holds the aliases whose scans have a size, and scan is that of the scan being read.
	sized map[string]bool
	scan  string

	// indent is that of the current node, or -1 outside one.
	indent               int
	values, own, ofTable map[string]string
	section              map[string]string
	sectionIndent        int
	// lastKey is that of the latest property, whose value may go on in the next line.
	lastKey string
}

// NewTablesReader returns a reader that has seen no line.
func NewTablesReader() *TablesReader {
	return &TablesReader{
		tables: map[string]*warehouse.Table{}, shared: map[string]bool{}, sized: map[string]bool{}, seen: map[[2]string]bool{}, indent: -1,
		values: map[string]string{}, own: map[string]string{}, ofTable: map[string]string{},
	}
}

// Table returns what the plan says of "database.table", or nil, and whether its scan has a size.
func (r *TablesReader) Table(name string) (table *warehouse.Table, sized bool) {
	_, alias, _ := strings.Cut(name, ".")
	return r.tables[name], r.sized[alias]
}

// Ambiguous reports a path that is read more than once, and so is named for only one of its tables.
func (r *TablesReader) Ambiguous() bool { return len(r.shared) > 0 }

// Line takes the next line of a plan.
func (r *TablesReader) Line(line string) {
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	if r.indent < 0 {
		r.outside(text, indent)
		return
	}
	// A value may hold line breaks, so a line counts only at the expected depth.
	switch depth := indent - r.indent; {
	case r.section != nil && indent == r.sectionIndent && text != "properties:":
		key, value, _ := strings.Cut(text, " ")
		r.section[key], r.lastKey = value, key
	case depth == 2 && text == "partition values:":
		r.section, r.sectionIndent = r.values, indent+2
	case depth == 2 && text == "properties:":
		r.section, r.sectionIndent = r.own, indent+2
	case depth == 4 && text == "properties:":
		r.section, r.sectionIndent = r.ofTable, indent+2
	case depth == 2 && strings.HasPrefix(text, "serde: "):
		r.section = nil
	case depth == 2 && strings.HasPrefix(text, "name: "):
		r.finish(strings.ToLower(strings.TrimPrefix(text, "name: ")))
	case r.section != nil && r.lastKey == warehouse.AvroSchema:
		r.section[r.lastKey] += " " + text
	}
}

func (r *TablesReader) outside(text string, indent int) {
	switch at := strings.LastIndex(text, " ["); {
	case strings.HasPrefix(text, "alias: "):
		r.scan = strings.ToLower(strings.TrimPrefix(text, "alias: "))
	case r.scan != "" && strings.HasPrefix(text, "Statistics: "):
		r.sized[r.scan], r.scan = r.sized[r.scan] || !strings.Contains(text, " Data size: 0 "), ""
	case text == "Partition":
		r.indent = indent
	case strings.HasPrefix(text, "Path -> "):
		r.aliases = text == "Path -> Alias:"
	case r.aliases && at > 0 && strings.Contains(text[at:], ", "):
		r.shared[text[:at]] = true
	}
}

func (r *TablesReader) finish(name string) {
	defer func() {
		r.indent, r.section = -1, nil
		clear(r.values)
		clear(r.own)
		clear(r.ofTable)
	}()
	location := strings.Clone(r.own["location"])
	table := r.tables[name]
	if location == "" || r.seen[[2]string{name, location}] {
		return
	}
	if table == nil {
		table = warehouseTable(name, r.ofTable)
		r.tables[name] = table
	}
	r.seen[[2]string{table.Name, location}] = true
	p := warehouse.Partition{Partition: hive.Partition{Location: location}, Shared: r.shared[location]}
	p.Recorded = hive.Recorded{Files: count(r.own["numFiles"]), Bytes: count(r.own["totalSize"])}
	for _, column := range table.PartitionColumns {
		p.Values = append(p.Values, strings.Clone(r.values[column]))
	}
	// The table's values stand in for those that the partition lacks.
	if at := slices.IndexFunc(storageProperties, func(key string) bool {
		value, has := r.own[key]
		if key == "bucket_count" { // "-1" and nothing both mean none.
			return has && count(value) != table.Buckets
		}
		return has && value != r.ofTable[key]
	}); at >= 0 && len(p.Values) > 0 {
		p.Differs = storageProperties[at]
	}
	if p.Differs == "file.inputformat" {
		p.Format = schema.FormatOf(r.own[p.Differs])
	}
	table.Partitions = append(table.Partitions, p)
}

func warehouseTable(name string, properties map[string]string) *warehouse.Table {
	list := func(key, separator string) []string {
		return strings.FieldsFunc(strings.ToLower(properties[key]), func(r rune) bool { return string(r) == separator })
	}
	table := &warehouse.Table{
		Table: hive.Table{
			Name: name, Location: properties["location"], InputFormat: properties["file.inputformat"], Buckets: count(properties["bucket_count"]),
			Columns: list("columns", ","), PartitionColumns: list("partition_columns", "/"),
		},
		PartitionTypes: list("partition_columns.types", ":"),
		Properties:     map[string]string{},
		ColumnTypes:    properties["columns.types"],
	}
	table.Storage = schema.StorageOf(properties)
	schema.ApplyProperties(&table.Table, func(key string) string { return properties[key] })
	for _, key := range keptProperties {
		if value, has := properties[key]; has {
			table.Properties[key] = value
		}
	}
	return table
}
