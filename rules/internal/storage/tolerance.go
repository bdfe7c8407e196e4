// Package storage says what a table's format and file system let a setting or a repair do to its files.
package storage

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// Tolerance says what can be done to a table's files with its rows staying the
// same. Each reason is "" where that is known, and else ends the sentence
// "the table ...". Whatever is not known to be safe has a reason.
type Tolerance struct {
	// NoSplit is why its files may not be cut at other places.
	NoSplit string
	// NoCombine is why they may not be read through another input format.
	NoCombine string
	// NoRewrite is why they may not be read and written again unchecked, and NoMerge why not even those that Hive has just written.
	NoRewrite, NoMerge string
	// Damages is true where a rewrite is not worth checking: it is known to
	// change rows, or to lose what a query does not show.
	Damages bool
	// NoRespread is why the same rows may not be written to other files.
	NoRespread string
}

// OfTable returns a table's tolerance, under a session's settings.
func OfTable(t *hive.Table, settings conf.Values) Tolerance {
	storage := t.Storage
	if reason := t.WholeFilesOnly(settings); reason != "" {
		tolerance := Tolerance{NoSplit: reason, NoCombine: reason, NoRewrite: reason, NoMerge: reason, Damages: true, NoRespread: reason}
		// The first split always takes a whole line. Hive 4 reads the header as a row when it combines.
		if t.Format == hive.Text && withoutOneHeader(t).WholeFilesOnly(settings) == "" {
			tolerance.NoSplit = ""
		}
		return tolerance
	}
	var tolerance Tolerance
	if !hive.ReadsRowByRow(storage.SerDe) {
		tolerance.NoSplit = "has a SerDe that hiveset does not know (" + storage.SerDe + ")"
		tolerance.NoCombine = tolerance.NoSplit
	}
	known := damage(t)
	tolerance.Damages, tolerance.NoMerge = known != "", cmp.Or(known, oddProperty(storage))
	tolerance.NoRewrite = cmp.Or(tolerance.NoMerge, doubt(t))
	return tolerance
}

func withoutOneHeader(t *hive.Table) *hive.Table {
	if t.Storage == nil || t.Storage.Properties[hive.HeaderLines] != "1" {
		return t
	}
	table, storage := *t, *t.Storage
	table.Storage, storage.Properties = &storage, maps.Clone(storage.Properties)
	delete(storage.Properties, hive.HeaderLines)
	return &table
}

func delimited(s *hive.Storage) bool {
	return s.SerDe == "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe" ||
		s.SerDe == "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe"
}

// damage says what a rewrite is known to change.
func damage(t *hive.Table) string {
	storage, property := t.Storage, t.Storage.Properties
	serDes, outputFormats := t.Format.NativeForms()
	encoding := strings.ReplaceAll(property["serialization.encoding"], "-", "")
	switch {
	case !slices.Contains(serDes, storage.SerDe):
		return "has a SerDe that may not write back what it reads"
	case !slices.Contains(outputFormats, storage.OutputFormat):
		return "has an output format that is not its input format"
	case storage.ListBucketed:
		return "keeps skewed values in directories of their own"
	case !delimited(storage):
		return ""
	case encoding != "" && !strings.EqualFold(encoding, "utf8"):
		return "has text that is not UTF-8, which may not survive being recoded"
	case t.Format == hive.Text && property["escape.delim"] != "" && !strings.EqualFold(property[escapeLineEnds], "true"):
		return "reads escaped line ends, which Hive writes back unescaped"
	case t.Format == hive.Text && !slices.Contains([]string{"", "\n", `\n`, "10"}, property["line.delim"]):
		return "ends its lines in a way that Hive writes but does not read"
	case property["timestamp.formats"] != "":
		return "reads timestamps in a form that Hive does not write"
	}
	return ""
}

// AvroCodec is a table's property, and a setting too.
const AvroCodec = "avro.output.codec"

const escapeLineEnds = "serialization.escape.crlf"

