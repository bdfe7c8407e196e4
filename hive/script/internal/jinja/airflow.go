package jinja

import (
	"fmt"
	"slices"
	"strings"
)

// dateFilters has strftime's layout for each that has one.
var dateFilters = map[string]string{
	"ds": "%Y-%m-%d", "ds_nodash": "%Y%m%d", "ts_nodash": "%Y%m%dT%H%M%S", "ts": "", "ts_nodash_with_tz": "",
}

// dateName is a name that follows from the logical date in Airflow 2, under a daily schedule.
type dateName struct {
	days int
	// filter names the form of its text. Without one, it is a moment.
	filter string
}

var dateNames = map[string]dateName{
	"ds": {0, "ds"}, "ds_nodash": {0, "ds_nodash"},
	"ts": {0, "ts"}, "ts_nodash": {0, "ts_nodash"}, "ts_nodash_with_tz": {0, "ts_nodash_with_tz"},
	"yesterday_ds": {-1, "ds"}, "yesterday_ds_nodash": {-1, "ds_nodash"},
	"tomorrow_ds": {1, "ds"}, "tomorrow_ds_nodash": {1, "ds_nodash"},
	"prev_ds": {-1, "ds"}, "prev_ds_nodash": {-1, "ds_nodash"},
	"next_ds": {1, "ds"}, "next_ds_nodash": {1, "ds_nodash"},
	"logical_date": {}, "execution_date": {}, "dag_run.logical_date": {}, "dag_run.execution_date": {},
	"prev_execution_date": {days: -1}, "next_execution_date": {days: 1},
	"data_interval_start": {}, "data_interval_end": {days: 1},
}

var (
	// dateSources are the variables that give the logical date, the most exact first.
	dateSources = []string{"logical_date", "execution_date", "ts", "data_interval_start", "ds", "ds_nodash"}
	// airflowMappings and airflowObjects are there even when nothing is given for them.
	airflowMappings = []string{"params", "var.value", "var.json", "dag_run.conf"}
	airflowObjects  = strings.Fields("var dag_run dag task ti task_instance macros macros.datetime macros.dateutil macros.dateutil.relativedelta")
	otherNames      = strings.Fields("params macros var conn conf dag dag_run task task_instance ti run_id test_mode " +
		"task_instance_key_str inlets outlets prev_start_date_success prev_end_date_success prev_execution_date_success " +
		"prev_data_interval_start_success prev_data_interval_end_success")
)

func isAirflowName(name string) bool {
	_, isDate := dateNames[name]
	return isDate || slices.Contains(otherNames, name)
}

// airflow finds Airflow's dates and macros. It leaves to the caller a variable that is only text.
func (calc *calculator) airflow(name string) (value, bool) {
	if f := calc.macro(name); f != nil {
		return f, true
	}
	date, isDate := dateNames[name]
	if text, isGiven := calc.variables[name]; isGiven || !isDate {
		m, ok := readMoment(name, text)
		return m, ok && isDate && date.filter == ""
	}
	// In every release, this is only another spelling.
	if stem, ok := strings.CutSuffix(name, "_nodash"); ok {
		if m, ok := readMoment(stem, calc.variables[stem]); ok && m.written == calc.dateFilter(m, dateNames[stem].filter) {
			return calc.dateFilter(m, date.filter), true
		}
	}
	for _, source := range dateSources {
		if m, ok := readMoment(source, calc.variables[source]); ok {
			calc.doubt(Assumed, fmt.Sprintf("%[1]s depends on Airflow's release, schedule and zone, and only in Airflow 2, "+
				"daily and in UTC, does it follow from %[2]s: give the variable %[1]s", name, source))
			if m = (moment{Time: m.AddDate(0, 0, date.days), form: pendulum}); date.filter == "" {
				return m, true
			}
			return calc.dateFilter(m, date.filter), true
		}
	}
	return nil, false
}

func (calc *calculator) dateFilter(m moment, name string) string {
	switch name {
	case "ts":
		return calc.isoText(m, "T")
	case "ts_nodash_with_tz":
		return strings.NewReplacer("-", "", ":", "").Replace(calc.isoText(m, "T"))
	}
	return calc.strftime(m, dateFilters[name])
}

func (calc *calculator) macro(name string) function {
	switch name {
	case "macros.ds_add":
		return func(a arguments) value {
			bound := a.bind("ds", "days")
			return calc.dateFilter(calc.strptime(bound[0], dateFilters["ds"]).shift(span{days: calc.integer(bound[1])}, 1), "ds")
		}
	case "macros.ds_format":
		return func(a arguments) value {
			bound := a.bind("ds", "input_format", "output_format")
			return calc.strftime(calc.strptime(bound[0], bound[1]), as[string](bound[2]))
		}
	case "macros.datetime.strptime":
		return func(a arguments) value { return calc.strptime(a.bind("", "")[0], a.bind("", "")[1]) }
	case "macros.timedelta":
		return func(a arguments) value { return calc.span(a, "days", "seconds", "", "", "minutes", "hours", "weeks") }
	case "macros.dateutil.relativedelta.relativedelta":
		return func(a arguments) value { return calc.span(a, append([]string{""}, spanUnits...)...) }
	}
	return nil
}
