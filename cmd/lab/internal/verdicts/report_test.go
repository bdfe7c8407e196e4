package verdicts

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestBounds(t *testing.T) {
	some := func(n int, c class, status int) []result {
		return slices.Repeat([]result{{outcome: outcome{Class: c}, verdict: &verdict{status: status}}}, n)
	}
	for name, test := range map[string]struct {
		results []result
		broken  bool
	}{
		"one false alarm in 20":   {append(some(19, ran, 0), some(1, ran, 1)...), false},
		"one false alarm in 19":   {append(some(18, ran, 0), some(1, ran, 1)...), true},
		"check could not finish":  {some(1, ran, 3), true},
		"a compile error caught":  {some(1, failedToCompile, 1), false},
		"a compile error passed":  {some(1, failedToCompile, 0), true},
		"a broken limit passed":   {some(1, brokeLimit, 0), true},
		"a swallowed load passed": {some(1, lostItsLoad, 0), true},
		"another failure passed":  {some(1, failedOtherwise, 0), false},
	} {
		if err := brokenBounds(test.results); (err != nil) != test.broken {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOutcomesAreKeptByVersion(t *testing.T) {
	path := filepath.Join(t.TempDir(), "outcomes.jsonl")
	want := map[hivetest.Version]outcome{hivetest.Hive2: {brokeLimit, "Maximum was set to 3"}, hivetest.Hive4: {Class: ran}}
	for version, got := range want {
		o, err := readOutcomes(path, version)
		if err != nil || len(o.known) > 0 {
			t.Fatalf("Hive %s starts with %v, %v", version, o.known, err)
		}
		if err := o.add("digest", got); err != nil {
			t.Fatal(err)
		}
	}
	for version := range want {
		if o, err := readOutcomes(path, version); err != nil || o.known["digest"] != want[version] {
			t.Errorf("Hive %s reads back %v, %v", version, o.known, err)
		}
	}
}
