package safety

import (
	"slices"
	"strings"
)

// form is a way to store a table.
type form struct {
	trait
	// clause follows the columns and partitions in CREATE TABLE.
	clause string
	// codec compresses what Hive writes.
	codec string
	// text is how another program writes the files; nil if only Hive can.
	text *textLayout
	// alter changes the table between two partitions, so that the first is stored otherwise.
	alter string
	// view hides the table behind a query, in which {source} is its name.
	view string

	readOnly, partitioned, bucketed, sorted, stringsOnly, holdsNewlines bool
}

type textLayout struct {
	separator, terminator string
	header, footer        string
	escape                *strings.Replacer
	quote                 string
}

const (
	delimited = "ROW FORMAT DELIMITED FIELDS TERMINATED BY "
	serde     = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2."
	lazySerde = serde + "lazy.LazySimpleSerDe' WITH SERDEPROPERTIES "
	gzipCodec = "GzipCodec"
)

var (
	defaultLayout = &textLayout{separator: "\x01", terminator: "\n"}
	commaLayout   = &textLayout{separator: ",", terminator: "\n"}
	plainText     = form{trait: ordinary("text"), clause: "STORED AS TEXTFILE", text: defaultLayout}
)

// commonForms can be read, written and repaired.
var commonForms = []form{
	plainText,
	{trait: ordinary("pipes"), clause: delimited + "'|'", text: &textLayout{separator: "|", terminator: "\n"}},
	{trait: ordinary("gzip"), clause: "STORED AS TEXTFILE", codec: gzipCodec, text: defaultLayout},
	{trait: ordinary("bzip2"), clause: "STORED AS TEXTFILE", codec: "BZip2Codec"},
	{trait: ordinary("sequence"), clause: "STORED AS SEQUENCEFILE"},
	{trait: ordinary("rcfile"), clause: "STORED AS RCFILE", holdsNewlines: true},
	{trait: ordinary("avro"), clause: "STORED AS AVRO", holdsNewlines: true},
	{trait: ordinary("orc"), clause: "STORED AS ORC", holdsNewlines: true},
	{trait: ordinary("parquet"), clause: "STORED AS PARQUET", holdsNewlines: true},
	{trait: hazard("escapes"), clause: delimited + `',' ESCAPED BY '\\'`,
		text: &textLayout{separator: ",", terminator: "\n", escape: strings.NewReplacer(",", `\,`)}},
	{trait: hazard("header"), clause: delimited + "',' TBLPROPERTIES ('skip.header.line.count'='1')",
		text: &textLayout{separator: ",", terminator: "\n", header: "id,k\n"}},
	{trait: hazard("opencsv"), clause: serde + "OpenCSVSerde'", stringsOnly: true,
		text: &textLayout{separator: ",", terminator: "\n", quote: `"`, escape: strings.NewReplacer(`"`, `\"`, `\`, `\\`)}},
}

// fragileForms are no harder to read than plain text, but may not give back what is written to them.
var fragileForms = []form{
	{trait: hazard("spaces"), clause: lazySerde + `('field.delim'=' ', 'timestamp.formats'="yyyy-MM-dd'T'HH:mm:ss")`,
		text: &textLayout{separator: " ", terminator: "\n", escape: strings.NewReplacer(" ", "T")}},
	{trait: hazard("latin1"), clause: lazySerde + "('serialization.encoding'='ISO-8859-1')", text: defaultLayout},
	{trait: hazard("empty-null"), clause: delimited + "',' NULL DEFINED AS ''", text: commaLayout},
	{trait: hazard("bucketed"), clause: "CLUSTERED BY (id) INTO 3 BUCKETS STORED AS ORC", bucketed: true},
	{trait: hazard("sorted-buckets"), clause: "CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS", bucketed: true, sorted: true},
}

// foreignForms are not made by one insert.
var foreignForms = []form{
	{trait: hazard("footer"), readOnly: true,
		clause: delimited + "',' TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'='1')",
		text:   &textLayout{separator: ",", terminator: "\n", header: "id,k\n", footer: "-1,0\n"}},
	{trait: hazard("record-delimiter"), readOnly: true,
		clause: delimited + "',' TBLPROPERTIES ('textinputformat.record.delimiter'='~~')",
		text:   &textLayout{separator: ",", terminator: "~~"}},
	{trait: hazard("regex"), readOnly: true, stringsOnly: true,
		clause: serde + "RegexSerDe' WITH SERDEPROPERTIES ('input.regex'='{regex}')",
		text:   &textLayout{separator: "#", terminator: "\n"}},
	{trait: hazard("other-output-format"), readOnly: true, text: commaLayout,
		clause: delimited + "',' STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'" +
			" OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat'"},
	{trait: hazard("mixed-formats"), partitioned: true, clause: "STORED AS SEQUENCEFILE", alter: "SET FILEFORMAT RCFILE"},
	{trait: hazard("mixed-delimiters"), partitioned: true, clause: delimited + "'|'",
		alter: "SET SERDEPROPERTIES ('field.delim'='#')"},
}

var (
	targetForms = slices.Concat(commonForms, fragileForms)
	tableForms  = slices.Concat(commonForms, fragileForms, foreignForms)
	sourceForms = slices.Concat(commonForms, foreignForms, []form{
		{trait: ordinary("partitioned"), partitioned: true, text: defaultLayout},
		{trait: hazard("sampling-view"), text: defaultLayout, view: "SELECT * FROM {source} TABLESAMPLE (5 ROWS)"},
		{trait: hazard("limiting-view"), text: defaultLayout, view: "SELECT * FROM {source} LIMIT 20"},
	})
)

// holds reports whether the rows of a table stay whole with these columns in them.
func (f form) holds(set columnSet) bool {
	if set.name == newlineColumns.name {
		return f.holdsNewlines
	}
	return !f.stringsOnly || !set.needsTypes
}

// compression returns the statements that turn the form's codec on or off.
func (f form) compression() string {
	if f.codec == "" {
		return "SET hive.exec.compress.output=false;\n"
	}
	return "SET hive.exec.compress.output=true;\n" +
		"SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress." + f.codec + ";\n"
}
