package hive

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Storage is how a table's rows become bytes, and its bytes rows.
type Storage struct {
	SerDe        string `json:"serde"`
	OutputFormat string `json:"output_format"`
	// NestedOrBinary is true where a column is binary, an array, a map, a struct or a union.
	NestedOrBinary bool `json:"nested_or_binary,omitempty"`
	// ListBucketed is true where skewed values have directories of their own.
	ListBucketed bool `json:"list_bucketed,omitempty"`
	// Properties holds those of the table and of its SerDe that a reader or a writer may act on.
	Properties map[string]string `json:"properties,omitempty"`
}

// Properties that decide which bytes of a file are rows.
const (
	HeaderLines = "skip.header.line.count"
	FooterLines = "skip.footer.line.count"
)

var storagePrefixes = []string{
	"serialization.", "skip.", "timestamp.", "textinputformat.", "orc.", "parquet.", "avro.",
	"hive.serialization.", "hive.lazysimple.", "hive.io.", "hive.exec.", "mapred.", "mapreduce.", "io.",
}

// NestedOrBinary reports such a type in a list of types.
func NestedOrBinary(types string) bool {
	return strings.Contains(types, "<") || strings.Contains(types, "binary")
}

// StorageOf returns the storage of a table with these properties, as a plan lists them.
func StorageOf(properties map[string]string) *Storage {
	s := &Storage{
		SerDe: properties["serialization.lib"], OutputFormat: properties["file.outputformat"],
		NestedOrBinary: NestedOrBinary(properties["columns.types"]),
	}
	for key, value := range properties {
		s.Note(key, value)
	}
	return s
}

// Note keeps a property if it bears on storage. Others may hold secrets.
func (s *Storage) Note(key, value string) {
	bears := strings.HasSuffix(key, ".delim") || slices.ContainsFunc(storagePrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	if !bears || key == "serialization.lib" || key == "serialization.ddl" {
		return
	}
	if s.Properties == nil {
		s.Properties = map[string]string{}
	}
	if conf.IsSecret(key) {
		value = "***"
	}
	s.Properties[strings.Clone(key)] = strings.Clone(value)
}

// Skips reports whether the table passes over lines of each file, as HeaderLines or FooterLines says.
func (s *Storage) Skips(property string) bool {
	return s != nil && strings.Trim(s.Properties[property], "0 ") != ""
}

// StripeBytes returns the size that the table asks of its ORC stripes, or 0.
func (s *Storage) StripeBytes() int64 {
	if s == nil {
		return 0
	}
	bytes, _ := strconv.ParseInt(s.Properties["orc.stripe.size"], 10, 64)
	return min(max(bytes, 0), MostBytes)
}

const (
	lazySerDe     = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
	columnarSerDe = "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe"
	hiveJSONSerDe = "org.apache.hadoop.hive.serde2.JsonSerDe"
	hiveFormats   = "org.apache.hadoop.hive.ql.io."
	hadoopFormats = "org.apache.hadoop.mapred."
)

// nativeForms holds, for each format, the SerDes that write back what they have
// read and the output formats that write it, Hive's default first. Other SerDes
// lose data: JSON drops unknown fields, OpenCSV eats backslashes, and a regex cannot write.
var nativeForms = map[Format]struct{ serDes, outputFormats []string }{
	Text: {
		[]string{lazySerDe},
		[]string{hiveFormats + "HiveIgnoreKeyTextOutputFormat", hiveFormats + "IgnoreKeyTextOutputFormat"},
	},
	Sequence: {
		[]string{lazySerDe, "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe"},
		[]string{hiveFormats + "HiveSequenceFileOutputFormat", hadoopFormats + "SequenceFileOutputFormat"},
	},
	RCFile: {
		[]string{"org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe", columnarSerDe},
		[]string{hiveFormats + "RCFileOutputFormat"},
	},
	Avro:    {[]string{"org.apache.hadoop.hive.serde2.avro.AvroSerDe"}, []string{hiveFormats + "avro.AvroContainerOutputFormat"}},
	ORC:     {[]string{hiveFormats + "orc.OrcSerde"}, []string{hiveFormats + "orc.OrcOutputFormat"}},
	Parquet: {[]string{hiveFormats + "parquet.serde.ParquetHiveSerDe"}, []string{hiveFormats + "parquet.MapredParquetOutputFormat"}},
}

// DefaultStorage returns that of a table of flat columns which names only its format.
func DefaultStorage(format Format) *Storage {
	form, known := nativeForms[format]
	if !known {
		return &Storage{}
	}
	return &Storage{SerDe: form.serDes[0], OutputFormat: form.outputFormats[0]}
}

// Redefined returns the storage with what a CREATE TABLE statement says on top.
func (s *Storage) Redefined(d *hql.Definition) *Storage {
	if s == nil {
		return nil
	}
	out := *s
	out.Properties = maps.Clone(s.Properties)
	out.SerDe, out.OutputFormat = cmp.Or(d.SerDe, s.SerDe), cmp.Or(d.OutputFormat, s.OutputFormat)
	if d.StoredAs == "jsonfile" {
		out.SerDe = hiveJSONSerDe
	}
	out.NestedOrBinary, out.ListBucketed = s.NestedOrBinary || d.NestedOrBinary, s.ListBucketed || d.ListBucketed
	for _, properties := range []map[string]string{d.SerDeProperties, d.Properties} {
		for key, value := range properties {
			out.Note(key, value)
		}
	}
	return &out
}
