package draw

import (
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestCards(t *testing.T) {
	type marked struct {
		Card  `yaml:",inline"`
		Since int
	}
	files := fstest.MapFS{"a.hql": {Data: []byte(`-- About.

-- name: one
-- since: 2
USE a;
-- script:
-- Why: no mark.
SELECT
'\t"';

-- name: and two
USE b;
`)}}
	want := []marked{{Card{"one", "USE a;\n", "SELECT\n'\\t\"';\n"}, 2}, {Card{"and two", "", "USE b;\n"}, 0}}
	if diff := cmp.Diff(want, Cards[marked](files, "a.hql")); diff != "" {
		t.Error(diff)
	}
	defer func() {
		if recover() == nil {
			t.Error("an unknown mark was taken")
		}
	}()
	Cards[Card](files, "a.hql")
}
