package safety

import (
	"fmt"
	"io"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
)

// verdict is what became of a case, whether or not its rows differ.
type verdict string

const (
	improved     verdict = "Tuned or repaired"
	untouched    verdict = "Left alone"     // hiveset wrote nothing to run
	stopped      verdict = "Stopped"        // the repair ended in an error, as it does when its proof fails
	fruitless    verdict = "No fewer files" // the repair ran to no gain
	unrunnable   verdict = "Not runnable"   // Hive fails without hiveset
	unrepeatable verdict = "Not repeatable" // the rows vary without hiveset
)

type result struct {
	id                caseID
	description, note string
	verdict           verdict
	differences       []string
	setup, script     string
	onStore           bool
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

func writeReport(out io.Writer, results []result) {
	cases := table.New[result]("Cases", "Kind", "Hive")
	cases.Count("Compared", result.compared)
	cases.Count("Differing", result.differs)
	cases.Count("On S3", func(r result) bool { return r.compared() && r.onStore })
	for _, v := range []verdict{improved, untouched, stopped, fruitless, unrunnable, unrepeatable} {
		cases.Count(string(v), v.of)
	}
	for _, k := range kinds {
		those := table.Where(results, k.of)
		for _, version := range allVersions {
			cases.Add(table.Where(those, func(r result) bool { return r.id.version() == version }), string(k), string(version))
		}
		cases.Add(those, string(k), "all")
	}
	fmt.Fprint(out, cases)
}
