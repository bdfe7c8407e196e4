package verdicts

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/rules/report"
)

// falseAlarmPercent is the most of the scripts that run which check may fail.
const falseAlarmPercent = 2

func (c class) of(r result) bool { return r.Class == c }

func (r result) failed() bool { return r.status != 0 }
func (r result) warned() bool { return !r.failed() && r.report.FailsAsWritten(report.Warning) }
func (r result) ok() bool     { return !r.failed() && !r.warned() }

// missed is for a fault that the text shows, which must fail, and a kill, which must not be ok.
func (r result) missed() bool {
	return brokeLimit.of(r) && r.ok() || (failedToCompile.of(r) || lostItsLoad.of(r)) && !r.failed()
}

func (r result) falseAlarm() bool { return ran.of(r) && r.failed() }
func (r result) surprising() bool { return ran.of(r) != (r.script.fault == "") }
func (r result) relayed() bool    { return r.Relayed != "" }
func (r result) hindered() bool   { return r.relayed() && r.Relayed != ran }

// onlyUncounted reports a script of which check finds a statement unassessed, and no other error.
func (r result) onlyUncounted() (uncounted bool) {
	for _, s := range r.report.Statements {
		for _, f := range s.Findings {
			if f.Rule == "unassessed" {
				uncounted = true
			} else if f.Severity == report.Error {
				return false
			}
		}
	}
	return uncounted
}

// brokenBounds returns nil if hiveset kept all three.
func brokenBounds(results []result) (err error) {
	if missed := table.Count(results, result.missed); missed > 0 {
		err = fmt.Errorf("check missed %d broken scripts", missed)
	}
	if alarms, all := table.Count(results, result.falseAlarm), table.Count(results, ran.of); alarms*100 > all*falseAlarmPercent {
		err = errors.Join(err, fmt.Errorf("check failed %d of %d scripts that ran, over %d%%", alarms, all, falseAlarmPercent))
	}
	if hindered := table.Count(results, result.hindered); hindered > 0 {
		err = errors.Join(err, fmt.Errorf("%d uncounted scripts that ran did not under hiveset beeline", hindered))
	}
	return err
}

func writeReport(w io.Writer, title string, results []result) {
	classes := table.New[result](title, "As written")
	classes.Column("Scripts", table.Size)
	classes.Count("Without statistics", func(r result) bool { return r.script.unanalyzed })
	classes.Share("ok", result.ok)
	classes.Share("Warned of", result.warned)
	classes.Share("Failed by check", result.failed)
	classes.Count("Only uncounted, and relayed", result.relayed)
	classes.Count("Stopped by the relay", func(r result) bool { return r.Relayed == stopped })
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
	list("Broken, but missed by check", result.missed)
	list("Ran, but failed by check", result.falseAlarm)
	list("Ran, but not under the relay", result.hindered)
}

func (r result) explain() string {
	s := r.script
	setup := strings.Join(slices.Concat(s.Tables.Before, s.Tables.After), ";\n")
	text := fmt.Sprintf("== %s%s, with a URL that ends in /%s, after:\n%s;\n== Script\n%s\n== Hive %s %s\n== check: exit %d\n",
		s, s.margin, s.urlTail, setup, s.Script, r, r.Reason, r.status)
	for _, statement := range r.report.Statements {
		for _, f := range statement.Findings {
			text += fmt.Sprintf("%d: %s: %s [%s]\n", f.Line, f.Severity, f.Message, f.Rule)
		}
	}
	if r.relayed() {
		text += fmt.Sprintf("== Under the relay: %s %s\n", r.Relayed, r.RelayReason)
	}
	return text + "\n"
}

// class is how a script ended.
type class string

const (
	ran             class = "ran"
	failedToCompile class = "failed to compile"
	brokeLimit      class = "broke a limit"
	lostItsLoad     class = "lost its load to a SET"
	failedOtherwise class = "failed otherwise"
	stopped         class = "stopped"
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
