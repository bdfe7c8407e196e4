package checker

import (
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

func TestOneBlockHasTheHighestLimitOfAnyRound(t *testing.T) {
	set := func(key, value string) report.Setting { return report.Setting{Key: key, Value: value, Current: "100"} }
	var got string
	for _, s := range joined([]report.Setting{set("a", "900"), set("b", "2000")}, []report.Setting{set("a", "1000"), set("b", "300"), set("c", "200")}) {
		got += s.Key + "=" + s.Value + " "
	}
	if want := "a=1000 b=2000 c=200 "; got != want {
		t.Errorf("%s, want %s", got, want)
	}
}

func TestRoundsThatWantDifferentValuesKeepTheirLayout(t *testing.T) {
	wanting := func(value string) report.Statement {
		return report.Statement{Block: report.Block{Settings: []report.Setting{{Key: conf.MaxSplit.Name, Value: value}}}}
	}
	// Two loops of two rounds, and a place that gives a job and a SET.
	p := &placement{origins: []int{0, 0, 1, 1, 2, 2}, rounds: map[int]int{0: 2, 1: 2, 2: 2}}
	a := assessment{verdicts: []report.Statement{wanting("1"), wanting("1"), wanting("1"), wanting("2"), wanting("1")}}
	for i := range a.verdicts {
		a.Statements = append(a.Statements, hive.Statement{Index: i})
	}
	got := fmt.Sprint(p.holdDisputed(a), p.holdDisputed(a))
	for _, s := range a.Statements {
		got += fmt.Sprintf(" %t/%t", s.Rerun.KeepsLayout != "", s.Rerun.Held[conf.MaxCreatedFiles] != "")
	}
	if want := "true false false/false false/false true/false true/false false/true"; got != want {
		t.Errorf("%s, want %s", got, want)
	}
}
