package verdicts

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestScriptsRepeatAndCoverEveryFault(t *testing.T) {
	const scripts = 1000
	drawn := map[string]int{}
	for index := range scripts {
		s := drawScript(hivetest.Hive3, draw.DefaultSeed, index)
		drawn[s.fault]++
		if strings.Contains(s.Script, "%!") {
			t.Errorf("script %d is badly formatted:\n%s", index, s.Script)
		}
		if index < 50 && s.Script != drawScript(hivetest.Hive3, draw.DefaultSeed, index).Script {
			t.Errorf("script %d differs when drawn again", index)
		}
	}
	for _, f := range faults {
		if drawn[f.name] == 0 {
			t.Errorf("no script has the fault %q", f.name)
		}
	}
	if valid := drawn[""]; valid < 450 || valid > 550 {
		t.Errorf("%d of %d scripts are valid, want about half", valid, scripts)
	}
}
