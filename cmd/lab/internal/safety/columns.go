package safety

import (
	"fmt"
	"strings"
)

// column is a column beside the two that every table has: id, which is unique, and k, which has three values.
type column struct {
	name, hiveType string
	// value computes the column from id, for files that Hive writes.
	value string
	// raw is what another program puts in a text file, row after row.
	raw []string
}

// columnSet is columns that fail in like ways.
type columnSet struct {
	trait
	columns []column
	// needsTypes rules out tables that hold only strings.
	needsTypes bool
}

var (
	plainColumns = columnSet{trait: ordinary("plain"), columns: []column{
		{"word", "STRING", "md5(cast(id AS STRING))", []string{"north", "south-south-east", "west"}},
	}}
	newlineColumns = columnSet{trait: hazard("newlines"), columns: []column{
		cycle("memo", "STRING", `'one\ntwo', 'cr\rlf\r\n', 'last\n', 'a\001b', 'none'`, `one\ntwo`, `cr\r`, "none"),
	}}
	punctuationColumns = columnSet{trait: hazard("punctuation"), columns: []column{
		cycle("note", "STRING", `'a,b|c', 'say "hi"', 'it\'s', 'C:\\\\new\\\\dir', '', NULL, ' x\ty ', '\\N', 'é€'`,
			"a,b", `say "hi"`, `C:\new\\dir`, "", `\N`, `\\N`, "NULL", "caf\xe9", "é€"),
	}}
	timeColumns = columnSet{trait: hazard("times"), columns: []column{
		cycle("seen", "TIMESTAMP",
			`'2021-03-14 02:30:00.123456789', '1969-12-31 23:59:59.5', '1500-03-01 12:00:00', '1582-10-10 00:00:00', NULL`,
			"2021-03-14 02:30:00", "1969-12-31 23:59:59.5", "1500-03-01 12:00:00", "yesterday"),
		cycle("born", "DATE", `'2024-02-29', '0001-01-01', '1582-10-10', NULL`, "2024-02-29", "1582-10-10", "2023-02-30"),
	}}
	mapColumns = columnSet{trait: hazard("maps-and-structs"), needsTypes: true, columns: []column{
		{"counts", "MAP<STRING,INT>", `map('a', IF(id % 3 = 0, NULL, 1), 'b', cast(id AS INT))`,
			[]string{"a\x031\x02b\x03\\N", "a", `\N`}},
		{"pair", "STRUCT<x:INT,y:STRING>", `named_struct('x', IF(id % 2 = 0, NULL, 1), 'y', IF(id % 3 = 0, NULL, 'y'))`,
			[]string{"1\x02y", "\\N\x02\\N", "2", `\N`}},
	}}
	columnSets = []columnSet{
		plainColumns,
		newlineColumns,
		{trait: ordinary("numbers"), columns: []column{
			cycle("price", "DECIMAL(20,6)", `'0.000001', '-99999999999999.999999', '1.10', NULL`, "1.1234567", "1e3", "", "-0.50"),
			cycle("ratio", "DOUBLE", `'0.1', '1e-300', '-1.7976931348623157E308', 'NaN', NULL`, "0.1", "-0.0", "Infinity", "n/a"),
		}},
		punctuationColumns,
		timeColumns,
		{trait: hazard("binary"), needsTypes: true, columns: []column{
			{"bytes", "BINARY", `unhex(array('00FF0A', '00', '5C4E', '61626364', NULL)[pmod(cast(id AS INT), 5)])`,
				[]string{"AP8K", "not-base64!", "\xff\xfe", "YWJjZA==", `\N`}},
		}},
		{trait: hazard("arrays"), needsTypes: true, columns: []column{
			{"tags", "ARRAY<STRING>", `array(concat('t', id), IF(id % 2 = 0, NULL, ''), 'z')`,
				[]string{"a\x02\\N\x02c", "", "\x02", `\N`}},
		}},
		mapColumns,
	}
)

// cycle returns a column that goes round a list of HQL literals.
func cycle(name, hiveType, literals string, raw ...string) column {
	count := strings.Count(literals, ", ") + 1
	return column{name, hiveType, fmt.Sprintf("cast(array(%s)[pmod(cast(id AS INT), %d)] AS %s)", literals, count, hiveType), raw}
}

// declare lists columns for CREATE TABLE, each after a comma.
func declare(columns []column, asStrings bool) (list string) {
	for _, c := range columns {
		if asStrings {
			c.hiveType = "STRING"
		}
		list += ", " + c.name + " " + c.hiveType
	}
	return list
}
