package build

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive/script/hql"
)

func check[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

func dropAll(int) bool { return true }

func TestWithoutTargets(t *testing.T) {
	const standIn = "INSERT OVERWRITE LOCAL DIRECTORY '/tmp/hiveset-explain-only/"
	for text, want := range map[string]string{
		"insert overwrite table t partition (d) if not exists select a from s":     "select a from s",
		"with c as (select 1) insert into t (a) select * from c":                   "with c as (select 1) select * from c",
		"create table t stored as orc as with c as (select 1) select * from c":     "with c as (select 1) select * from c",
		"insert into t (select a from s)":                                          "select a from s",
		"insert into t values (1, 'a'), (2, 'b')":                                  "SELECT 1, 'a' UNION ALL SELECT 2, 'b'",
		"from s insert into t select distinct a insert into u select b group by 1": "from s " + standIn + "0' select distinct 'hiveset:0', a " + standIn + "1' select 'hiveset:1', b group by 2",
		"set a=1": "set a=1",
	} {
		check(t, text, squeeze(WithoutTargets(hql.Parse(text), dropAll)), want)
	}
	second := WithoutTargets(hql.Parse("from s insert into t select a insert into u select *"), func(i int) bool { return i == 1 })
	check(t, "one branch", squeeze(second), "from s insert into t select a "+standIn+"1' select 'hiveset:1', *")
}

func TestQueryOf(t *testing.T) {
	c := hql.Parse("with c as (select 1) from c insert into t select d, a d2, d where a > 1 insert into u select max(a)")
	with, body := QueryOf(c, 0)
	check(t, "first", []string{with, squeeze(body)}, []string{"with c as (select 1)", "from c select d AS hiveset_0, a d2, d where a > 1"})
	_, body, _ = QueryWithItem(c, 0, "INPUT__FILE__NAME f")
	check(t, "with an item", squeeze(body), "from c select INPUT__FILE__NAME f, d AS hiveset_0, a d2, d where a > 1")
	_, _, ok := QueryWithItem(c, 1, "1")
	check(t, "an item in a grouped query", ok, false)
	_, body = QueryOf(c, 2)
	check(t, "no such insert", body, "")
}

func TestAddDistributeBy(t *testing.T) {
	// The clause belongs at ^, and nowhere in a query without one.
	for _, marked := range []string{
		"select a from s^",
		"select a from s where b^ -- why\n",
		"select a from s group by a having b^\nsort by a",
		"select max(a) over w from (select a from s limit 1) x window w as (order by a)^",
		"(select a from s^)",
		"select a from ${s} where ${filter}^",
		"select a from s distribute by a",
		"select a from s cluster by a",
		"select a from s order by a",
		"select a from s limit 1",
		"select a from s union all select a from u",
		"select a from s {% if b %} where b {% endif %}",
		"select f(a from s",
		"values (1)",
	} {
		marked = "insert into t " + marked
		got, ok := AddDistributeBy(strings.ReplaceAll(marked, "^", ""), 0, "d")
		check(t, marked, got, strings.ReplaceAll(marked, "^", " DISTRIBUTE BY d"))
		check(t, marked, ok, strings.Contains(marked, "^"))
	}
}

func TestRows(t *testing.T) {
	check(t, "rows", Rows(hql.Parse("insert into t values (1, 'a'), (f(2, 3), 'b,')"), 0), [][]string{{"1", "a"}, {"f(2, 3)", "b,"}})
}
