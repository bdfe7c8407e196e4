package hql

import (
	"strings"
	"testing"
)

// Runs are stored under these shapes, so a change here would cut every job off from its history.
func TestMasked(t *testing.T) {
	for want, statements := range map[string][]string{
		"select a from t where d = ? and n > ?": {
			"SELECT a FROM t WHERE d='2026-01-31' AND n > 5",
			"select /*+ MAPJOIN(x) */ `A` -- pw is hunter2\r\n from T where d = \"it's\" and n > -1.5e-3",
			"SELECT a FROM t WHERE d = '${day}' AND n > ${least}",
			"SELECT a FROM t WHERE d = 'a\\'b' 'c' AND n > .5BD DISTRIBUTE BY d, hash(a, 7)",
			"SELECT a FROM t WHERE d = {{ ds }} AND n > 0xFF",
		},
		"select a - ? from t where k in ( ? )": {"SELECT a - 1 FROM t WHERE k IN (1)", "SELECT a-22 FROM t WHERE k IN (1, -2, 'three')"},
		"insert into t values ( ? )":           {"INSERT INTO t VALUES (1, 'a')", "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')"},
		"insert overwrite directory ? select * from ( select c1 from stage_? ) s sort by c1": {
			"INSERT OVERWRITE DIRECTORY 's3a://key:secret@b/x' SELECT * FROM (SELECT c1 FROM stage_20260131) s SORT BY c1",
			"INSERT OVERWRITE DIRECTORY '/y' SELECT * FROM (SELECT c1 FROM stage_2026_02_01 DISTRIBUTE BY c1) s DISTRIBUTE BY c1 SORT BY c1",
		},
		"select ?": {"SELECT 'never closed"},
	} {
		for _, statement := range statements {
			if got := Masked(statement); got != want {
				t.Errorf("%s\n got %s\nwant %s", statement, got, want)
			}
		}
	}
}

func FuzzMaskedHoldsNoLiteral(f *testing.F) {
	f.Add("it's \\ \"a\" -- `b` ${c} */")
	f.Fuzz(func(t *testing.T, literal string) {
		if got := Masked("SELECT " + QuoteString(literal) + " FROM t"); got != "select ? from t" && !strings.Contains(literal, "{") {
			t.Errorf("%q gives %q", literal, got)
		}
	})
}

func TestWithoutComments(t *testing.T) {
	if got, want := WithoutComments("-- a\nSELECT /*+ b */ '--c'/* d */x -- e"), "SELECT /*+ b */ '--c' x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMaskStrings(t *testing.T) {
	for sql, want := range map[string]string{
		`f('a\'b', "c'd") -- 'e'`: `f(?, ?) -- ?`,
		`it's "a" \'`:             `it's ? \'`,
	} {
		check(t, sql, MaskStrings(sql, "?"), want)
	}
}