// A delimiter is safe if no number, time, base64 or \N holds it. DESCRIBE
// prints a control character escaped, and a delimiter may be given by its code.
var safeDelimiter = regexp.MustCompile(`^(?:[\x01-\x09\x1c-\x1f,;|^~#@!&*]|\\t|\\u000[1-8]|\\u001[C-Fc-f]|[1-9])$`)

// oddProperty says why a rewrite that is not known to change rows is not known to keep them either.
func oddProperty(storage *hive.Storage) string {
	for _, key := range slices.Sorted(maps.Keys(storage.Properties)) {
		if !harmless(storage, key) {
			return "has the property " + key + ", whose effect on a rewrite is not known"
		}
	}
	return ""
}

// doubt says what a query may get wrong of files that it did not write.
func doubt(t *hive.Table) string {
	switch {
	// Hive 3's vectorized Parquet reader repeats the element before a NULL, text
	// reads [NULL] back as NULL, and Hive 4 writes NULL for bytes that are not base64.
	case t.Storage.NestedOrBinary && t.Format != hive.ORC:
		return "has nested or binary columns, which Hive does not always write back as it read them"
	case t.Transactions == hive.InsertOnly:
		return "is insert-only"
	}
	return ""
}

func harmless(s *hive.Storage, key string) bool {
	value := s.Properties[key]
	switch {
	case strings.HasPrefix(key, "orc."):
		return !strings.Contains(key, "evolution")
	case strings.HasPrefix(key, "parquet."):
		return !strings.Contains(key, "access")
	case key == hive.HeaderLines, key == hive.FooterLines, key == "serialization.encoding", key == "line.delim", key == AvroCodec:
		return true // What these may not be has been ruled out.
	case !delimited(s):
		return strings.HasSuffix(key, ".delim") || strings.HasPrefix(key, "serialization.")
	case key == "serialization.null.format":
		return slices.Contains([]string{"", `\N`, `\\N`, "NULL", "null"}, value)
	case key == "serialization.format", key == "field.delim":
		return safeDelimiter.MatchString(value)
	}
	return strings.HasSuffix(key, ".delim") && key != "escape.delim" // The others part nested values.
}

// OfInput returns that of the table, less what the partitions that are read rule out.
func OfInput(in *hive.Input, settings conf.Values) Tolerance {
	tolerance := OfTable(in.Table, settings)
	rule := func(reason string) Tolerance {
		tolerance.NoSplit, tolerance.NoCombine = reason, reason
		return tolerance
	}
	for i := range in.Partitions {
		p := &in.Partitions[i]
		if native, _ := p.Format.NativeForms(); p.Format != "" && native == nil || p.SerDe != "" && !hive.ReadsRowByRow(p.SerDe) {
			return rule("has a partition whose format or SerDe hiveset does not know")
		}
	}
	return tolerance
}

// MergeObstacle names what keeps hive.merge.* from acting on the table's new
// files, or returns "".
func MergeObstacle(t *hive.Table) string {
	switch {
	case t.Format == hive.Iceberg:
		return "an Iceberg table"
	case t.Transactions == hive.FullACID:
		return "an ACID table"
	case t.Transactions == hive.InsertOnly:
		return "an insert-only table"
	case t.Buckets > 0:
		return "a bucketed table"
	case t.Sorted:
		return "a sorted table"
	}
	return ""
}

// Place returns a location on the table's file system, or "".
func Place(t *hive.Table) string { return cmp.Or(t.Location, t.Home) }

// CopiesToRename reports a store on which moving a file into its partition copies its bytes.
func CopiesToRename(location string) bool {
	return conf.StoreBlockSize(location) != nil && !strings.HasPrefix(location, "abfs")
}

// InBlobStore reports whether Hive, under the settings, takes a location to be in an object store.
func InBlobStore(location string, settings conf.Values) bool {
	scheme, _, found := strings.Cut(location, ":")
	return found && slices.Contains(strings.Fields(strings.ReplaceAll(settings.Text(conf.StoreSchemes), ",", " ")), scheme)
}
