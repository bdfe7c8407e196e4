package hql

import (
	"testing"

	"github.com/hiveset/hiveset/hive/internal/clause"
)

func TestInsertHeads(t *testing.T) {
	target, dynamic := table("t"), []clause.PartitionColumn{{Name: "d"}}
	for head, heading := range map[string]clause.Heading{
		"insert into t": {Target: target},
		"INSERT OVERWRITE TABLE t PARTITION (\n`Y`='20\\'26', m = 1, e=date '2026-01-02',\nD) IF NOT EXISTS": {
			Target: target, Overwrite: true,
			Partition: []clause.PartitionColumn{{Name: "y", Value: "20'26", Static: true}, {Name: "m", Value: "1", Static: true}, {Name: "e", Value: "2026-01-02", Static: true}, {Name: "d"}}},
		"insert into t (A, d)":                      {Target: target, Columns: words("a d")},
		"insert into table t partition(d) (a, d)":   {Target: target, Partition: dynamic, Columns: words("a d")},
		"insert into db${S}.T${env:N}":              {Target: TableName{Database: "db${S}", Name: "t${env:N}", Written: "db${S}.T${env:N}"}},
		"insert into {{ params.t }}":                {Target: TableName{Name: "{{ params.t }}", Written: "{{ params.t }}"}},
		"insert into ${hiveconf:a.t} partition (d)": {Target: TableName{Name: "${hiveconf:a.t}", Written: "${hiveconf:a.t}"}, Partition: dynamic},
		"insert ${mode} table t":                    {Target: target},
		"insert into t ${spec}":                     {Target: target, UnknownSpec: true},
		"insert into t {% include 'spec' %}":        {Target: target, UnknownSpec: true},
		"insert into t partition ${spec}":           {Target: target, UnknownSpec: true},
		"insert into t partition (${spec}, d)":      {Target: target, UnknownSpec: true, Partition: dynamic},
		"insert into t partition (d ${more})":       {Target: target, UnknownSpec: true, Partition: dynamic},
		"insert into t partition (d=${d})":          {Target: target, Partition: []clause.PartitionColumn{{Name: "d", Value: "${d}", Static: true}}},
		"insert overwrite local directory '/x' row format delimited map keys terminated by ':' stored as textfile": {
			Target: TableName{Written: "'/x'"}, Directory: true, Overwrite: true},
	} {
		want := Insert{Heading: heading, Selected: words("a"), SelectedText: words("a")}
		check(t, head, Parse(head+" select a from s").Inserts, []Insert{want})
	}
	check(t, "values", Parse("insert into t values (1, 'a'), (2, 'b'), (3, 'c')").Inserts, []Insert{{Heading: clause.Heading{Target: target, Values: true}}})
}

func TestSelectItems(t *testing.T) {
	for item, want := range map[string][2]string{
		"A":                        {"a", "A"},
		"s.`Dt`":                   {"dt", "s.`Dt`"},
		"f(a, b) AS `X`":           {"x", "f(a, b)"},
		"a b":                      {"b", "a"},
		"m['k'] v":                 {"v", "m['k']"},
		"'x' day":                  {"day", "'x'"},
		"case when a then b end c": {"c", "case when a then b end"},
		"case when a then b end":   {"", "case when a then b end"},
		"cast(a as int)":           {"", "cast(a as int)"},
		"a + b":                    {"", "a + b"},
		"a and b":                  {"", "a and b"},
		"a is null":                {"", "a is null"},
		"null":                     {"", "null"},
		"1.5":                      {"", "1.5"},
		"d + interval '1' day":     {"", "d + interval '1' day"},
		"${columns}":               {"", "${columns}"},
		"s.*":                      {"*", "s.*"},
		"`(dt)?+.+`":               {"*", "`(dt)?+.+`"},
	} {
		in := Parse("insert into t select /*+ MAPJOIN(s) */ z, " + item + " from s").Inserts[0]
		check(t, item, [][]string{in.Selected, in.SelectedText}, [][]string{{"z", want[0]}, {"z", want[1]}})
	}
}

func TestInsertShapes(t *testing.T) {
	for query, want := range map[string]Insert{
		"select a from (select count(*) a from s join u group by b order by a limit 1) x": {},
		"select sum(a) over (partition by b order by c) from s":                           {},
		"select a from s lateral view explode(m) e as k, v":                               {},
		"select distinct a from s":                                                        {GroupBy: true},
		"select 1 + max(a) from s":                                                        {GroupBy: true},
		"select a from s group by a grouping sets ((a), ())":                              {GroupBy: true},
		"select a from s, u":                                                              {Join: true},
		"select a from (s join u on s.k = u.k)":                                           {Join: true},
		"(select a from s order by a limit ${n})":                                         {OrderBy: true, Limit: true},
		"select a from s distribute by d, f(a, 2) sort by a":                              {DistributeBy: true, SortBy: true, DistributeKeys: []string{"d", "f(a, 2)"}},
		"select a from s cluster by (a, b)":                                               {DistributeBy: true, DistributeKeys: words("a b")},
		"select a from s union all select b from u join v":                                {Union: true, Join: true},
	} {
		got := Parse("insert into t " + query).Inserts[0]
		got.Target, got.Selected, got.SelectedText = TableName{}, nil, nil
		check(t, query, got, want)
	}
}

func TestMultiInsert(t *testing.T) {
	got := Parse("with c as (select 1) from s join c insert into t select a group by a insert overwrite table t select b limit 1").Inserts
	check(t, "inserts", got, []Insert{
		{Heading: clause.Heading{Target: table("t")}, Selected: words("a"), SelectedText: words("a"), Join: true, GroupBy: true},
		{Heading: clause.Heading{Target: table("t"), Overwrite: true}, Selected: words("b"), SelectedText: words("b"), Join: true, Limit: true},
	})
}

func TestPlainColumn(t *testing.T) {
	for expression, want := range map[string]string{"A": "a", "s.`Dt`": "dt", "a.b.c": "", "`a b`": "", "f(a)": "", "'a'": "", "${a}": ""} {
		check(t, expression, PlainColumn(expression), want)
	}
}

func TestIsConstant(t *testing.T) {
	for expression, want := range map[string]bool{"12": true, "''": true, "'a b'": true, "'a' || 'b'": false, "'": false, "a1": false, "": false} {
		check(t, expression, clause.IsConstant(expression), want)
	}
}
