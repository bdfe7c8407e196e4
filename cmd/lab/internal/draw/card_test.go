package draw

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCards(t *testing.T) {
	const file = "-- About.\n\n-- name: one (big since=2)\nUSE a;\n-- script:\n-- Why.\nSELECT\n1;\n\n-- name: and two\nUSE b;\n"
	want := []Card{
		{"one", map[string]string{"big": "", "since": "2"}, "USE a;\n", "SELECT\n1;\n"},
		{"and two", map[string]string{}, "", "USE b;\n"},
	}
	if diff := cmp.Diff(want, Cards(file, "big", "since")); diff != "" {
		t.Error(diff)
	}
	defer func() {
		if recover() == nil {
			t.Error("a misspelt mark was taken")
		}
	}()
	Cards(file, "bug", "since")
}
