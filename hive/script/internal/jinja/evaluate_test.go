package jinja

import (
	"strings"
	"testing"
)

var sample = map[string]string{
	"ds": "2026-01-31", "logical_date": "2026-01-31T00:00:00+00:00", "data_interval_end": "2026-02-01T17:30:00+00:00",
	"y": "2026", "m": "10", "flag": "0", "empty": "", "name": " 日志 x", "var.value.env": "prod",
	"params.db": "sales", "params.hour": "08", "params.days": "7", "params.full": "false", "params.rate": "0.50",
	"params.regions": "eu,us", "params.tables": "[a, b]", "params.site": `{"name": "x", "ids": [1, 2]}`,
}

// values are as Jinja2 gives them.
var values = [][2]string{
	{"y + m", "202610"},
	{`"yes" if flag else "no"`, "yes"},
	{`"a\x41\u0042\101"`, "aABA"},
	{"2.5 | round ~ ' ' ~ 7 | round", "2.0 7"},
	{`logical_date.subtract(hours=1).in_timezone("Asia/Shanghai") | ds`, "2026-01-31"},
	{`dag_run.conf["day"] if dag_run.conf else ds`, "2026-01-31"},
	{"-1", "-1"},
	{"ds_nodash", "20260131"},
	{"data_interval_end | ts_nodash_with_tz", "20260201T173000+0000"},
	{"logical_date.strftime('%Y/%m/%d %H %-m')", "2026/01/31 00 1"},
	{"logical_date.year ~ '-' ~ '%02d' % logical_date.month", "2026-01"},
	{"'{:02d}/{}'.format(logical_date.month, logical_date.day)", "01/31"},
	{"logical_date.add(months=1).format('YYYY-MM-DD [at] HH:mm')", "2026-02-28 at 00:00"},
	{"logical_date.subtract(days=1, hours=2).isoformat()", "2026-01-29T22:00:00+00:00"},
	{"(logical_date - macros.timedelta(days=params.days | int)).strftime('%Y%m%d')", "20260124"},
	{"(macros.timedelta(1) + logical_date) | ds_nodash", "20260201"},
	{"(logical_date + macros.dateutil.relativedelta.relativedelta(months=-2)).date()", "2025-11-30"},
	{"logical_date.start_of('week').to_date_string()", "2026-01-26"},
	{"data_interval_end.end_of('month') | ts", "2026-02-28T23:59:59.999999+00:00"},
	{"logical_date.replace(day=1) | ds", "2026-01-01"},
	{"macros.ds_add(ds, -(params.days | int))", "2026-01-24"},
	{"macros.ds_format(macros.ds_add(ds, 1), '%Y-%m-%d', '%d.%m.%y')", "01.02.26"},
	{"macros.datetime.strptime(ds, '%Y-%m-%d').day", "31"},
	{"ds[:7] ~ ds[-3:] ~ ds[0]", "2026-01-312"},
	{"ds.replace('-', '') ~ ds.split('-')[1] ~ (ds | replace('-', '/'))", "20260131012026/01/31"},
	{"params['db'] ~ params.get('db', 'x') ~ params.get('other', 'x')", "salessalesx"},
	{"var.value.get('env') ~ dag_run.conf.get('day', ds)", "prod2026-01-31"},
	{"params.other | default('x') | upper", "X"},
	{"params.db | default(nothing)", "sales"},
	{"params.get('other') or 'x'", "x"},
	{"params.rate ~ params.full ~ params.tables", "0.50false[a, b]"},
	{"params.hour | int + 1", "9"},
	{"7 // 2, -7 // 2, -7 % 3, 7 / 2", "(3, -4, 2, 3.5)"},
	{"'a' if params.full == 'true' else 'b' if params.days | int > 9 else 'c'", "c"},
	{"'a' if empty", ""},
	{"'a' ~ 2 is odd", "aFalse"},
	{"'EU' in params.regions.split(',') | map('upper') | list and 'x' not in ds", "True"},
	{`"'" ~ params.regions.split(',') | join("','") ~ "'"`, "'eu','us'"},
	{"params.days.zfill(3)", "007"},
	{"params.db | safe", "sales"},
	{`'\d\\' ~` + "\n" + `"}}"`, `\d\}}`},
}

