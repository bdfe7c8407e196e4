package verdicts

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

// falseAlarmPercent is the most of the scripts that run which check may fail.
const falseAlarmPercent = 5

func (c class) of(r result) bool { return r.class == c }

func (r result) broken() bool     { return !ran.of(r) && !failedOtherwise.of(r) }
func (r result) passed() bool     { return r.check.Status == 0 }
func (r result) failed() bool     { return !r.passed() }
func (r result) missed() bool     { return r.broken() && r.passed() }
func (r result) falseAlarm() bool { return ran.of(r) && r.failed() }
func (r result) surprising() bool { return ran.of(r) != (r.script.fault == "") }

// brokenBounds returns nil if check kept both.
func brokenBounds(results []result) (err error) {
	if missed := table.Count(results, result.missed); missed > 0 {
		err = fmt.Errorf("check passed %d broken scripts", missed)
	}
	if alarms, all := table.Count(results, result.falseAlarm), table.Count(results, ran.of); alarms*100 > all*falseAlarmPercent {
		err = errors.Join(err, fmt.Errorf("check failed %d of %d scripts that ran, over %d%%", alarms, all, falseAlarmPercent))
	}
	return err
}

func writeReport(w io.Writer, title string, results []result) {
	classes := table.New[result](title, "In Beeline")
	classes.Column("Scripts", table.Size)
	classes.Share("Passed by check", result.passed)
	classes.Share("Failed by check", result.failed)
	for _, c := range []class{ran, failedToCompile, brokeLimit, lostItsLoad, failedOtherwise} {
		classes.Add(table.Where(results, c.of), string(c))
	}
	fmt.Fprint(w, classes)
	list := func(title string, test func(result) bool) {
		fmt.Fprintf(w, "%s: %d\n", title, table.Count(results, test))
		for _, r := range table.Where(results, test) {
			fmt.Fprint(w, r.explain())
		}
	}
	list("Ran in spite of a fault, or failed without one", result.surprising)
	list("Failed otherwise", failedOtherwise.of)
	list("Broken, but passed by check", result.missed)
	list("Ran, but failed by check", result.falseAlarm)
}

func (r result) explain() string {
	s := r.script
	setup := strings.Join(slices.Concat(s.Tables.Before, s.Tables.After), ";\n")
	return fmt.Sprintf("== %s%s, with a URL that ends in /%s, after:\n%s;\n== Script\n%s\n== Hive %s %s\n== check: exit %d\n%s%s\n",
		s, s.margin, s.urlTail, setup, s.Script, r, r.reason, r.check.Status, r.check.Stdout, r.check.Stderr)
}

// class is how a script ended in Beeline.
type class string

const (
	ran             class = "ran"
	failedToCompile class = "failed to compile"
	brokeLimit      class = "broke a limit"
	lostItsLoad     class = "lost its load to a SET"
	failedOtherwise class = "failed otherwise"
)

var (
	errorLine = regexp.MustCompile(`(?m)\bError: .*`)
	// Tasks tell their limit only to the server's log, and the move of the results to Beeline or the log.
	limitWords = regexp.MustCompile(`(?i)Number of dynamic partitions created is \d+, which is more than \d+|` +
		`Maximum was set to:? \d+|total number of created files now is \d+, which exceeds \d+`)
)

// classify reads the end of a script from Beeline's output and from what the server logged meanwhile.
func classify(s script, succeeded bool, output, serverLog string) (end class, reason string) {
	line, limit := fmt.Sprintf("%.400s", errorLine.FindString(output)), limitWords.FindString(output+serverLog)
	switch {
	case succeeded && s.fault == swallowedLoad:
		return lostItsLoad, ""
	case succeeded:
		return ran, ""
	case limit != "":
		return brokeLimit, limit
	// Hive 4 says "while compiling" of a failed task too.
	case strings.Contains(line, "while compiling statement") && !strings.Contains(line, "Execution Error"):
		return failedToCompile, line
	}
	return failedOtherwise, line
}
