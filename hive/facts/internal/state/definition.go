package state

import (
	"cmp"
	"maps"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/internal/clause"
)

// definedTable returns the table that a CREATE TABLE statement describes.
func definedTable(name string, d *clause.Definition) *hive.Table {
	t := &hive.Table{
		Name: name, External: d.External, InputFormat: cmp.Or(d.StoredBy, d.StoredAs, "textfile"),
		Columns: d.Columns, PartitionColumns: d.PartitionColumns, Buckets: int64(d.Buckets), Sorted: d.Sorted, Types: d.Types,
	}
	schema.ApplyProperties(t, func(key string) string { return d.Properties[key] })
	t.Storage = redefined(hive.DefaultStorage(t.Format), d)
	return t
}

// redefined returns the storage with what a CREATE TABLE statement says on top.
func redefined(s *hive.Storage, d *clause.Definition) *hive.Storage {
	if s == nil {
		return nil
	}
	out := *s
	out.Properties = maps.Clone(s.Properties)
	out.SerDe, out.OutputFormat = cmp.Or(d.SerDe, s.SerDe), cmp.Or(d.OutputFormat, s.OutputFormat)
	if d.StoredAs == "jsonfile" {
		out.SerDe = "org.apache.hadoop.hive.serde2.JsonSerDe"
	}
	out.NestedOrBinary, out.ListBucketed = s.NestedOrBinary || d.NestedOrBinary, s.ListBucketed || d.ListBucketed
	for _, properties := range []map[string]string{d.SerDeProperties, d.Properties} {
		for key, value := range properties {
			out.Note(key, value)
		}
	}
	return &out
}
