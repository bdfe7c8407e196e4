package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// tablesPerPlan shares the fixed cost of a statement between tables, yet keeps
// the partitions that the server holds in memory at once to those of a few.
const tablesPerPlan = 20

// planningScope makes EXPLAIN name every partition, and do little else.
func (c *Catalog) planningScope(scope Scope) Scope {
	filterCheck := conf.PartitionFilterCheck(c.Version().Major())
	scope.ScansOnly = true
	return scope.With(conf.FetchConversion.Name, "none").With(conf.MapredMode.Name, "nonstrict").With(filterCheck, "false").
		With("hive.cbo.enable", "false").With("hive.stats.fetch.column.stats", "false").With(warehouse.Vectorized.Name, "false")
}

// readInPlans reads tables a few to a plan, and one of many partitions in slices.
func (c *Catalog) readInPlans(ctx context.Context, d *database, database string, names []string) error {
	var waiting []string
	partitions := 0
	flush := func() error {
		batch := waiting
		if waiting, partitions = nil, 0; len(batch) == 0 {
			return nil
		}
		return c.readTables(ctx, d, batch, []build.Filter{""})
	}
	for i, name := range names {
		c.progress(fmt.Sprintf("reading database %s: %d of %d tables", database, i, len(names)))
		own, err := c.partitionNames(ctx, name)
		if err == nil && (len(waiting) == tablesPerPlan || partitions+len(own) > c.planLimit) {
			err = flush()
		}
		if err == nil && len(own) > c.planLimit {
			err = c.readTables(ctx, d, []string{name}, sliceFilters(own, c.planLimit))
		} else {
			waiting, partitions = append(waiting, name), partitions+len(own)
		}
		if err != nil {
			return err
		}
	}
	return flush()
}

// readTables learns the definitions and partitions of several tables from one
// plan for each filter. If that fails or is ambiguous, each table gets its own.
func (c *Catalog) readTables(ctx context.Context, d *database, names []string, filters []build.Filter) error {
	plan := newPartitionReader()
	var err error
	for at := 0; at < len(filters) && err == nil; at++ {
		err = c.session.Query(ctx, build.ExplainExtended(build.ScanEach(names, filters[at])), func(row []string) error {
			plan.line(row[0])
			return nil
		})
	}
	rejection := Rejection(err)
	if err != nil && rejection == nil {
		return err
	}
	for _, name := range names {
		switch table := plan.tables[name]; {
		case len(names) > 1 && (rejection != nil || len(plan.shared) > 0):
			err = c.readTables(ctx, d, []string{name}, filters)
		case rejection != nil:
			err = c.readUnplanned(ctx, d, name, c.secrets.MaskPieces(rejection.Message))
		case table == nil:
			err = c.readUnplanned(ctx, d, name, "its plan names no partition")
		default:
			// Hive 4 leaves each partition's recorded size out. Without estimates, a scan's size still shows whether there is any.
			_, alias, _ := strings.Cut(name, ".")
			table.Analyzed = c.Version().Major() >= 4 && plan.sized[alias]
			d.Tables = append(d.Tables, table)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) readUnplanned(ctx context.Context, d *database, name, why string) error {
	described, err := c.Table(ctx, name)
	var partitions []hive.Partition
	if err == nil && !described.View {
		partitions, err = c.NamedPartitions(ctx, described)
	}
	if err != nil || described.View {
		return passOver(&d.Unreadable, name, err)
	}
	if described.Location == "" {
		d.Unreadable = append(d.Unreadable, warehouse.Unreadable{Name: name, Reason: why})
		return nil
	}
	table := &warehouse.Table{Table: *described, Unplanned: why}
	for _, partition := range partitions {
		table.Partitions = append(table.Partitions, warehouse.Partition{Partition: partition})
	}
	d.Tables = append(d.Tables, table)
	return nil
}

// storageProperties decide how a partition's bytes become rows.
var storageProperties = []string{
	"file.inputformat", "file.outputformat", warehouse.SerDe, "columns", "columns.types", "bucket_count", "bucket_field_name",
	"field.delim", "collection.delim", "colelction.delim", "mapkey.delim", "line.delim", "escape.delim", //nolint:misspell // Hive 2's spelling
	"serialization.format", "serialization.null.format", "serialization.last.column.takes.rest", "timestamp.formats",
	warehouse.Encoding, warehouse.HeaderLines, warehouse.FooterLines, warehouse.RecordDelimiter,
}

// partitionReader reads the sizes of scans, and the "Partition" nodes of EXPLAIN EXTENDED:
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
type partitionReader struct {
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

func newPartitionReader() *partitionReader {
	return &partitionReader{
		tables: map[string]*warehouse.Table{}, shared: map[string]bool{}, sized: map[string]bool{}, seen: map[[2]string]bool{}, indent: -1,
		values: map[string]string{}, own: map[string]string{}, ofTable: map[string]string{},
	}
}

func (r *partitionReader) line(line string) {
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

func (r *partitionReader) outside(text string, indent int) {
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

func (r *partitionReader) finish(name string) {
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
		table = tableOf(name, r.ofTable)
		r.tables[name] = table
	}
	r.seen[[2]string{table.Name, location}] = true
	p := warehouse.Partition{Partition: hive.Partition{Location: location}, Shared: r.shared[location]}
	p.Recorded = hive.Recorded{Files: number(r.own["numFiles"]), Bytes: number(r.own["totalSize"])}
	for _, column := range table.PartitionColumns {
		p.Values = append(p.Values, strings.Clone(r.values[column]))
	}
	// The table's values stand in for those that the partition lacks.
	if at := slices.IndexFunc(storageProperties, func(key string) bool {
		value, has := r.own[key]
		if key == "bucket_count" { // "-1" and nothing both mean none.
			return has && number(value) != table.Buckets
		}
		return has && value != r.ofTable[key]
	}); at >= 0 && len(p.Values) > 0 {
		p.Differs = storageProperties[at]
	}
	if p.Differs == "file.inputformat" {
		p.Format = hive.FormatOf(r.own[p.Differs])
	}
	table.Partitions = append(table.Partitions, p)
}

func tableOf(name string, properties map[string]string) *warehouse.Table {
	list := func(key, separator string) []string {
		return strings.FieldsFunc(strings.ToLower(properties[key]), func(r rune) bool { return string(r) == separator })
	}
	table := &warehouse.Table{
		Table: hive.Table{
			Name: name, Location: properties["location"], InputFormat: properties["file.inputformat"], Buckets: number(properties["bucket_count"]),
			Columns: list("columns", ","), PartitionColumns: list("partition_columns", "/"),
		},
		PartitionTypes: list("partition_columns.types", ":"),
		Properties:     map[string]string{},
		ColumnTypes:    properties["columns.types"],
	}
	table.Storage = hive.StorageOf(properties)
	table.ApplyProperties(func(key string) string { return properties[key] })
	for _, key := range warehouse.KeptProperties {
		if value, has := properties[key]; has {
			table.Properties[key] = value
		}
	}
	return table
}
