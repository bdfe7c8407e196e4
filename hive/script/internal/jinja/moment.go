package jinja

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"
)

type form int

const (
	// naive is Python's datetime without a zone, dateOnly its date, and pendulum what Airflow gives.
	naive form = iota
	dateOnly
	pendulum
)

// moment is a date and time.
type moment struct {
	time.Time
	form form
	// written is the variable's text, while it is unchanged. zoneless names a variable that was given without a zone.
	written, zoneless string
}

func readMoment(name, text string) (moment, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly, "20060102"} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.UTC); err == nil {
			m := moment{Time: t, form: pendulum, written: text}
			if layout != time.RFC3339 {
				m.zoneless = name
			}
			return m, true
		}
	}
	return moment{}, false
}

func (calc *calculator) needZone(m moment) {
	if m.zoneless != "" {
		calc.doubt(Assumed, "the zone of "+m.zoneless+" is needed, and may not be UTC: give it as 2026-01-31T00:00:00+00:00")
	}
}

func (calc *calculator) isoText(m moment, separator string) string {
	if m.form == dateOnly {
		return m.Format(time.DateOnly)
	}
	layout := time.DateOnly + separator + time.TimeOnly
	if m.Nanosecond() >= 1000 {
		layout += ".000000"
	}
	if calc.needZone(m); m.form == pendulum {
		layout += "-07:00"
	}
	return m.Format(layout)
}

func (calc *calculator) dateText(m moment) string {
	if m.written != "" {
		return m.written
	}
	if m.form == pendulum {
		calc.doubt(Assumed, "a date prints with a T or a space, by Airflow's release: format it, as with | ds or | ts")
	}
	return calc.isoText(m, " ")
}

// at returns another time of the same kind. Across a change of the clocks, pendulum's releases differ.
func (m moment) at(t time.Time) moment {
	_, before := m.Zone()
	for _, days := range []int{-1, 0, 1} {
		if _, offset := t.AddDate(0, 0, days).Zone(); offset != before || t.Year() < 1900 || t.Year() > 9999 {
			panic(unsupported("date beyond a change of the clocks, or outside the years 1900 to 9999,"))
		}
	}
	m.Time, m.written = t, ""
	return m
}

// span is a stretch of the calendar.
type span struct{ months, days, seconds int }

var spanUnits = []string{"years", "months", "weeks", "days", "hours", "minutes", "seconds"}

// span reads a call whose parameters are units. One without a name is not read.
func (calc *calculator) span(a arguments, parameters ...string) span {
	n := map[string]int{}
	for i, v := range a.bind(parameters...) {
		if n[parameters[i]] = calc.integer(orElse(v, 0)); parameters[i] == "" && i < len(a.positional) {
			panic(unsupported("call with these arguments"))
		}
	}
	return span{n["years"]*12 + n["months"], n["weeks"]*7 + n["days"], (n["hours"]*60+n["minutes"])*60 + n["seconds"]}
}

// maxSpan keeps each part of a span from overflowing.
const maxSpan = 1 << 31

// shift keeps to the last day of a shorter month, as pendulum and dateutil do.
func (m moment) shift(s span, sign int) moment {
	if max(s.months, -s.months, s.days, -s.days, s.seconds, -s.seconds) > maxSpan || m.form == dateOnly && s.seconds != 0 {
		panic(unsupported("move of a date by this much"))
	}
	t := m.AddDate(0, sign*s.months, 0)
	if t.Day() != m.Day() {
		t = t.AddDate(0, 0, -t.Day())
	}
	return m.at(m.at(t).AddDate(0, 0, sign*s.days).Add(time.Duration(sign*s.seconds) * time.Second))
}

var fieldNames = []string{"year", "month", "day", "hour", "minute", "second", "microsecond"}

func (m moment) fields() [7]int {
	return [7]int{m.Year(), int(m.Month()), m.Day(), m.Hour(), m.Minute(), m.Second(), m.Nanosecond() / 1000}
}

func (m moment) withFields(f [7]int) moment {
	return m.at(time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*1000, m.Location()))
}

// bounds returns the first and last moment of the year, month, week, day or hour.
func (m moment) bounds(unit string) (first, last moment) {
	length, known := map[string]span{"year": {months: 12}, "month": {months: 1}, "week": {days: 7}, "day": {days: 1}, "hour": {seconds: 3600}}[unit]
	if !known {
		panic(unsupported("date unit " + unit))
	}
	if unit == "week" {
		m, unit = m.shift(span{days: m.weekday()}, -1), "day"
	}
	f, own := [7]int{1, 1, 1}, m.fields()
	copy(f[:], own[:slices.Index(fieldNames, unit)+1])
	first = m.withFields(f)
	return first, m.at(first.shift(length, 1).Add(-time.Microsecond))
}

