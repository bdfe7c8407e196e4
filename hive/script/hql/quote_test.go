package hql

import (
	"testing"

	"github.com/hiveset/hiveset/hive/internal/clause"
)

func TestQuoting(t *testing.T) {
	check(t, "name", QuoteName("a`b"), "`a``b`")
	check(t, "plain string", QuoteString("2026-01-02 中"), "'2026-01-02 中'")
	check(t, "awkward string", QuoteString("';\n${x}--\\"), `'\047\073\012\044\173x}-\055\134'`)
}

func TestCheckName(t *testing.T) {
	for name, want := range map[string]string{
		"a b`-中": "", "": "empty", "a;b": `";"`, "a'b": `"'"`, "a--b": `"--"`, "${a}": `"${"`, "a\nb": "not printable", "\xb0": "not printable",
	} {
		checkError(t, name, CheckName(name), want)
	}
}

func TestParseTableName(t *testing.T) {
	for s, want := range map[string]TableName{
		"Events": {Name: "events", Written: "Events"}, "dw.`A b`": {Database: "dw", Name: "a b", Written: "dw.`A b`"}, "`dw.t`": {Database: "dw", Name: "t", Written: "`dw.t`"},
	} {
		got, err := ParseTableName(" " + s + "\r")
		checkError(t, s, err, "")
		check(t, s, got, want)
	}
	for _, s := range []string{"", "a.", ".a", "a.b.c", "a b", "a;", "a -- b", "a/**/.b", "`a", "``", "``.a", "`a;b`", "${t}", "a-b"} {
		_, err := ParseTableName(s)
		checkError(t, s, err, "bad table name")
	}
}

func TestCheckPredicate(t *testing.T) {
	for s, want := range map[string]string{
		"dt >= '2026-01-01' and (a in (1, 2) or m['k'] = ';--)')": "",
		"a in (select a from s)":                                  "",
		" ":                                                       "empty",
		"a; drop table t":                                         "semicolon",
		"a -- b":                                                  "comment",
		"a /* b */":                                               "comment",
		"a = 'b":                                                  "unterminated quote",
		"a) or (b":                                                "unbalanced",
		"(a]":                                                     "unbalanced",
		"a = '${x}'":                                              "variable",
		"a = '{{ x') or ('y }}'":                                  "Jinja",
		"a = '\xd5\\'":                                            "not UTF-8",
		"a union select 1":                                        "UNION",
	} {
		checkError(t, s, clause.CheckPredicate(s), want)
	}
}

func TestCommentText(t *testing.T) {
	for s, want := range map[string]string{
		"it's 5; 中":          "it's 5; 中",
		"a\r\nb\tc\b\x1b[Ad": "a  b c  [Ad",
		"{{{ x }} ${y} \\":   "{ { { x }} $ {y}",
		" HIVESET:end":       "( HIVESET:end)",
	} {
		check(t, s, CommentText(s), want)
	}
}
