package build

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func TestStandInsTakeThePlaceOfTablesAndCalls(t *testing.T) {
	standIns := StandIns{
		Table: func(name hql.TableName) (query, qualified string) {
			if name.Name == "own" {
				return "Q", ""
			}
			return "", "db." + name.Name
		},
		Function: func(name string) bool { return name == "f" },
	}
	for text, want := range map[string]string{
		"SELECT own.a FROM x.own JOIN s ON 1=1":                 "SELECT own.a FROM (Q) `own` JOIN db.s ON 1=1",
		"INSERT INTO own SELECT * FROM own o, own AS p":         "INSERT INTO own SELECT * FROM (Q) o, (Q) AS p",
		"SELECT 1 FROM own TABLESAMPLE (3 ROWS) WHERE a":        "SELECT 1 FROM (Q) `own` WHERE a",
		"FROM own INSERT INTO t SELECT a":                       "FROM (Q) `own` INSERT INTO t SELECT a",
		"WITH own AS (SELECT 1) SELECT * FROM own":              "WITH own AS (SELECT 1) SELECT * FROM own",
		"SELECT f(f(a), 1), g(f())":                             "SELECT CAST(@, CAST(@, a)) AS STRING), 1)) AS STRING), g(CAST(@)) AS STRING))",
		"SELECT k FROM own LATERAL VIEW f(a) x AS k, v WHERE k": "SELECT k FROM (Q) `own` LATERAL VIEW stack(1, CAST(hash('hiveset', a) AS STRING), CAST(rand() AS STRING)) x AS k, v WHERE k",
	} {
		check(t, text, Over(hql.Parse(text), standIns), strings.ReplaceAll(want, "@", StandInCall))
	}
}

func TestCTEsAreWrittenOut(t *testing.T) {
	got, ok := WithoutCTEs(hql.Parse("WITH a AS (SELECT x FROM s), b AS (SELECT x FROM a) INSERT INTO t SELECT * FROM b JOIN a y"))
	check(t, "text", got, " INSERT INTO t SELECT * FROM (SELECT x FROM (SELECT x FROM s) `a`) `b` JOIN (SELECT x FROM s) y")
	check(t, "ok", ok, true)

	doubling := "WITH c0 AS (SELECT 1)"
	for i := range 60 {
		doubling += strings.NewReplacer("N", strings.Repeat("0", i+2), "M", strings.Repeat("0", i+1)).Replace(", cN AS (select 1 from cM a, cM b)")
	}
	_, ok = WithoutCTEs(hql.Parse(doubling + " SELECT 1"))
	check(t, "doubling", ok, false)
}

func TestModificationsBecomeInserts(t *testing.T) {
	for text, want := range map[string]string{
		"UPDATE t SET b = CASE WHEN a THEN 1 END WHERE a > 1": "INSERT INTO t SELECT `t`.`a`, CASE WHEN a THEN 1 END, `t`.`p` FROM t `t` WHERE (a > 1)",
		"DELETE FROM db.t": "INSERT INTO db.t SELECT 0, `t`.`p` FROM db.t `t`",
		"MERGE INTO t AS x USING (SELECT * FROM s) y ON x.a = y.a WHEN MATCHED AND y.b < 0 THEN DELETE " +
			"WHEN MATCHED THEN UPDATE SET b = y.b WHEN NOT MATCHED THEN INSERT VALUES (y.a, y.b, y.p)": "" +
			"FROM t x RIGHT OUTER JOIN (SELECT * FROM s) y ON x.a = y.a\n" +
			"INSERT INTO t SELECT 0, x.`p` WHERE (x.a = y.a) AND (y.b < 0)\n" +
			"INSERT INTO t SELECT x.`a`, y.b, x.`p` WHERE (x.a = y.a)\n" +
			"INSERT INTO t SELECT y.a, y.b, y.p WHERE x.`a` IS NULL",
	} {
		check(t, text, AsInserts(hql.Parse(text).Layout.Modification(), []string{"a", "b"}, []string{"p"}), want)
	}
}

func TestMacrosAreWrittenOut(t *testing.T) {
	macros := map[string]*clause.Macro{
		"twice": hql.Parse("CREATE TEMPORARY MACRO twice(n INT) n * 2").Layout.Macro(),
		"first": hql.Parse("CREATE TEMPORARY MACRO first(l ARRAY<INT>, n INT) l[n] + t.n + twice(1)").Layout.Macro(),
		"loop":  hql.Parse("CREATE TEMPORARY MACRO loop() loop()").Layout.Macro(),
	}
	for text, want := range map[string]string{
		"SELECT twice(a + 1), twice(a, b)": "SELECT (CAST((a + 1) AS int) * 2), twice(a, b)",
		"SELECT first(x, 0)":               "SELECT ((x)[CAST((0) AS int)] + t.n + (CAST((1) AS int) * 2))",
		"SELECT loop()":                    "SELECT " + strings.Repeat("(", mostExpansions) + "loop()" + strings.Repeat(")", mostExpansions),
	} {
		check(t, text, ExpandMacros(text, macros), want)
	}
}
