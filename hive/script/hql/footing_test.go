package hql

import (
	"cmp"
	"strings"
	"testing"
)

func TestFootings(t *testing.T) {
	// E is enclosable, T tagged and C conditional.
	for text, want := range map[string]string{
		"{% set a = 1 %}SELECT '{%id%}'; SELECT {{ a }}":                        "E E",
		"{% for a in b %}SELECT 1; SELECT 2;{% endfor %} SELECT 3":              "EC EC E",
		"{% if a %}SELECT 1;{% else %}SELECT 2;{% endif %}":                     "EC EC",
		"SELECT 1 {% if a %}, 2{% endif %}; SELECT 3":                           "ET E",
		"SELECT 1 -- {% if a %}\n, 2 -- {% endif %}\n;":                         "ET",
		"{% if a %}EXPLAIN{% endif %} SELECT 1; SELECT 2":                       "TC E",
		"SELECT 1 {% if a %};{% endif %} SELECT 2; SELECT 3":                    "T - -",
		"{% if a %}SELECT 1{% else %}SELECT 2;{% endif %} SELECT 3":             "TC -",
		"{% macro a() %}SELECT 1;{% endmacro %} SELECT 2":                       "C E",
		"{% set a %}{% if b %}SELECT 1;{% endif %}{% endset %} SELECT 2":        "C E",
		"{# {% if a %} #}{% macro b() %}{# {% endmacro %} #}SELECT 1; SELECT 2": "C C",
	} {
		script, err := Read([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range script.Footings() {
			letters := ""
			for i, is := range []bool{f.Enclosable, f.Tagged, f.Conditional} {
				if is {
					letters += "ETC"[i : i+1]
				}
			}
			got = append(got, cmp.Or(letters, "-"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}
