package hql

import (
	"testing"

	"github.com/hiveset/hiveset/hive/internal/clause"
)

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
	f.Add("from s insert into t (select transform(a) using 'x' as (b)) insert into u select a, a group by 1 sort by 1")
	f.Add("a;#/* b */")
	f.Add("use a; -- hiveset:begin v1\nSET a=1;\n-- hiveset:end\ninsert into t values (1), (2); -- hiveset:ignore a, b")
	lookup := lookupIn(map[string]string{"/a": "${b}'", "/b": "", "/loop": "${loop}", "jinja/ds": "1"})
	f.Fuzz(func(t *testing.T, src string) {
		exercise(src)
		_, _ = ParseTableName(src)
		_ = clause.CheckPredicate(src)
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
		checkBlocks(t, string(script.Apply(nil)), script)
	})
}

// exercise runs everything that works on a statement's text.
func exercise(text string) {
	c := Parse(text)
	c.Fault(false)
	c.Layout.ViewQuery()
	c.Layout.Modification()
	c.Layout.Macro()
	MaskStrings(text, "")
}
