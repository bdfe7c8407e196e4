package audit

import "testing"

func TestTwoHostsThatCompactInOneSecondWorkApart(t *testing.T) {
	s := newAuditScene(1, 10, 1000)
	idWith := func(salt string) string {
		steps, skipped := Compactions(&s.Warehouse, s.sizes.WithDefaults(), s.goals, salt, func([]string, string, int64, string) bool { return true })
		if len(steps) != 1 {
			t.Fatalf("%d steps; skipped: %q", len(steps), skipped)
		}
		return steps[0].ID
	}
	if id := idWith("one host"); id == idWith("another") {
		t.Errorf("both work in the directory and tables of %s", id)
	}
}