func TestEvaluate(t *testing.T) {
	for _, c := range append(values, [2]string{"logical_date", "2026-01-31T00:00:00+00:00"}) {
		if got, assumed, ok := Evaluate(c[0], sample); !ok || got != c[1] || assumed != nil {
			t.Errorf("%s = %q, %v, %v; want %q", c[0], got, assumed, ok, c[1])
		}
	}
}

func TestEvaluateNeverGuesses(t *testing.T) {
	for _, expression := range []string{
		"", "x", "params.x", "params.get('x')", "[x]", "x | upper", "x ~ ds", "x is odd", "'a' if x", "macros.ds_add(x, 1)",
		"macros.datetime.now()", "macros.random()", "macros.uuid.uuid4()", "[1, 2] | random", "ds | mine", "range", "lipsum()",
		"ds | mine | default('x')", "1 / 0", "9 ** 9 ** 9", "ds +", "ds ds", "ds.year", "ds - 1", "logical_date.replace(month=2)",
		"ref('orders')", "config(materialized='table')", "var('x')", "ds | ds_nodash", "run_id | default('x')", "x.y | default(1)",
		"logical_date.in_timezone('Europe/Berlin').add(months=6) | ts",
		// Jinja2 has an answer for these, but not the one that a boolean or a number would give.
		"1 if params.full else 2", "params.days == 7", "params.days * 2", "params.tables | length",
	} {
		if got, _, ok := Evaluate(expression, sample); ok {
			t.Errorf("%s = %q", expression, got)
		}
	}
}

func TestWhatIsAssumedIsNamed(t *testing.T) {
	day := map[string]string{"ds": "2026-01-31"}
	for _, c := range []struct {
		variables               map[string]string
		expression, want, doubt string
	}{
		{day, "data_interval_end | ds", "2026-02-01", "give the variable data_interval_end"},
		{day, "logical_date", "2026-01-31 00:00:00+00:00", "give the variable logical_date"},
		{day, "execution_date.day", "31", "give the variable execution_date"},
		{day, "prev_ds", "2026-01-30", "give the variable prev_ds"},
		{day, "yesterday_ds_nodash", "20260130", "give the variable yesterday_ds_nodash"},
		{day, "ts is defined", "True", "give the variable ts"},
		{map[string]string{"ts": "2026-03-01T05:30:00+08:00"}, "ds", "2026-03-01", "give the variable ds"},
		{map[string]string{"ts": "2026-03-01T05:30:00+08:00"}, "ts_nodash", "20260301T053000", ""},
		{map[string]string{"ds": "2026-03-01", "next_ds": "2026-04-01"}, "next_ds_nodash", "20260401", ""},
		{map[string]string{"data_interval_end": "2026-03-08"}, "data_interval_end | ds_nodash", "20260308", ""},
		{map[string]string{"data_interval_end": "2026-03-08"}, "data_interval_end | ts", "2026-03-08T00:00:00+00:00", "zone of data_interval_end"},
		{map[string]string{"macros.hive.max_partition('t')": "2025-12-01"}, "macros.hive.max_partition('t')", "2025-12-01", ""},
		{sample, "logical_date.add(days=1)", "2026-02-01 00:00:00+00:00", "Airflow's release"},
		{sample, "macros.ds_add(ds, -params.days)", "2026-01-24", "params.days is text"},
		{sample, "params.tables | join('+')", "a+b", "params.tables is text"},
		{sample, "params.site.ids[1]", "2", "params.site is text"},
	} {
		got, assumed, _ := Evaluate(c.expression, c.variables)
		if got != c.want || (assumed == nil) != (c.doubt == "") || c.doubt != "" && !strings.Contains(assumed[0].Message, c.doubt) {
			t.Errorf("%s = %q, %v; want %q, %q", c.expression, got, assumed, c.want, c.doubt)
		}
	}
}

func TestIsAirflows(t *testing.T) {
	for expression, want := range map[string]bool{
		"ds": true, " params.db ": true, "f(var.value.x)": true, "x ~ macros.ds_add(y, 1)": true, "ti.xcom_pull()": true,
		"name": false, "'ds'": false, "user.ds": false, "x | ds": false, "f(ds=1)": false, "1,2},{3,4": false, "": false,
	} {
		if IsAirflows(expression) != want {
			t.Errorf("IsAirflows(%q) is not %v", expression, want)
		}
	}
}