// weekday counts from Monday as 0.
func (m moment) weekday() int { return (int(m.Weekday()) + 6) % 7 }

func (calc *calculator) dateMember(m moment, name string) value {
	if i := slices.Index(fieldNames, name); i >= 0 && (i < 3 || m.form != dateOnly) {
		return m.fields()[i]
	} else if name == "quarter" && m.form == pendulum {
		return (int(m.Month()) + 2) / 3
	}
	panic(unsupported("date member " + name))
}

func (calc *calculator) dateMethod(m moment, name string, a arguments) value {
	switch {
	case name == "strftime":
		return calc.strftime(m, as[string](a.bind("")[0]))
	case name == "replace" && m.form != dateOnly:
		f := m.fields()
		for i, v := range a.bind(fieldNames...) {
			f[i] = calc.integer(orElse(v, f[i]))
		}
		if m = m.withFields(f); m.fields() != f {
			fail("Jinja makes a date that does not exist: check its day and month")
		}
		return m
	case m.form != pendulum:
	case name == "format":
		return calc.pendulumFormat(m, as[string](a.bind("fmt")[0]))
	case name == "add" || name == "subtract":
		return m.shift(calc.span(a, spanUnits...), map[string]int{"add": 1, "subtract": -1}[name])
	case name == "start_of" || name == "end_of":
		first, last := m.bounds(as[string](a.bind("unit")[0]))
		return map[string]moment{"start_of": first, "end_of": last}[name]
	case name == "in_timezone" || name == "in_tz":
		zoneName := as[string](a.bind("tz")[0])
		if zone, err := time.LoadLocation(zoneName); err == nil && (zoneName == "UTC" || strings.Contains(zoneName, "/")) {
			calc.needZone(m)
			calc.step(zoneSteps)
			return moment{Time: m.In(zone), form: pendulum}
		}
		panic(unsupported("zone " + zoneName))
	}
	switch a.bind(); {
	case name == "isoformat":
		return calc.isoText(m, "T")
	case name == "weekday":
		return m.weekday()
	case name == "isoweekday":
		return m.weekday() + 1
	case name == "date" && m.form != dateOnly:
		return moment{Time: time.Date(m.Year(), m.Month(), m.Day(), 0, 0, 0, 0, time.UTC), form: dateOnly}
	case name == "to_date_string" && m.form == pendulum:
		return m.Format(time.DateOnly)
	case name == "to_datetime_string" && m.form == pendulum:
		return m.Format(time.DateTime)
	}
	panic(unsupported("date method " + name))
}

// zoneSteps is roughly what reading a zone's file costs beside one operation.
const zoneSteps = 100

var (
	printedLayout = regexp.MustCompile(`^(?:[^%\x00]|%[YmdHMSyjbBaAFTuwVGUW%]|%-[mdH])*$`)
	// parsedLayout has each field once at most, as Python wants.
	parsedLayout = regexp.MustCompile(`^%Y[-/.]?(?:%m[-/.]?(?:%d[ T]?(?:%H:?(?:%M:?(?:%S)?)?)?)?)?$|^%[dm][-/.]%[md][-/.]%Y$`)
)

func (calc *calculator) strftime(m moment, layout string) string {
	if calc.spend(len(layout), itemBytes); !printedLayout.MatchString(layout) {
		panic(unsupported("date format " + layout))
	}
	return timefmt.Format(m.Time, layout)
}

func (calc *calculator) strptime(text, form value) moment {
	layout := as[string](form)
	if !parsedLayout.MatchString(layout) || strings.Count(layout, "%d") > 1 || strings.Count(layout, "%m") > 1 {
		panic(unsupported("date format " + layout))
	}
	t, err := timefmt.Parse(as[string](text), layout)
	if err != nil || timefmt.Format(t, layout) != as[string](text) {
		fail("Jinja cannot read a date in the form %q: give it in that form", layout)
	}
	return moment{Time: t}.at(t)
}

var (
	pendulumToken = regexp.MustCompile(`\[[^\[\]]*\]|Y+|M+o?|D+o?|d+o?|H+|m+|s+|[^-/:._ T]`)
	// pendulumFields has each token as strftime spells it.
	pendulumFields = map[string]string{
		"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m", "DDDD": "%j", "DD": "%d", "D": "%-d",
		"dddd": "%A", "ddd": "%a", "HH": "%H", "H": "%-H", "mm": "%M", "ss": "%S",
	}
)

func (calc *calculator) pendulumFormat(m moment, layout string) string {
	calc.spend(len(layout), itemBytes)
	return pendulumToken.ReplaceAllStringFunc(layout, func(token string) string {
		if field, known := pendulumFields[token]; known {
			return calc.strftime(m, field)
		} else if len(token) > 2 && token[0] == '[' && strings.Count(layout, "]") == 1 {
			return token[1 : len(token)-1]
		}
		panic(unsupported("date format " + token))
	})
}
