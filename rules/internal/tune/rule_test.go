package tune

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/conf"
)

func TestEachRuleDoesItsOwnWork(t *testing.T) {
	for _, r := range all {
		if r.set == nil && r.raise == nil && r.settle == nil && r.check == nil && r.revise == nil && r.plain == nil {
			t.Errorf("%s has no step", r.Name)
		}
	}
}

func TestProposingAKeyThatNoBlockPrintsFails(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "careless proposes hive.execution.engine") {
			t.Errorf("got %s, want a panic that names the rule and the key", got)
		}
	}()
	(&setPass{rule: &Rule{Name: "careless"}}).propose(conf.ExecutionEngine, "mr", because("faster"))
}
