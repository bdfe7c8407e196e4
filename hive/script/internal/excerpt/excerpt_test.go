package excerpt

import (
	"testing"

	"github.com/hiveset/hiveset/hive/script/hql"
)

func at(line, column int) hql.Position { return hql.Position{Line: line, Column: column} }

func TestLocate(t *testing.T) {
	file := Whole("\uFEFFé=$x;\r\n中文 b\rend")
	var b Builder
	b.Append(file.Slice(7, 16))     // 中文 b and its line break
	b.Append(file.Put(3, "1\r\n2")) // stands at $x
	b.Append(file.Slice(0, 2))      // é
	b.Append(b.Text().Slice(3, 7))  // 文 and a space, a second time
	text := b.Text()
	if want := "中文 b\n1\r\n2é文 "; text.String() != want {
		t.Fatalf("got %q, want %q", text, want)
	}
	for derived, want := range map[hql.Position]hql.Position{
		at(1, 1): at(2, 1), at(1, 4): at(2, 4), at(1, 99): at(2, 5),
		at(2, 1): at(1, 3), at(3, 1): at(1, 3), at(3, 2): at(1, 1), at(3, 3): at(2, 2),
		at(9, 1): at(2, 4), {}: {},
	} {
		if got := text.Locator()(derived); got != want {
			t.Errorf("Locate(%v) = %v, want %v", derived, got, want)
		}
	}
}

func TestZeroValue(t *testing.T) {
	var text Text
	if text.String() != "" || text.Slice(0, 0).Len() != 0 || text.Locator()(at(2, 3)) != at(2, 3) || text.Position(0) != (hql.Position{}) {
		t.Errorf("the zero value is not empty: %#v", text)
	}
}
