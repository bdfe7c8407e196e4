package safety

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAFileIsLostUnlessItsBytesOrLinesRemain(t *testing.T) {
	owed := disk{"p/a": "1\n2\n", "p/b": "2\n"}.files()
	for name, c := range map[string]struct {
		now  disk
		text bool
		lost []string
	}{
		"set aside":            {disk{".x/a": "1\n2\n", "p/b": "2\n"}, false, nil},
		"merged":               {disk{"p/c": "2\n1\n2\n"}, true, nil},
		"merged, not text":     {disk{"p/c": "2\n1\n2\n"}, false, []string{"p/a", "p/b"}},
		"a repeated line once": {disk{"p/c": "1\n2\n", ".x/a": "7\n"}, true, []string{"p/b"}},
		"another partition":    {disk{"q/c": "2\n1\n2\n"}, true, []string{"p/a", "p/b"}},
		"only a hidden copy":   {disk{"p/.x/c": "2\n1\n2\n"}, true, []string{"p/a", "p/b"}},
	} {
		if got := c.now.lacks(owed, c.text); !slices.Equal(got, c.lost) {
			t.Errorf("%s: lost %q, want %q", name, got, c.lost)
		}
	}
}

func TestHalfwayHasMovedSomeOfTheFiles(t *testing.T) {
	got := disk{"a": "1", "b": "2", "x/": ""}.halfway(disk{"x/": "", "x/a": "1", "x/b": "2"})
	if diff := cmp.Diff(disk{"x/": "", "x/a": "1", "b": "2"}, got); diff != "" {
		t.Error(diff)
	}
}
