package expr

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"(UDFToLong(«0.a») pmod 7)":            "pmod(<whole>(«0.a»),7)",
		"CAST( «0.a» AS varchar(3))":           "<text>(«0.a»)",
		"«0.a» NOT BETWEEN -1 AND 2":           "not(and(>=(«0.a»,-1),<=(«0.a»,2)))",
		"CASE («0.a») WHEN (1) THEN ('x') END": "if(=(«0.a»,1),'x',null)",
	} {
		if got := Parse(text).Text; got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
	if n := Parse("f(«0.a» ; «1.b»"); n.Op != Unknown || len(n.Inputs()) != 2 {
		t.Errorf("a broken expression gives %+v, want an unknown one of two columns", n)
	}
}

func TestNamesLeaveOutCallsAndConstants(t *testing.T) {
	got := Names("(db.f(KEY._col0.x, 'a b', DATE'2026-01-02', 1.0E7) and größe)")
	if diff := cmp.Diff([]string{"KEY._col0.x", "and", "größe"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSQL(t *testing.T) {
	value := hive.Expr{Text: "concat(UDFToString(«1.dt»), 'UDFToLong(')", Columns: []hive.Column{{Scan: 1, Name: "dt"}}}
	const want = "concat(string(dt), 'UDFToLong(')"
	if got := SQL(value, func(c hive.Column) string { return c.Name }); got != want {
		t.Errorf("%s, want %s", got, want)
	}
}

func TestMaskedSparesColumns(t *testing.T) {
	mask := func(text string) string { return strings.ReplaceAll(text, "pin", "***") }
	if got, want := Masked("f('pin', «0.pin», 'pin')", mask), "f('***', «0.pin», '***')"; got != want {
		t.Errorf("%s, want %s", got, want)
	}
}
