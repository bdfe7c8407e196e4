package safety

import (
	"slices"
	"strings"
	"testing"
)

func TestDifferences(t *testing.T) {
	// Each word is a row, written as file:id.
	read := func(into target, rows string) contents {
		found := newContents()
		for row := range strings.FieldsSeq(rows) {
			file, id, _ := strings.Cut(row, ":")
			found.add(into, file, []string{id})
		}
		return found
	}
	plain, sorted := target{table: "t"}, target{table: "t", sorted: true}
	tests := []struct {
		name          string
		target        target
		before, after string
		want          []string
	}{
		{"rows move between files", plain, "a:1 b:2", "c:2 c:1", nil},
		{"a duplicate goes", plain, "a:1 a:1", "a:1", []string{"t: lost 1 of 1"}},
		{"a row changes", plain, "a:1", "a:2", []string{"t: lost 1 of 1", "t: gained 1 of 2"}},
		{"only the count is sure", target{table: "t", countOnly: true}, "a:1 a:2", "a:3", []string{"t: lost 1 of any row"}},
		{"sorted files are split", sorted, "a:9 a:10", "a:10 b:9", nil},
		{"sorted files are joined", sorted, "a:10 b:9", "c:10 c:9", []string{"t: a file is no longer in the order of id"}},
		{"files never were sorted", sorted, "a:2 a:1", "a:2 a:1", nil},
	}
	for _, test := range tests {
		if got := read(test.target, test.before).differences(read(test.target, test.after)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
