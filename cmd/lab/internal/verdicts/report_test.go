package verdicts

import (
	"slices"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
)

func TestBounds(t *testing.T) {
	some := func(n int, c class, status int) []result {
		return slices.Repeat([]result{{class: c, check: bench.Output{Status: status}}}, n)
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
