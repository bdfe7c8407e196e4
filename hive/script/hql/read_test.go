package hql

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const bom = "\uFEFF"

func mustRead(t interface{ Fatalf(string, ...any) }, src string) *Script {
	script, err := Read([]byte(src))
	if err != nil {
		t.Fatalf("Read(%q): %v", src, err)
	}
	return script
}

func check[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Command{}, "Layout"), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func checkError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: error is %v, want %q", what, err, want)
	}
}

var splitCases = []struct {
	name, src string
	want      []string
}{
	{"empty", " \n;;\n-- nothing\n", nil},
	{"no last semicolon", "use a;;select 1", []string{"use a", "select 1"}},
	{"comment traps", "-- it's; INSERT INTO t\nselect 1 -- \"two;\n, 2; -- don't", []string{"select 1 \n, 2"}},
	{"hash lines", "# it's;\nselect 1\n  # more;\n+ 1;", []string{"select 1\n  \n+ 1"}},
	{"strings", `select 'a;b', "--", 'it\'s', '\\', "'";use b`, []string{`select 'a;b', "--", 'it\'s', '\\', "'"`, "use b"}},
	{"backticks", "select `a``b`, `(dt)?+.+` from t;", []string{"select `a``b`, `(dt)?+.+` from t"}},
	{"block comments", "/* a;\n'b */select/* c /* d */ e */1;", []string{"select 1"}},
	{"hint", "select /*+ MAPJOIN(b) */ 1;", []string{"select /*+ MAPJOIN(b) */ 1"}},
	{"globs", "dfs -ls /a/*;\nset p=/b/*/c;\nADD JAR /c/*.jar;", []string{"dfs -ls /a/*", "set p=/b/*/c", "ADD JAR /c/*.jar"}},
	{"escaped semicolon", `set z=a\;b;`, []string{"set z=a;b"}},
	{"lone quote in SET", "set n=it's;\nselect 'x';", []string{"set n=it's", "select 'x'"}},
	{"SET over lines", "set hivevar:c='a\nb'; -- why\n", []string{"set hivevar:c='a\nb'"}},
	{"bang", "!echo it's; fine\n  !sh ls;\nselect 1 where a\n!= 2;", []string{"!echo it's; fine", "!sh ls", "select 1 where a\n!= 2"}},
	{"delimiter", "!delimiter $$\nselect ';';x$$ use ${d}$$\n!delimiter ;\nuse b;",
		[]string{"!delimiter $$", "select ';';x", "use ${d}", "!delimiter ;", "use b"}},
	{"jinja", "{# it's; #}select {{ f(';') }}, '{{ p['k'] }}';", []string{"select {{ f(';') }}, '{{ p['k'] }}'"}},
	{"jinja tags", "{% if a %}\nuse a;\n{% endif %}\nuse b;\n{% endfor %}", []string{"{% if a %}\nuse a", "use b"}},
	{"braces in strings", "select '{{', '{%';select '}}';", []string{"select '{{', '{%'", "select '}}'"}},
	{"BOMs", bom + "# a;\nuse a;" + bom + "use b;\n" + bom + "!quit", []string{"use a", "use b", "!quit"}},
	{"BOM as data", "select '" + bom + "';", []string{"select '" + bom + "'"}},
	{"CRLF and CR", "select 1 -- a\r\n, 'x\r\ny';\r\n-- b\ruse b", []string{"select 1 \n, 'x\ny'", "use b"}},
	{"GBK comment", "-- \xd6\xd0\xd5\x5c\nuse a; /* \xb0\x60 */ use b", []string{"use a", "use b"}},
	{"GBK trail bytes", "select '\xd6\xd0\xd5\x5c' `\xb0\x60`;use b", []string{"select '\xd6\xd0\xd5\x5c' `\xb0\x60`", "use b"}},
	{"UTF-8 before an escape", `select '中\';';use b`, []string{`select '中\';'`, "use b"}},
	{"markers in a string", "select '\n-- hiveset:end\n';", []string{"select '\n-- hiveset:end\n'"}},
}

