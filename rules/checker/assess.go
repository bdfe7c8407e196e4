package checker

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// assessing gathers a script's facts and runs the rules on them.
type assessing struct {
	source  *facts.Source
	request facts.Request
	goals   report.Goals
	// stored is nil for a script that is tuned for one run.
	stored storedText
	// server is called once the facts are in.
	server   func() (hive.Server, error)
	progress func(string)
}

// run gives each statement one plan, and a second to those whose settings turn out to need a search.
func (a assessing) run(ctx context.Context) (hive.Script, []report.Statement, error) {
	searched := map[int]bool{}
	a.request.Brief = func(statement int) bool { return !a.goals.Full && !searched[statement] }
	for {
		a.progress("reading " + a.request.File)
		facts, err := a.source.Script(ctx, a.request)
		if err != nil {
			return facts, nil, err
		}
		if a.stored != nil {
			noteReruns(a.request.Script, a.stored, facts.Statements)
		}
		server, err := a.server()
		if err != nil {
			return facts, nil, err
		}
		a.progress("assessing " + a.request.File)
		verdicts, before := tune.Assess(server, facts.Statements, a.goals), len(searched)
		for i, s := range facts.Statements {
			if s.Brief && needsSearch(verdicts[i], a.goals) {
				searched[s.Index] = true
			}
		}
		if len(searched) == before {
			return facts, verdicts, nil
		}
	}
}

// needsSearch reports whether another shape of a statement's job could do better than the one that has been seen.
func needsSearch(s report.Statement, goals report.Goals) bool {
	return !s.DefaultsSuffice || slices.ContainsFunc(s.Settings, report.Setting.Changed) ||
		s.Input != nil && s.Input.Bytes > goals.TargetFileBytes
}
