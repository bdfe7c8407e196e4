package verdicts

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

// falseAlarmPercent is the most of the scripts that run which check may fail.
const falseAlarmPercent = 5

// tally sorts results by how the two verdicts meet.
type tally struct {
	classes map[class]int
	// missed are broken and passed; falseAlarms ran and were failed; others failed in Hive for another reason.
	missed, falseAlarms, others []result
	// surprises ran in spite of a fault, or failed without one.
	surprises []result
}

func count(results []result) tally {
	t := tally{classes: map[class]int{}}
	for _, r := range results {
		t.classes[r.outcome.Class]++
		if (r.outcome.Class == ran) != (r.script.fault == "") {
			t.surprises = append(t.surprises, r)
		}
		switch {
		case r.verdict == nil:
		case r.outcome.Class == failedOtherwise:
			t.others = append(t.others, r)
		case r.outcome.Class == ran && !r.verdict.passed():
			t.falseAlarms = append(t.falseAlarms, r)
		case r.outcome.Class != ran && r.verdict.passed():
			t.missed = append(t.missed, r)
		}
	}
	return t
}

// brokenBounds returns nil if check kept both.
func (t tally) brokenBounds() (err error) {
	if len(t.missed) > 0 {
		err = fmt.Errorf("check passed %d broken scripts", len(t.missed))
	}
	if len(t.falseAlarms)*100 > t.classes[ran]*falseAlarmPercent {
		err = errors.Join(err, fmt.Errorf("check failed %d of %d scripts that ran, over %d%%", len(t.falseAlarms), t.classes[ran], falseAlarmPercent))
	}
	return err
}

func (t tally) printOutcomes(w io.Writer, title string) error {
	classes := table.New(title, "In Beeline", "Scripts")
	for _, c := range []class{ran, failedToCompile, brokeLimit, lostItsLoad, failedOtherwise} {
		classes.Add(c, t.classes[c])
	}
	err := table.Write(w, classes)
	fmt.Fprintf(w, "Ran in spite of a fault, or failed without one: %d\n", len(t.surprises))
	for _, r := range t.surprises {
		r.verdict = nil
		r.print(w)
	}
	return err
}

func (t tally) printVerdicts(w io.Writer) {
	list := func(results []result, format string, args ...any) {
		fmt.Fprintf(w, "\n"+format+"\n", args...)
		for _, r := range results {
			r.print(w)
		}
	}
	passed := table.Count(t.others, func(r result) bool { return r.verdict.passed() })
	list(t.others, "Failed otherwise: %d, of which check passed %d", len(t.others), passed)
	list(t.missed, "Broken, but passed by check: %d of %d (at most 0)",
		len(t.missed), t.classes[failedToCompile]+t.classes[brokeLimit]+t.classes[lostItsLoad])
	list(t.falseAlarms, "Ran, but failed by check: %d of %d (at most %d%%)", len(t.falseAlarms), t.classes[ran], falseAlarmPercent)
}

func (r result) print(w io.Writer) {
	fmt.Fprintf(w, "  %s: %s\n", r.script, r.script.kind)
	fmt.Fprintf(w, "    Hive: %s\n", strings.TrimSuffix(string(r.outcome.Class)+": "+r.outcome.Error, ": "))
	if r.verdict != nil {
		fmt.Fprintf(w, "    check: %s\n", strings.Join(append([]string{fmt.Sprint("exit ", r.verdict.status)}, r.verdict.findings...), "\n      "))
	}
}

func (s script) print(w io.Writer) {
	fmt.Fprintf(w, "== script %d, with a URL that ends in /%s, after:\n", s.index, s.urlTail)
	for _, statement := range slices.Concat(s.Tables.Before, s.Tables.After) {
		fmt.Fprintf(w, "   %s;\n", strings.ReplaceAll(statement, "\n", " "))
	}
	fmt.Fprintf(w, "==\n%s\n", s.Script)
}
