package storage

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

const (
	serDes     = "org.apache.hadoop.hive.serde2."
	wholeFiles = "split combine rewrite damages respread"
	damaged    = "rewrite damages"
	doubted    = "rewrite"
)

// tableOf returns a table changed by words such as "nested", "serde=CLASS" and "PROPERTY=VALUE".
func tableOf(format hive.Format, words ...string) *hive.Table {
	table := &hive.Table{Format: format, Storage: hive.DefaultStorage(format)}
	for _, word := range words {
		switch name, value, _ := strings.Cut(word, "="); name {
		case "serde":
			table.Storage.SerDe = value
		case "output":
			table.Storage.OutputFormat = value
		case "nested":
			table.Storage.NestedOrBinary = true
		case "skewed":
			table.Storage.ListBucketed = true
		case "insert-only":
			table.Transactions = hive.InsertOnly
		case "unrecorded":
			table.Storage = nil
		default:
			table.Storage.Note(name, value)
		}
	}
	return table
}

func ruledOut(t Tolerance) string {
	var words []string
	for i, is := range []bool{t.NoSplit != "", t.NoCombine != "", t.NoRewrite != "", t.Damages, t.NoRespread != ""} {
		if is {
			words = append(words, strings.Fields(wholeFiles)[i])
		}
	}
	return strings.Join(words, " ")
}

