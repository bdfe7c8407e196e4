package formula

import (
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

const secondsPerDay = 24 * 60 * 60

// dayOf reads the date at the start of a value, with or without hyphens.
func dayOf(v Value) (day time.Time, layout string, ok bool) {
	s := v.String()
	for _, layout := range []string{time.DateOnly, "20060102"} {
		if len(s) == len(layout) || len(s) > len(layout) && s[len(layout)] == ' ' {
			if day, err := time.Parse(layout, s[:len(layout)]); err == nil && v.kind == text {
				return day, layout, true
			}
		}
	}
	return time.Time{}, "", false
}

// days lists the dates from one day after 1970-01-01 to another, or returns nil if they are too many.
func days(first, last int64, layout string) (listed []Value) {
	for day := first; day <= last && last-first < mostListed; day++ {
		listed = append(listed, Text(time.Unix(day*secondsPerDay, 0).UTC().Format(layout)))
	}
	return listed
}

var javaLayout = strings.NewReplacer("yyyy", "2006", "MM", "01", "dd", "02")

// ofDate works out a function that looks at no more of its argument than the day.
func ofDate(op string, args []Value) Value {
	day, layout, ok := dayOf(args[0])
	if !ok || layout != time.DateOnly {
		return Value{kind: undecided}
	}
	switch option := args[len(args)-1].String(); {
	case op == "to_date":
		return Text(day.Format(time.DateOnly))
	case op == "year":
		return Number(float64(day.Year()))
	case op == "month":
		return Number(float64(day.Month()))
	case op == "day", op == "dayofmonth":
		return Number(float64(day.Day()))
	case op == "trunc" && (option == "MM" || option == "MONTH"):
		return Text(day.Format("2006-01") + "-01")
	case op == "date_format" && strings.Trim(option, "yMd-/") == "":
		return Text(day.Format(javaLayout.Replace(option)))
	}
	return Value{kind: undecided}
}

// looksAtTheDay reports a function whose value is the same all day long.
func looksAtTheDay(n *expr.Node) bool {
	switch n.Op {
	case "to_date", "year", "month", "day", "dayofmonth", "trunc":
		return true
	case "date_format":
		return len(n.Args) == 2 && strings.Trim(n.Args[1].Text, "'yMd-/") == ""
	case "substr", "substring":
		return len(n.Args) == 3 && constantValue(n.Args[1].Text).number <= 1 && constantValue(n.Args[2].Text).number <= float64(len(time.DateOnly))
	}
	return false
}

// calendar holds the first and last value of each part of a time.
var calendar = map[string][2]int64{
	"month": {1, 12}, "quarter": {1, 4}, "day": {1, 31}, "dayofmonth": {1, 31}, "dayofweek": {1, 7}, "weekofyear": {1, 53},
	"hour": {0, 23}, "minute": {0, 59}, "second": {0, 59},
}
