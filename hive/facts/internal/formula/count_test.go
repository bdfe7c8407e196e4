package formula

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
)

// columns stands for a table's statistics. Of any other column nothing is known.
var columns = map[string]Domain{
	"k":      analyzed(12).Spanning(schema.Extent{Known: true, Least: 0, Most: 11}),
	"j":      analyzed(10).Spanning(schema.Extent{Known: true, Least: 8, Most: 17}),
	"sparse": analyzed(5).Spanning(schema.Extent{Known: true, Least: 0, Most: 400}),
	"id":     analyzed(1e6).Spanning(schema.Extent{Known: true, Least: 1, Most: 1e6}),
	"region": analyzed(20),
	"city":   analyzed(500),
	"dt":     Domain{}.Within([]Value{Text("2026-01-30"), Text("2026-01-31"), Text("2026-02-01")}, BySource),
	"ts":     {Times: true},
}

func analyzed(n int64) Domain {
	return Domain{Count: hive.Range{Low: n, Expected: n, High: n}, Evidence: hive.ByStatistics}
}

// planned turns each $name into a column.
func planned(text string) hive.Expr {
	var e hive.Expr
	for i, part := range strings.Split(text, "$") {
		if i > 0 {
			size := strings.IndexFunc(part+" ", func(r rune) bool { return r < 'a' || r > 'z' })
			column := hive.Column{Name: part[:size]}
			e.Columns, part = append(e.Columns, column), column.Expr().Text+part[size:]
		}
		e.Text += part
	}
	e.Opaque = strings.Contains(text, "«?")
	return e
}

func TestAFunctionThatMayMergeValuesGivesOnlyTheMost(t *testing.T) {
	for value, want := range map[string]bool{
		"substr($region, 1, 2)": true, "upper(substr($region, 1, 2))": true, "COALESCE(substr($region, 1, 2),$k)": true,
		"concat($k, substr($region, 1, 2))": true, "greatest($sparse, $region)": true,
		"upper($region)": false, "concat($k, $region)": false, "substr($dt, 1, 7)": false,
	} {
		d := New(hive.Feed{}, func(c hive.Column) Domain { return columns[c.Name] }).Values(planned(value))
		if !d.Known() || d.AtMost != want {
			t.Errorf("%s: %+v", value, d)
		}
	}
}

func TestCounts(t *testing.T) {
	// The expected count is 0 where there must be none.
	for _, c := range []struct {
		value, filter, key, among string
		expected, high            int64
	}{
		{value: "$k", expected: 12, high: 12},
		{value: "$x"},
		{value: "CAST( UDFToLong(($x pmod 7)) AS varchar(3))", expected: 7, high: 8},
		{value: "concat('p_', upper(UDFToString(($x pmod 7))))", expected: 7, high: 8},
		{value: "lpad($city, 9, '0')", expected: 500, high: 500},
		{value: "substr($city, 1, 2)"},
		{value: "substr($region, 1, 2)", expected: 20, high: 20},
		{value: "($k % 5)", expected: 5, high: 5},
		{value: "($id % 5)", expected: 5, high: 6},
		{value: "(hash($x) % 5)", expected: 9, high: 10},
		{value: "floor(($k / 4))", expected: 3, high: 3},
		{value: "CASE WHEN (($k < 20)) THEN ('a') ELSE ('b') END", expected: 1, high: 1},
		{value: "CASE WHEN (($x < 3)) THEN ('a') ELSE ($region) END", expected: 21, high: 21},
		{value: "NVL($region,'none')", expected: 21, high: 21},
		{value: "substr($dt, 1, 7)", expected: 2, high: 2},
		{value: "hour($ts)", expected: 24, high: 25},
		{value: "reflect('java.util.UUID','randomUUID')«?1»"},
		{value: "CAST( rand(hash('hiveset',$region)) AS STRING)", expected: 20, high: 20},
		{value: "elt((«?1» + 1), 'a', 'b', 'a')", expected: 2, high: 2},

		// k runs from 0 to 11 and j from 8 to 17.
		{value: "COALESCE($k,$j)", expected: 18, high: 18},
		{value: "COALESCE($region,$city)", expected: 500, high: 520},
		{value: "COALESCE($region,$city)", key: "$city", among: "$region", expected: 20, high: 20},
		{value: "$k", key: "$k", among: "$j", expected: 4, high: 4},
		{value: "$x", key: "$x", among: "$dt", expected: 3, high: 3},
		{value: "$x", key: "$dt", among: "$x"},
		{value: "$x", filter: "($x = $region)", expected: 20, high: 20},

		{value: "$k", filter: "(($k % 100) < 50)", expected: 12, high: 12},
		{value: "$k", filter: "(($k % 2) = 0)", expected: 6, high: 6},
		{value: "$k", filter: "(length(md5($k)) < 3)", expected: 12, high: 12},
		{value: "$k", filter: "(($k < 3) or ($x = 1))", expected: 12, high: 12},
		{value: "$k", filter: "$k NOT BETWEEN 2 AND 9", expected: 4, high: 4},
		{value: "$k", filter: "$k BETWEEN 20 AND 22", expected: 3, high: 3},
		{value: "$k", filter: "($k > 20)", expected: 12, high: 12},
		{value: "$sparse", filter: "($sparse < 200)", expected: 5, high: 5},
		{value: "$city", filter: "(true and ($city) IN ('a', 'b', 'c'))", expected: 3, high: 3},
		{value: "$city", filter: "(not ($city) IN ('a', 'b'))", expected: 500, high: 500},
		{value: "$x", filter: "(($x = 'a') or ($x = 'b'))", expected: 2, high: 2},
		{value: "$x", filter: "((UDFToDouble($x) > 2.0D) and (UDFToDouble($x) <= 7.0D))", expected: 5, high: 5},
		{value: "$x", filter: "($x > 2)"},
		{value: "$x", filter: "$x BETWEEN '2026-02-27' AND '2026-03-02'", expected: 4, high: 4},
		{value: "$x", filter: "$x BETWEEN '20260227' AND '20260302'", expected: 4, high: 4},
		{value: "$ts", filter: "$ts BETWEEN '2026-02-27' AND '2026-03-02'"},
		{value: "to_date($ts)", filter: "(($ts >= TIMESTAMP'2026-01-08 00:00:00') and ($ts < TIMESTAMP'2026-01-10 00:00:00'))", expected: 2, high: 2},
		{value: "to_date($ts)", filter: "(($ts >= '2026-01-08') and ($ts < '2026-01-10 06:00:00'))", expected: 3, high: 3},
	} {
		var feed hive.Feed
		if c.filter != "" {
			feed.Filters = []hive.Expr{planned(c.filter)}
		}
		if c.key != "" {
			feed.Matches = []hive.Match{{Key: planned(c.key), Among: planned(c.among)}}
		}
		got := New(feed, func(column hive.Column) Domain { return columns[column.Name] }).Values(planned(c.value))
		if got.Known() != (c.expected > 0) || got.Count.Expected != c.expected || got.Count.High != c.high {
			t.Errorf("%s where %s %s: %+v from %q, want %d and at most %d", c.value, c.filter, c.key, got.Count, got.Evidence, c.expected, c.high)
		}
	}
}

