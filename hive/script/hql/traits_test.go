package hql

import "testing"

func TestTraits(t *testing.T) {
	on := func(r Reliance, cause string) map[Reliance]string { return map[Reliance]string{r: cause} }
	open := func(cause string) map[Reliance]string { return map[Reliance]string{OnOrder: cause, OnOpenOrder: cause} }
	for _, c := range []struct {
		text string
		want Traits
	}{
		{"select upper(a), cast(b as decimal(9,2)), count(*), variance(a), lib.upper(a) from t where c in (1) group by a, b", Traits{}},
		{"select rank() over (partition by a order by b), max(c) over w from t window w as (order by b)", Traits{}},
		{"select max(a) over (order by b rows between unbounded preceding and unbounded following) from t", Traits{}},
		{"select rows, `limit` from t tablesample (bucket 1 out of 2 on a)", Traits{}},
		{"select sum(a), split(b, ',') from t", Traits{}},
		{"select rand() from t distribute by rand(1)", Traits{Random: true}},
		{"select a from (select a from t order by a) x", Traits{Sorted: true, SortedWithin: true}},
		{"from t insert into u select a cluster by a", Traits{Sorted: true, SortedByTask: true}},
		{"select reflect('a.B', 'c') from t", Traits{RunsCode: true}},

		{"with c as (select a from t limit 1) select * from c", Traits{Relies: open("LIMIT")}},
		{"select a from t order by a limit 1", Traits{Relies: on(OnOrder, "LIMIT"), Sorted: true}},
		{"select a from t limit 0", Traits{Relies: on(OnOrder, "LIMIT")}},
		{"select Row_Number() over (order by a) from t", Traits{Relies: on(OnOrder, "row_number()")}},
		{"select row_number() over (distribute by a sort by b) from t", Traits{Relies: on(OnOrder, "row_number()")}},
		{"select first_value(a) ignore nulls over (partition by b) from t", Traits{Relies: open("first_value()")}},
		{"select lag(a) over w from t window v as (order by b), w as (v rows 1 preceding)", Traits{Relies: on(OnOrder, "lag()")}},
		{"select lag(a) over w from t window v as (order by b), w as (partition by b)", Traits{Relies: open("lag()")}},
		{"select max(a) over (order by b rows 2 preceding) from t", Traits{Relies: on(OnOrder, "a window of ROWS")}},
		{"select sum(a) over (rows unbounded preceding) from t", Traits{Relies: open("a window of ROWS")}},
		{"select concat_ws(',', collect_set(a)) from t", Traits{Relies: open("collect_set()")}},
		{"select sort_array(collect_set(a)), size(collect_list(a)) from t", Traits{}},
		{"select collect_list(a) over (order by b) from t", Traits{Relies: on(OnOrder, "collect_list()")}},

		{"select a from t distribute by a sort by rand(1)", Traits{Relies: on(OnSeed, "rand() with a seed"), Random: true, Sorted: true, SortedByTask: true}},
		{"create view v as select a from t TABLESAMPLE(1 percent)", Traits{Relies: on(OnSplits, "TABLESAMPLE")}},
		{"select `t`.`block__offset__inside__file` from t", Traits{Relies: on(OnFiles, "BLOCK__OFFSET__INSIDE__FILE")}},
		{"from t map a using 'cat' as b", Traits{Relies: on(OnScript, "TRANSFORM"), RunsCode: true}},
	} {
		check(t, c.text, Parse(c.text).Traits, c.want)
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