func TestReadSplits(t *testing.T) {
	for _, c := range splitCases {
		var got []string
		for _, s := range mustRead(t, c.src).Statements {
			got = append(got, s.Text)
		}
		check(t, c.name, got, c.want)
	}
}

func TestReadPositionsAndIgnores(t *testing.T) {
	script := mustRead(t, bom+"select '中'; use a; -- hiveset:ignore one\r\n"+
		"-- HiveSet:ignore Two , three because it is small\r\n"+
		"-- hiveset:begin v1\r\nSET a=1;\r\n-- hiveset:end\r\n"+
		"  select 2 --hiveset:ignore four\r\n; -- hiveset:ignore five\r\n"+
		"/* c */ use b")
	check(t, "statements", script.Statements, []Statement{
		{Position: Position{1, 1}, Text: "select '中'"},
		{Position: Position{1, 13}, Text: "use a", Ignores: []string{"one"}},
		{Position: Position{4, 1}, Text: "SET a=1", Generated: true},
		{Position: Position{6, 3}, Text: "select 2", Ignores: []string{"two", "three", "four", "five"}},
		{Position: Position{8, 9}, Text: "use b"},
	})
}

func TestReadRefuses(t *testing.T) {
	const begin, end = "-- hiveset:begin v1\n", "-- hiveset:end\n"
	for src, want := range map[string]string{
		"\xff\xfeu\x00":                       "is UTF-16",
		"\xfe\xff\x00u":                       "is UTF-16",
		"\xff\xfe\x00\x00u\x00\x00\x00":       "is UTF-32",
		"u\x00s\x00e\x00":                     "binary, UTF-16",
		"use a;\nselect 'x;":                  "line 2, column 8: unterminated quote",
		"select `x":                           "line 1, column 8: unterminated backtick",
		"use a; /* b /* c */":                 "line 1, column 8: unterminated comment",
		"select {{ x":                         "line 1, column 8: unterminated Jinja",
		"INSERT\u00a0INTO t SELECT 1":         "line 1, column 7: invisible character U+00A0",
		"!delimiter '":                        "unusable delimiter",
		"\n" + begin + "SET a=1;":             `line 2, column 1: hiveset block has no "-- hiveset:end"`,
		begin + begin + end:                   `line 1, column 1: hiveset block has no "-- hiveset:end"`,
		"SET a=1;\n" + end:                    `line 2, column 1: hiveset block has no "-- hiveset:begin v1"`,
		begin + "SET a=1;\nuse a;\n" + end:    "line 3, column 1: only SET statements",
		begin + "!quit\n" + end:               "line 2, column 1: only SET statements",
		begin + "SET a=1\n" + end + "use a;":  "line 2, column 1: statement in a hiveset block has no terminator",
		begin + "-- hiveset:ignore a\n" + end: "line 2, column 1: hiveset:ignore would be lost",
		"select 1\n" + begin + end:            "line 2, column 1: hiveset block begins inside the statement on line 1",
		"-- hiveset:begin v2\n" + end:         `unknown hiveset block version "v2"`,
	} {
		_, err := Read([]byte(src))
		checkError(t, src, err, want)
	}
	_, err := Read(bytes.Repeat([]byte{' '}, MaxScriptBytes+1))
	checkError(t, "oversize", err, "64 MiB")
}

func TestACommentGivesTheCountOfOneStatement(t *testing.T) {
	script := mustRead(t, "-- HIVESET:PARTITIONS 12 one a month\r\nSELECT 1;\nSELECT 2;\nSELECT 3; -- hiveset:partitions 7\nSELECT 4")
	var counts []int64
	for _, statement := range script.Statements {
		counts = append(counts, statement.Partitions)
	}
	check(t, "counts", counts, []int64{12, 0, 7, 0})
	for _, bad := range []string{"", "0", "1,000", "many"} {
		if _, err := Read([]byte("-- hiveset:partitions " + bad + "\nSELECT 1")); err == nil || !strings.Contains(err.Error(), "line 1") {
			t.Errorf("count %q: %v, want an error at its line", bad, err)
		}
	}
}
