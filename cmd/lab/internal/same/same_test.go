package same

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyWhatIsOpenMayDiffer(t *testing.T) {
	// Each word is a row, with colons between its values.
	rows := func(text string) (all [][]string) {
		for row := range strings.FieldsSeq(text) {
			all = append(all, strings.Split(row, ":"))
		}
		return all
	}
	sums, lists := Open{Rounded: []int{1}}, Open{Lists: []int{1}}
	latest, limited, numbered := Open{Settled: [][]int{{0}}}, Open{Settled: [][]int{{}}}, Open{Settled: [][]int{{0}, {1}}}
	for _, c := range []struct {
		name               string
		open               Open
		want, got, allowed string
		differences        []string
	}{
		{"rows in another order", Open{}, "a:1 b:2", "b:2 a:1", "", nil},
		{"a duplicate goes", Open{}, "a:1 a:1", "a:1", "", []string{"lost 1 of a | 1"}},
		{"a last digit, unasked", Open{}, "a:0.3", "a:0.30000000000000004", "", []string{"lost 1 of a | 0.3", "gained 1 of a | 0.30000000000000004"}},
		{"a last digit", sums, "a:0.3 a:7 b:NULL", "a:7.0 a:0.30000000000000004 b:NULL", "", nil},
		{"a sum that lacks a row", sums, "a:1000000.5", "a:1000000.4", "", []string{"lost 1 of a | 1000000.5", "gained 1 of a | 1000000.4"}},
		{"a sum becomes infinite", sums, "a:1", "a:Infinity", "", []string{"lost 1 of a | 1", "gained 1 of a | Infinity"}},
		{"a list in another order", lists, `a:["x","y"] b:1,2`, `a:["y","x"] b:2,1`, "", nil},
		{"a list loses a repeat", lists, "a:1,1,2", "a:2,1", "", []string{"lost 1 of a | 1,1,2", "gained 1 of a | 2,1"}},
		{"another tied row", latest, "a:1", "a:2", "a:1 a:2", nil},
		{"a row that did not tie", latest, "a:1", "a:3", "a:1 a:2", []string{"the SQL rules out 1 of a | 3"}},
		{"both tied rows", latest, "a:1", "a:1 a:2", "a:1 a:2", []string{"gained 1 of a | *"}},
		{"other rows under a limit", limited, "a:1 b:2", "c:3 a:1", "a:1 b:2 c:3", nil},
		{"one row twice under a limit", limited, "a:1 b:2", "a:1 a:1", "a:1 b:2", []string{"the SQL rules out 1 of a | 1"}},
		{"numbers dealt otherwise", numbered, "a:1 b:2", "a:2 b:1", "", nil},
		{"a number dealt twice", numbered, "a:1 b:2", "a:1 b:1", "", []string{"lost 1 of * | 2", "gained 1 of * | 1"}},
	} {
		if got := c.open.Differences(rows(c.want), rows(c.got), rows(c.allowed)); !slices.Equal(got, c.differences) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.differences)
		}
	}
}