func TestWhatATablesFormRulesOut(t *testing.T) {
	const columnar = "serde=" + serDes + "columnar.ColumnarSerDe"
	for format, forms := range map[hive.Format]map[string]string{
		hive.Text: {
			"":                                    "",
			"unrecorded":                          wholeFiles,
			"skip.header.line.count=1":            "combine rewrite damages respread",
			"skip.header.line.count=2":            wholeFiles,
			"skip.footer.line.count=1":            wholeFiles,
			"textinputformat.record.delimiter=##": wholeFiles,

			"skip.header.line.count=0 skip.footer.line.count=0": "",
			"skip.header.line.count=1 skip.footer.line.count=1": wholeFiles,

			"serde=com.example.SerDe":           "split combine rewrite damages",
			"serde=" + serDes + "OpenCSVSerde":  damaged,
			"serde=" + serDes + "JsonSerDe":     damaged,
			"output=com.example.Output":         damaged,
			"skewed":                            damaged,
			"serialization.encoding=ISO-8859-1": damaged,
			"serialization.encoding=UTF-8":      "",
			"serialization.encoding=utf8":       "",
			"timestamp.formats=millis":          damaged,
			`escape.delim=\`:                    damaged,
			"line.delim=|":                      damaged,
			`line.delim=\n`:                     "",
			"line.delim=10":                     "",

			`escape.delim=\ serialization.escape.crlf=true`: doubted,

			"nested":                         doubted,
			"mapred.output.compress=true":    doubted,
			"serialization.null.format=0":    doubted,
			"serialization.null.format=":     "",
			`serialization.null.format=\N`:   "",
			`serialization.null.format=\\N`:  "",
			"serialization.null.format=NULL": "",
			"serialization.null.format=null": "",
			"mapkey.delim=:":                 "",

			"serialization.last.column.takes.rest=true": doubted,
		},
		hive.Sequence: {
			"": "", "skip.header.line.count=1": wholeFiles, "line.delim=|": "", `escape.delim=\`: doubted, "field.delim=-": doubted,
			"timestamp.formats=millis": damaged,
		},
		hive.RCFile: {
			"": "", "field.delim=-": "", "serialization.encoding=GBK": "", "serialization.null.format=0": "", "hive.io.rcfile.own=1": doubted,
			columnar: "", columnar + " field.delim=-": doubted, columnar + " serialization.encoding=GBK": damaged,
		},
		hive.ORC: {
			"": "", "nested": "", "orc.compress=ZLIB": "", "orc.force.positional.evolution=true": doubted, "insert-only": doubted, "skewed": damaged,
		},
		hive.Parquet:    {"": "", "nested": doubted, "parquet.compression=SNAPPY": "", "parquet.column.index.access=true": doubted},
		hive.Avro:       {"": "", "nested": doubted, "avro.output.codec=snappy": "", "avro.schema.url=/s.avsc": doubted},
		hive.Iceberg:    {"": wholeFiles},
		hive.Unfamiliar: {"": wholeFiles},
	} {
		for words, want := range forms {
			if got := ruledOut(OfTable(tableOf(format, strings.Fields(words)...), nil)); got != want {
				t.Errorf("%s %s rules out %q, want %q", format, words, got, want)
			}
		}
	}
}

func TestADelimiterIsSafeUnlessAValueMayHoldIt(t *testing.T) {
	for want, delimiters := range map[string][]string{
		"": {",", ";", "|", "^", "~", "#", "@", "!", "&", "*", "\t", `\t`, "\x01", `\u0001`, `\u0008`, "\x1f", `\u001F`, `\u001c`, "1", "9"},
		// Numbers and times hold the first six, base64 the next three, and \N the two after.
		doubted: {" ", "-", ".", ":", "E", "0", "+", "/", "=", `\`, "N", "\n", "\r", `\u0000`, `\u000A`, ",,", "44", ""},
	} {
		for _, delimiter := range delimiters {
			for _, key := range []string{"field.delim", "serialization.format"} {
				if got := ruledOut(OfTable(tableOf(hive.Text, key+"="+delimiter), nil)); got != want {
					t.Errorf("%s=%q rules out %q, want %q", key, delimiter, got, want)
				}
			}
		}
	}
}

func TestASessionsRecordDelimiterReachesOnlyText(t *testing.T) {
	session, headed := conf.Values{conf.RecordDelimiter.Name: "#"}, tableOf(hive.Text, "skip.header.line.count=1")
	for table, want := range map[*hive.Table]string{tableOf(hive.Text): wholeFiles, headed: wholeFiles, tableOf(hive.ORC): ""} {
		if got := ruledOut(OfTable(table, session)); got != want {
			t.Errorf("%s %v rules out %q, want %q", table.Format, table.Storage.Properties, got, want)
		}
	}
	if !headed.Storage.Skips(hive.HeaderLines) {
		t.Error("the table has lost its header")
	}
}

func TestOnePartitionRulesOutOtherSplits(t *testing.T) {
	for name, c := range map[string]struct {
		partition hive.Partition
		want      string
	}{
		"like the table":    {hive.Partition{}, doubted},
		"a known format":    {hive.Partition{Format: hive.ORC}, doubted},
		"a known SerDe":     {hive.Partition{SerDe: serDes + "OpenCSVSerde"}, doubted},
		"an unknown format": {hive.Partition{Format: hive.Unfamiliar}, "split combine rewrite"},
		"an unknown SerDe":  {hive.Partition{SerDe: "com.example.SerDe"}, "split combine rewrite"},
	} {
		input := &hive.Input{
			Table: tableOf(hive.Text, "nested"), Partitions: []hive.Partition{{}, c.partition},
		}
		if got := ruledOut(OfInput(input, nil)); got != c.want {
			t.Errorf("%s rules out %q, want %q", name, got, c.want)
		}
	}
}

func TestTablesThatHiveDoesNotMerge(t *testing.T) {
	for want, table := range map[string]hive.Table{
		"an Iceberg table": {Format: hive.Iceberg}, "an ACID table": {Transactions: hive.FullACID},
		"a bucketed table": {Buckets: 1}, "a sorted table": {Sorted: true}, "an insert-only table": {Transactions: hive.InsertOnly}, "": {Format: hive.ORC},
	} {
		if got := MergeObstacle(&table); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestStoresAreToldByTheirScheme(t *testing.T) {
	for location, want := range map[string]struct{ copies, blobStore bool }{
		"s3a://b/t": {true, true}, "s3://b/t": {true, true}, "s3n://b/t": {true, true}, "gs://b/t": {true, false}, "wasbs://b/t": {true, false},
		"abfs://b/t": {}, "abfss://b/t": {}, "hdfs://s3a/t": {}, "file:/t": {}, "": {},
	} {
		for _, table := range []*hive.Table{{Location: location}, {Home: location}} {
			if place := Place(table); CopiesToRename(place) != want.copies || InBlobStore(place, nil) != want.blobStore {
				t.Errorf("%q: want %+v", location, want)
			}
		}
	}
	own := conf.Values{conf.StoreSchemes.Name: "s3a, gs"}
	if !InBlobStore("gs://b/t", own) || InBlobStore("s3://b/t", own) || InBlobStore("gs", own) {
		t.Error("the session's schemes are not followed")
	}
	if got := Place(&hive.Table{Location: "s3a://b/t", Home: "hdfs://nn/dw"}); got != "s3a://b/t" {
		t.Errorf("a table with its own location lies in %s", got)
	}
}
