package build

import (
	"testing"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func FuzzRewrites(f *testing.F) {
	f.Add("merge into t a using (select f(x) from s) b on 1 when matched and c then update set d = 1 when not matched then insert (e) values (2)")
	f.Add("with c as (select 1) select * from c lateral view f(a) x as b, c; create temporary macro m(a int) a; create view v (a) as select 1")
	f.Add("from s insert into t (select transform(a) using 'x' as (b)) insert into u select a, a group by 1 sort by 1")
	f.Add("create temporary macro m(a int) a")
	f.Add("create table t partitioned by (d) as with c as (select * from s) select d from c")
	f.Add("insert into t values (1), (2, 'a')")
	f.Add("set a=1")
	f.Fuzz(func(_ *testing.T, text string) {
		c := hql.Parse(text)
		WithoutTargets(c, dropAll)
		for i := range min(len(c.Inserts), 3) {
			QueryOf(c, i)
			QueryWithItem(c, i, "1")
			AddDistributeBy(text, i, "d")
		}
		Heads(c)
		WithoutCTEs(c)
		RowsAsQuery(c, 0)
		Over(c, StandIns{Table: func(hql.TableName) (string, string) { return "q", "" }, Function: func(string) bool { return true }})
		if m := c.Layout.Modification(); m != nil {
			AsInserts(m, []string{"a"}, []string{"p"})
		}
		if macro := c.Layout.Macro(); macro != nil {
			ExpandMacros("SELECT m(1)", map[string]*clause.Macro{"m": macro})
		}
	})
}
