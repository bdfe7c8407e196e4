package safety

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

// verdict is what became of a case, whether or not its rows differ.
type verdict string

const (
	improved     verdict = "improved"     // tuned, or left with fewer files
	untouched    verdict = "untouched"    // hiveset wrote nothing to run
	stopped      verdict = "stopped"      // the repair ended in an error, as it does when its proof fails
	fruitless    verdict = "fruitless"    // the repair ran and left no fewer files
	unrunnable   verdict = "unrunnable"   // Hive fails without hiveset
	unrepeatable verdict = "unrepeatable" // the rows vary without hiveset
)

type result struct {
	id                caseID
	description, note string
	verdict           verdict
	differences       []string
	setup, script     string
	onStore           bool
	trials            []event
}

func (r result) compared() bool { return r.verdict != unrunnable && r.verdict != unrepeatable }
func (r result) differs() bool  { return len(r.differences) > 0 }

// setAside counts a case apart if Hive refused it, and passes any other error on.
func setAside(err error) (result, error) {
	if !bench.Refused(err) {
		return result{}, err
	}
	return result{verdict: unrunnable, note: err.Error()}, nil
}

// String has the note, since only that tells a failed proof from a broken repair.
func (r result) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %s\n  %.400s", r.verdict, r.description, r.note))
}

func (r result) explain() string {
	return fmt.Sprintf("DIFFERENCE in %s: %s\nRun it again with -seed %d -only %d\n"+
		"-- Set-up\n%s-- From hiveset\n%s-- Differences\n%s\n\n",
		r.id, r.description, r.id.seed, r.id.number, r.setup, r.script, strings.Join(r.differences, "\n"))
}

func (v verdict) of(r result) bool { return r.verdict == v }
func (k kind) of(r result) bool    { return r.id.kind() == k }

func writeReport(out io.Writer, results []result) error {
	cases := table.New("Cases", "Kind", "Hive", "Compared", "Differing", "Tuned or repaired", "Left alone",
		"Stopped", "No fewer files", "On S3", "Not runnable", "Not repeatable")
	for _, k := range kinds {
		for _, version := range append(slices.Clone(allVersions), "all") {
			those := table.Where(results, func(r result) bool { return k.of(r) && (version == "all" || r.id.version() == version) })
			count := func(test func(result) bool) int { return table.Count(those, test) }
			if len(those) > 0 {
				cases.Add(k, version, count(result.compared), count(result.differs), count(improved.of), count(untouched.of),
					count(stopped.of), count(fruitless.of), count(func(r result) bool { return r.compared() && r.onStore }),
					count(unrunnable.of), count(unrepeatable.of))
			}
		}
	}
	var met []event
	for _, r := range results {
		met = append(met, r.trials...)
	}
	trials := table.New("Disturbed repairs", "Repairs", "Trials")
	for _, e := range events {
		trials.Add(e, table.Count(met, func(other event) bool { return other == e }))
	}
	return table.Write(out, cases, trials)
}
