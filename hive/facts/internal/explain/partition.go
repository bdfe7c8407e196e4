package explain

import (
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
)

// described is a "Partition" node in compact form.
type described struct {
	table     *hive.Table
	partition hive.Partition
}

func (r *Reader) describe(n *node) *described {
	properties := n.child("properties:")
	tableProperties := properties
	for _, child := range n.children {
		// Hive prints the table's description, unlabelled, under the SerDe.
		if inner := child.child("properties:"); inner != nil {
			tableProperties = inner
		}
	}
	name := strings.ToLower(n.attribute("name"))
	if name == "" {
		return nil
	}
	if r.tables[name] == nil {
		if r.tables == nil {
			r.tables = map[string]*hive.Table{}
		}
		r.tables[name] = tableFrom(name, tableProperties)
	}
	d := &described{table: r.tables[name]}
	d.partition.Location = strings.Clone(properties.after("location "))
	d.partition.Recorded = schema.RecordedIn(func(key string) string { return properties.after(key + " ") })
	for _, column := range d.table.PartitionColumns {
		d.partition.Values = append(d.partition.Values, strings.Clone(n.child("partition values:").after(column+" ")))
	}
	if class := properties.after("file.inputformat "); class != "" && class != d.table.InputFormat && d.table.Format != hive.Iceberg {
		d.partition.Format = schema.FormatOf(class)
	}
	if class := properties.after("serialization.lib "); class != d.table.Storage.SerDe {
		d.partition.SerDe = strings.Clone(class)
	}
	return d
}

func tableFrom(name string, properties *node) *hive.Table {
	property := func(key string) string { return properties.after(key + " ") }
	table := &hive.Table{
		Name:             name,
		Location:         property("location"),
		InputFormat:      property("file.inputformat"),
		Columns:          fields(property("columns"), ","),
		PartitionColumns: fields(property("partition_columns"), "/"),
		Buckets:          count(property("bucket_count")),
	}
	schema.ApplyProperties(table, property)
	all := map[string]string{}
	for _, line := range properties.all() {
		key, value, _ := strings.Cut(line.text, " ")
		all[key] = value
	}
	table.Storage = schema.StorageOf(all)
	return table
}

func fields(list, separator string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(strings.ToLower(list), separator)
}

// count reads a figure for which Hive writes -1, or nothing, when it has none.
func count(text string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return max(n, 0)
}

// fetched returns what a Fetch Operator reads. Of an unpartitioned table the
// plan says nothing there, not even the name.
func fetched(fetch *node) hive.Scan {
	var scan hive.Scan
	for _, child := range fetch.child("Partition Description:").all() {
		if d := child.described; d != nil {
			scan.Table = d.table
			scan.Partitions = append(scan.Partitions, d.partition)
		}
	}
	return scan
}
