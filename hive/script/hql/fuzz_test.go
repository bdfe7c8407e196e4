package hql

import "testing"

func FuzzScript(f *testing.F) {
	for _, c := range splitCases {
		f.Add(c.src)
	}
	for text := range commandCases {
		f.Add(text)
	}
	f.Add(typicalScript)
	f.Add("merge into t a using (select f(x) from s) b on 1 when matched and c then update set d = 1 when not matched then insert (e) values (2)")
	f.Add("with c as (select 1) select * from c lateral view f(a) x as b, c; create temporary macro m(a int) a; create view v (a) as select 1")
	f.Add("a;#/* b */")
	f.Add("use a; -- hiveset:begin v1\nSET a=1;\n-- hiveset:end\ninsert into t values (1), (2); -- hiveset:ignore a, b")
	f.Add("from s insert into t (select transform(a) using 'x' as (b)) insert into u select a, a group by 1 sort by 1")
	lookup := lookupIn(map[string]string{"/a": "${b}'", "/b": "", "/loop": "${loop}", "jinja/ds": "1"})
	f.Fuzz(func(t *testing.T, src string) {
		exercise(src)
		_, _ = ParseTableName(src)
		_ = CheckPredicate(src)
		script, err := Read([]byte(src))
		if err != nil {
			return
		}
		for i, s := range script.Statements {
			if text, _, err := Substitute(s.Text, lookup); err == nil {
				exercise(text)
			}
			script.Apply([]Edit{{Statement: i, DistributeBy: map[int]string{0: "d"}}})
		}
		if len(script.blocks) > 0 {
			return
		}
		checkBlocks(t, string(script.WithoutBlocks()), script)
	})
}

// exercise runs everything that works on a statement's text.
func exercise(text string) {
	exerciseStandIns(Parse(text))
	c := Parse(text)
	c.WithoutTargets(dropAll)
	for i := range min(len(c.Inserts), 3) {
		c.QueryOf(i)
		c.QueryWithItem(i, "1")
		AddDistributeBy(text, i, "d")
	}
}

func exerciseStandIns(c Command) {
	c.Fault(false)
	c.Subject()
	c.ViewQuery()
	c.Heads()
	c.WithoutCTEs()
	c.RowsAsQuery(0)
	c.Over(StandIns{Table: func(TableName) (string, string) { return "q", "" }, Function: func(string) bool { return true }})
	if m := c.Modification(); m != nil {
		m.AsInserts([]string{"a"}, []string{"p"})
	}
	if macro := c.Macro(); macro != nil {
		ExpandMacros("SELECT m(1)", map[string]*Macro{"m": macro})
	}
}
