package lex

import "testing"

func TestFindTag(t *testing.T) {
	for text, want := range map[string]Tag{
		"a {b} {":         {},
		"a {{- b }}":      {Start: 2, Inside: 5, Opener: "{{", Closer: "}}", Trims: true},
		"'{%+\n endif %}": {Start: 1, Inside: 4, Opener: "{%", Closer: "%}", Keyword: "endif"},
		"{# if #}":        {Inside: 2, Opener: "{#", Closer: "#}"},
	} {
		if got, found := FindTag(text, 0, func(Tag) bool { return true }); got != want || found != (want != Tag{}) {
			t.Errorf("%q: %+v, %v; want %+v", text, got, found, want)
		}
	}
}

func TestOnlyJinjasKeywordsMakeAStatement(t *testing.T) {
	for text, want := range map[string][2]bool{
		"LIKE '{%id%}'": {}, "{%iffy%}": {}, "{{ set }}": {}, "{% if a %}": {true, false}, "{%- endfor %}": {true, false}, "{%set a = 1%}": {true, true},
	} {
		if got := [2]bool{HasTag(text, Tag.IsStatement), HasTag(text, Tag.Binds)}; got != want {
			t.Errorf("%q is a statement, and binds: %v, want %v", text, got, want)
		}
	}
}
