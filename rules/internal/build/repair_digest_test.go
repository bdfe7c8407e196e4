package build

import "testing"

func TestRowDigestWantsATypeForEachColumn(t *testing.T) {
	for types, want := range map[string]bool{"int:struct<a:decimal(9,2),b:array<int>>": true, "int": false, "int:int:int": false} {
		if _, ok := RowDigest([]string{"a", "b"}, types); ok != want {
			t.Errorf("%s: %v, want %v", types, ok, want)
		}
	}
}
