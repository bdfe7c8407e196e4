package standin

import (
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func TestWhatACoverReplaces(t *testing.T) {
	s := state.New(catalog.Offline("3.1", nil), state.Start{Database: "a"})
	for _, text := range []string{
		"CREATE TABLE made (n int)", "CREATE TABLE starred AS SELECT * FROM stored", "CREATE VIEW v AS SELECT own(n) FROM stored, made",
		"CREATE VIEW cycle AS SELECT * FROM cycle", "CREATE TEMPORARY FUNCTION own AS 'a.Own'", "DROP TABLE dropped", "USE b",
	} {
		if err := s.Apply(t.Context(), hql.Parse(text), 1); err != nil {
			t.Fatal(err)
		}
	}
	for from, want := range map[string]Cover{
		"stored":              {Reads: []string{"b.stored"}},
		"a.made x, a.made y":  {Replaces: true, Made: []string{"a.made"}},
		"a.v":                 {Replaces: true, Made: []string{"a.made"}, Reads: []string{"a.stored"}, Function: "own"},
		"stored WHERE own(n)": {Replaces: true, Reads: []string{"b.stored"}, Function: "own"},
		"a.starred":           {Replaces: true, Gap: hive.Gap{Kind: hive.ReadsScriptTable}},
		"a.cycle":             {Replaces: true, Gap: hive.Gap{Kind: hive.ReadsScriptTable}},
		"a.dropped":           {Replaces: true, Gap: hive.Gap{Kind: hive.Rejected}},
	} {
		got, err := New(s, func() int { return 0 }).Cover(t.Context(), hql.Parse("SELECT n FROM "+from), build.ReturnsText)
		show := func(c *Cover) string { return fmt.Sprint(c.Replaces, c.Made, c.Reads, c.Function, c.Gap.Kind) }
		if err != nil || show(got) != show(&want) {
			t.Errorf("%s: %s (%v), want %s", from, show(got), err, show(&want))
		}
	}
}

func TestAStandInFunctionCausesNoMissingName(t *testing.T) {
	for code, want := range map[int]bool{10001: false, 10004: false, 10011: false, 10014: true} {
		refusal := &catalog.Refusal{Code: code}
		if with, without := (&Cover{Function: "own"}).MayHaveCaused(refusal), (&Cover{}).MayHaveCaused(refusal); with != want || without {
			t.Errorf("error %d: %t with a function, %t without", code, with, without)
		}
	}
}

func TestAlteredColumnsAreReadByPlace(t *testing.T) {
	stored := &hive.Table{Columns: []string{"a", "b", "c"}, Types: map[string]string{"a": "int", "b": "int", "c": "array<int>"}}
	altered := &hive.Table{Columns: []string{"b", "x", "y", "z"}, Types: map[string]string{"b": "int", "x": "string", "y": "int", "z": "date"}}
	want := []build.Item{
		{Name: "b", Value: "`a`"}, {Name: "x", Value: build.Cast("`b`", "string")},
		{Name: "y", Value: build.AnyValue("int")}, {Name: "z", Value: build.AnyValue("date")},
	}
	if got := itemsOver(altered, stored); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%v, want %v", got, want)
	}
}
