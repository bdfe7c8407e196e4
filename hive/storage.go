package hive

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
)

// Storage is how a table's rows become bytes, and its bytes rows.
type Storage struct {
	SerDe        string `json:"serde"`
	OutputFormat string `json:"output_format"`
	// NestedOrBinary is true where a column of a table on the server is binary, an array, a map, a struct or a union.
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

const (
	textSerDe     = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
	hiveFormats   = "org.apache.hadoop.hive.ql.io."
	hadoopFormats = "org.apache.hadoop.mapred."
)

// nativeForms holds, for each format, the SerDes that write back what they have
// read and the output formats that write it, Hive's default first. Other SerDes
// lose data: JSON drops unknown fields, OpenCSV eats backslashes, and a regex cannot write.
var nativeForms = map[Format]struct{ serDes, outputFormats []string }{
	Text: {
		[]string{textSerDe},
		[]string{hiveFormats + "HiveIgnoreKeyTextOutputFormat", hiveFormats + "IgnoreKeyTextOutputFormat"},
	},
	Sequence: {
		[]string{textSerDe, "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe"},
		[]string{hiveFormats + "HiveSequenceFileOutputFormat", hadoopFormats + "SequenceFileOutputFormat"},
	},
	RCFile: {
		[]string{"org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe", "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe"},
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

// WholeFilesOnly says why the table's rows may depend on where its files begin and end, or returns "".
func (t *Table) WholeFilesOnly(settings conf.Values) string {
	if t.Storage == nil {
		return "is stored in a way that is not known: the script alters it, or the snapshot does not tell"
	}
	_, native := nativeForms[t.Format]
	_, ownDelimiter := t.Storage.Properties[conf.RecordDelimiter.Name]
	switch {
	case !native:
		return "has an input format or storage handler that hiveset has not been tested on"
	case t.Storage.Skips(HeaderLines) || t.Storage.Skips(FooterLines):
		return "skips header or footer lines of each file"
	case t.Format == Text && (ownDelimiter || settings.Text(conf.RecordDelimiter) != ""):
		return "is read with its own record delimiter"
	}
	return ""
}

// otherRowSerDes make each row from one record, though they may not write it back.
var otherRowSerDes = []string{
	"org.apache.hadoop.hive.serde2.JsonSerDe", "org.apache.hive.hcatalog.data.JsonSerDe", "org.apache.hadoop.hive.serde2.OpenCSVSerde",
	"org.apache.hadoop.hive.serde2.RegexSerDe", "org.apache.hadoop.hive.contrib.serde2.RegexSerDe",
	"org.openx.data.jsonserde.JsonSerDe",
	"org.apache.hadoop.hive.serde2.MultiDelimitSerDe", "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe",
}

// ReadsRowByRow reports a SerDe that is known to make each row from one record.
func ReadsRowByRow(serDe string) bool {
	for _, form := range nativeForms {
		if slices.Contains(form.serDes, serDe) {
			return true
		}
	}
	return slices.Contains(otherRowSerDes, serDe)
}

// NativeForms returns the SerDes that write back what they have read of the format, and the output formats that
// write it. It returns none for a format that hiveset has not been tested on.
func (f Format) NativeForms() (serDes, outputFormats []string) {
	return nativeForms[f].serDes, nativeForms[f].outputFormats
}
