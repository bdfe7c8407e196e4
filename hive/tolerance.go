package hive

import (
	"maps"
	"regexp"
	"slices"
	"strings"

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
	// NoRewrite is why they may not be read and written again unchecked, as a merge does.
	NoRewrite string
	// Damages is true where a rewrite is not worth checking: it is known to
	// change rows, or to lose what a query does not show.
	Damages bool
	// NoRespread is why the same rows may not be written to other files.
	NoRespread string
}

// Tolerance returns the table's, under a session's settings.
func (t *Table) Tolerance(settings conf.Values) Tolerance {
	storage := t.Storage
	if reason := t.wholeFilesOnly(settings); reason != "" {
		tolerance := Tolerance{NoSplit: reason, NoCombine: reason, NoRewrite: reason, Damages: true, NoRespread: reason}
		// The first split always takes a whole line. Hive 4 reads the header as a row when it combines.
		if t.Format == Text && t.withoutOneHeader().wholeFilesOnly(settings) == "" {
			tolerance.NoSplit = ""
		}
		return tolerance
	}
	var tolerance Tolerance
	if !readsRowByRow(storage.SerDe) {
		tolerance.NoSplit = "has a SerDe that hiveset does not know (" + storage.SerDe + ")"
		tolerance.NoCombine = tolerance.NoSplit
	}
	if tolerance.NoRewrite = t.damage(); tolerance.NoRewrite != "" {
		tolerance.Damages = true
	} else {
		tolerance.NoRewrite = t.doubt()
	}
	return tolerance
}

func (t *Table) withoutOneHeader() *Table {
	if t.Storage == nil || t.Storage.Properties[HeaderLines] != "1" {
		return t
	}
	table, storage := *t, *t.Storage
	table.Storage, storage.Properties = &storage, maps.Clone(storage.Properties)
	delete(storage.Properties, HeaderLines)
	return &table
}

// wholeFilesOnly says why the table's rows may depend on where its files begin and end.
func (t *Table) wholeFilesOnly(settings conf.Values) string {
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
	hiveJSONSerDe, "org.apache.hive.hcatalog.data.JsonSerDe", "org.apache.hadoop.hive.serde2.OpenCSVSerde",
	"org.apache.hadoop.hive.serde2.RegexSerDe", "org.apache.hadoop.hive.contrib.serde2.RegexSerDe",
	"org.apache.hadoop.hive.serde2.MultiDelimitSerDe", "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe",
}

func readsRowByRow(serDe string) bool {
	for _, form := range nativeForms {
		if slices.Contains(form.serDes, serDe) {
			return true
		}
	}
	return slices.Contains(otherRowSerDes, serDe)
}

func (s *Storage) delimited() bool { return s.SerDe == lazySerDe || s.SerDe == columnarSerDe }

// damage says what a rewrite is known to change.
func (t *Table) damage() string {
	storage, form := t.Storage, nativeForms[t.Format]
	property := storage.Properties
	encoding := strings.ReplaceAll(property["serialization.encoding"], "-", "")
	switch {
	case !slices.Contains(form.serDes, storage.SerDe):
		return "has a SerDe that may not write back what it reads"
	case !slices.Contains(form.outputFormats, storage.OutputFormat):
		return "has an output format that is not its input format"
	case storage.ListBucketed:
		return "keeps skewed values in directories of their own"
	case !storage.delimited():
		return ""
	case encoding != "" && !strings.EqualFold(encoding, "utf8"):
		return "has text that is not UTF-8, which may not survive being recoded"
	case t.Format == Text && property["escape.delim"] != "" && !strings.EqualFold(property[escapeLineEnds], "true"):
		return "reads escaped line ends, which Hive writes back unescaped"
	case t.Format == Text && !slices.Contains([]string{"", "\n", `\n`, "10"}, property["line.delim"]):
		return "ends its lines in a way that Hive writes but does not read"
	case property["timestamp.formats"] != "":
		return "reads timestamps in a form that Hive does not write"
	}
	return ""
}

const escapeLineEnds = "serialization.escape.crlf"

// A delimiter is safe if no number, time, base64 or \N holds it. DESCRIBE
// prints a control character escaped, and a delimiter may be given by its code.
var safeDelimiter = regexp.MustCompile(`^(?:[\x01-\x09\x1c-\x1f,;|^~#@!&*]|\\t|\\u000[1-8]|\\u001[C-Fc-f]|[1-9])$`)

// doubt says why a rewrite that is not known to change rows is not known to keep them either.
func (t *Table) doubt() string {
	storage := t.Storage
	for _, key := range slices.Sorted(maps.Keys(storage.Properties)) {
		if !storage.harmless(key) {
			return "has the property " + key + ", whose effect on a rewrite is not known"
		}
	}
	switch {
	// Hive 3's vectorized Parquet reader repeats the element before a NULL, text
	// reads [NULL] back as NULL, and Hive 4 writes NULL for bytes that are not base64.
	case storage.NestedOrBinary && t.Format != ORC:
		return "has nested or binary columns, which Hive does not always write back as it read them"
	case t.Transactions == InsertOnly:
		return "is insert-only"
	}
	return ""
}

func (s *Storage) harmless(key string) bool {
	value := s.Properties[key]
	switch {
	case strings.HasPrefix(key, "orc."):
		return !strings.Contains(key, "evolution")
	case strings.HasPrefix(key, "parquet."):
		return !strings.Contains(key, "access")
	case key == HeaderLines, key == FooterLines, key == "serialization.encoding", key == "line.delim", key == conf.AvroCodec:
		return true // What these may not be has been ruled out.
	case !s.delimited():
		return strings.HasSuffix(key, ".delim") || strings.HasPrefix(key, "serialization.")
	case key == "serialization.null.format":
		return slices.Contains([]string{"", `\N`, `\\N`, "NULL", "null"}, value)
	case key == "serialization.format", key == "field.delim":
		return safeDelimiter.MatchString(value)
	}
	return strings.HasSuffix(key, ".delim") && key != "escape.delim" // The others part nested values.
}

// Tolerance returns that of the table, less what the partitions and files that are read rule out.
func (in *Input) Tolerance(settings conf.Values) Tolerance {
	tolerance := in.Table.Tolerance(settings)
	rule := func(reason string) Tolerance {
		tolerance.NoSplit, tolerance.NoCombine = reason, reason
		return tolerance
	}
	for i := range in.Partitions {
		p := &in.Partitions[i]
		if _, native := nativeForms[p.Format]; p.Format != "" && !native || p.SerDe != "" && !readsRowByRow(p.SerDe) {
			return rule("has a partition whose format or SerDe hiveset does not know")
		}
	}
	for i := range in.Directories {
		if slices.Contains(in.Directories[i].Codecs, Bzip2) {
			return rule("has bzip2 files, at whose splits Hadoop has lost and repeated lines (HADOOP-18400)")
		}
	}
	return tolerance
}