func TestLongExpressionsAndChainsOfJoins(t *testing.T) {
	arms, remainders, feed := "CASE", "$x", hive.Feed{}
	for i := range 90 {
		arms += fmt.Sprintf(" WHEN (($x < %d)) THEN (%[1]d)", i)
		remainders = "(" + remainders + " % 9)"
	}
	// Thirty keys are joined in a ring, of which one is known.
	for i := range 30 {
		a, b := planned("$"+strings.Repeat("k", i+1)), planned("$"+strings.Repeat("k", (i+1)%30+1))
		feed.Matches = append(feed.Matches, hive.Match{Key: a, Among: b}, hive.Match{Key: b, Among: a})
	}
	for text, want := range map[string]int64{arms + " END": 91, remainders: 9, "$kkkkkkkkkkkkkkk": 12} {
		if got := New(feed, func(column hive.Column) Domain { return columns[column.Name] }).Values(planned(text)).Count.Expected; got != want {
			t.Errorf("%.30s: %d, want %d", text, got, want)
		}
	}
}

func TestColumnsOfOneSourceAreNotMultiplied(t *testing.T) {
	counter := New(hive.Feed{}, func(column hive.Column) Domain { return columns[column.Name] })
	for _, c := range []struct {
		values []string
		want   int64
	}{
		{[]string{"$k", "$region"}, 240},
		{[]string{"($k % 2)", "($k % 4)"}, 4},
		{[]string{"year($dt)", "month($dt)", "day($dt)"}, 3},
	} {
		var values []hive.Expr
		for _, text := range c.values {
			values = append(values, planned(text))
		}
		if got := counter.Values(values...).Count.Expected; got != c.want {
			t.Errorf("%q: %d, want %d", c.values, got, c.want)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add("CASE ($k) WHEN (1) THEN (substr($dt, 1, 7)) END", "(($k) IN (1, 2) and $x BETWEEN 1 AND 3)")
	f.Add("pmod()", "(= in())")
	f.Fuzz(func(t *testing.T, value, filter string) {
		feed := hive.Feed{Filters: []hive.Expr{planned(filter)}}
		got := New(feed, func(column hive.Column) Domain { return columns[column.Name] }).Values(planned(value)).Count
		if got.Low < 0 || got.Low > got.Expected || got.Expected > got.High {
			t.Errorf("%+v is no range", got)
		}
	})
}
