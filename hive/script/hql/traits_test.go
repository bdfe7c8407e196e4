package hql

import "testing"

func TestTraits(t *testing.T) {
	for text, want := range map[string]Traits{
		"select upper(a), cast(b as decimal(9,2)), count(*) from t where c in (1) group by a, b":          {},
		"select rank() over (partition by a order by b), max(c) over w from t window w as (order by b)":   {},
		"select max(a) over (order by b rows between unbounded preceding and unbounded following) from t": {},
		"select rows, `limit` from t tablesample (bucket 1 out of 2 on a)":                                {},
		"select sum(a), split(b, ',') from t":                                                             {Sums: true, NestedOrBinary: true},
		"select rand() from t distribute by rand(1)":                                                      {Random: true},
		"select a from (select a from t order by a) x":                                                    {Sorted: true},
		"from t insert into u select a cluster by a":                                                      {Sorted: true, SortedByTask: true},
		"select variance(a) from t":                                                                       {Reliance: OnSplits, Cause: "variance(), whose rounding follows the splits"},
		"with c as (select a from t limit 1) select * from c":                                             {Reliance: OnTasks, Cause: "LIMIT"},
		"select Row_Number() over (order by a) from t":                                                    {Reliance: OnTasks, Cause: "row_number()"},
		"select max(a) over (order by b rows 2 preceding) from t":                                         {Reliance: OnTasks, Cause: "a window of ROWS"},
		"select lib.upper(a) from t":                                                                      {Reliance: OnTasks, Cause: "lib.upper()"},
		"select reflect('a.B', 'c') from t":                                                               {Reliance: OnTasks, Cause: "reflect()", RunsCode: true},
		"select a from t distribute by a sort by rand(1)":                                                 {Reliance: OnFiles, Cause: "rand() with a seed", Random: true, Sorted: true, SortedByTask: true},
		"create view v as select a from t TABLESAMPLE(1 percent)":                                         {Reliance: OnFiles, Cause: "TABLESAMPLE"},
		"select `t`.`block__offset__inside__file` from t":                                                 {Reliance: OnFiles, Cause: "BLOCK__OFFSET__INSIDE__FILE"},
		"from t map a using 'cat' as b":                                                                   {Reliance: OnFiles, Cause: "TRANSFORM", RunsCode: true},
	} {
		check(t, text, Parse(text).Traits, want)
	}
}

func TestOnlyJinjaOutsideQuotesMakesATemplate(t *testing.T) {
	for text, want := range map[string]bool{
		"select 'Hello {{day}}', '${day}' -- {{ x }}": false,
		"select * from {{ db }}.t":                    true,
		"set hivevar:d={{ ds }};":                     true,
		"{% if a %}select 1{% endif %}":               true,
	} {
		check(t, text, mustRead(t, text).IsTemplate(), want)
	}
}
