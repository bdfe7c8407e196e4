package hql

import (
	"fmt"
	"strings"
	"testing"
)

func lookupIn(values map[string]string) func(namespace, name string) (string, bool) {
	return func(namespace, name string) (string, bool) {
		value, ok := values[namespace+"/"+name]
		return value, ok
	}
}

func TestSubstitute(t *testing.T) {
	lookup := lookupIn(map[string]string{
		"/a": "1", "/empty": "", "/which": "a", "/chain": "${a}${env:E}", "/loose": "${gone}", "/var:x": "2",
		"hivevar/v": "V", "hiveconf/c.d": "C", "env/E": "E", "system/s": "S", "jinja/ds": "D", "jinja/params.t": "T",
	})
	for _, c := range []struct {
		text, want string
		unresolved []string
	}{
		{"${a} ${hivevar:v} ${hiveconf:c.d} ${env:E} ${system:s} ${var:x}", "1 V C E S 2", nil},
		{"db${empty}.t where d='${a}'", "db.t where d='1'", nil},
		{"${${which}} ${chain}", "1 1E", nil},
		{"{{ds}} '{{ ds }}' {{- params.t -}}", "D 'D'T", nil},
		{"${x} ${env:X} ${x} ${loose}", "${x} ${env:X} ${x} ${gone}", []string{"${x}", "${env:X}", "${gone}"}},
		{"${${x}} ${t_${a}}", "${${x}} ${t_1}", []string{"${x}", "${t_1}"}},
		{"{{ f(ds,\n {'a': 1}) }}", "{{ f(ds,\n {'a': 1}) }}", []string{"{{ f(ds,\n {'a': 1}) }}"}},
		{"{% if a %}${a}{% endif %}", "{% if a %}1{% endif %}", []string{"{% if a %}", "{% endif %}"}},
		{`'$.a' '${' '${}' '{{1,2},{3}}' '{%id%}' '{"a":{"b":1}}'`, `'$.a' '${' '${}' '{{1,2},{3}}' '{%id%}' '{"a":{"b":1}}'`, nil},
		{"'\xb0{{ds}}'", "'\xb0{{ds}}'", nil},
	} {
		got, unresolved, err := Substitute(c.text, lookup)
		checkError(t, c.text, err, "")
		check(t, c.text, got, c.want)
		check(t, c.text, unresolved, c.unresolved)
	}
}

func TestSubstituteLimits(t *testing.T) {
	// chain defines v1 to vN, each as copies of the next.
	chain := func(levels, copies int, last string) map[string]string {
		values := map[string]string{fmt.Sprintf("/v%d", levels): last}
		for i := 1; i < levels; i++ {
			values[fmt.Sprintf("/v%d", i)] = strings.Repeat(fmt.Sprintf("${v%d}", i+1), copies)
		}
		return values
	}
	for name, c := range map[string]struct {
		text   string
		values map[string]string
		want   string
	}{
		"at the depth":   {"${v1}", chain(40, 1, "x"), ""},
		"past the depth": {"${v1}", chain(41, 1, "x"), "depth limit of 40"},
		"cycle":          {"${a}", map[string]string{"/a": "x${a}"}, "depth limit of 40"},
		"nested names":   {strings.Repeat("${", 41) + "a" + strings.Repeat("}", 41), nil, "depth limit of 40"},
		"doubling":       {"${v1}", chain(39, 2, "x"), "size limit of 64 MiB"},
		"doubling empty": {"${v1}", chain(39, 2, ""), ""},
	} {
		_, _, err := Substitute(c.text, lookupIn(c.values))
		checkError(t, name, err, c.want)
	}
}
