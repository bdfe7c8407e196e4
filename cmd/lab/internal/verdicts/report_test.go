package verdicts

import (
	"slices"
	"testing"

	"github.com/hiveset/hiveset/rules/report"
)

func TestBounds(t *testing.T) {
	some := func(n int, c class, status int) []result {
		return slices.Repeat([]result{{outcome: outcome{Class: c}, status: status}}, n)
	}
	warned := func(c class) []result {
		found := report.Report{Statements: []report.Statement{{Findings: []report.Finding{{Severity: report.Warning}}}}}
		return []result{{outcome: outcome{Class: c}, report: found}}
	}
	relayed := func(c class) []result { return []result{{outcome: outcome{Class: ran, Relayed: c}}} }
	for name, test := range map[string]struct {
		results []result
		broken  bool
	}{
		"one false alarm in 50":   {append(some(49, ran, 0), some(1, ran, 1)...), false},
		"one false alarm in 49":   {append(some(48, ran, 0), some(1, ran, 1)...), true},
		"check could not finish":  {some(1, ran, 3), true},
		"a compile error caught":  {some(1, failedToCompile, 1), false},
		"a compile error passed":  {some(1, failedToCompile, 0), true},
		"or only warned of":       {warned(failedToCompile), true},
		"a broken limit is ok":    {some(1, brokeLimit, 0), true},
		"or is warned of":         {warned(brokeLimit), false},
		"a swallowed load passed": {some(1, lostItsLoad, 0), true},
		"another failure passed":  {some(1, failedOtherwise, 0), false},
		"the relay runs it":       {relayed(ran), false},
		"the relay stops it":      {relayed(stopped), true},
		"the relay has it killed": {relayed(brokeLimit), true},
	} {
		if err := brokenBounds(test.results); (err != nil) != test.broken {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
