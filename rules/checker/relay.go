package checker

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// Relay tunes each statement of a client's session just before it runs, and watches what comes of it.
// It needs no session of its own, so it may outlast the [Checker] that made it.
type Relay struct {
	// Script is what the client should run: without blocks, and with the clauses of [Config.Rewrite].
	// The caller may fill in its templates before Listen.
	Script []byte
	// Report is on the script before any of it has run. It lacks the findings that only the run can settle.
	Report report.Report

	checker *Checker
	assessment
	failOn report.Severity
	script *Script
	// ahead holds, by index, what is known of the script's statements so far.
	ahead map[int]foreseen
}

// foreseen is one statement's facts and findings from before the script began.
type foreseen struct {
	facts *hive.Statement
	// shown are the findings in Relay.Report, and deferred those that are not.
	shown, deferred []report.Finding
}

// Watcher is told what a relay does. Neither function may be nil.
type Watcher struct {
	// Planned gets the report on a statement that is about to run or be stopped, with the findings that are news.
	Planned func(report.Report)
	// Ran gets each job that has ended.
	Ran func(hive.Run)
}

// Relay checks a script as Prepend does, for a client that will run it through a relay.
// With a nil script, the statements will be typed.
func (c *Checker) Relay(ctx context.Context, script *Script) (_ *Relay, err error) {
	defer c.public(&err)
	if c.session == nil {
		return nil, badInput("a relay needs a server")
	}
	r := &Relay{checker: c, script: script, ahead: map[int]foreseen{}, Report: c.reportOf(nil)}
	if r.failOn, err = c.config.ResolveFailOn(); err != nil {
		return nil, err
	}
	if script != nil {
		if err := r.foresee(ctx); err != nil {
			return nil, err
		}
	}
	r.assessment, err = c.prepare(ctx, func() error { return nil })
	r.goals.ChangedOnly = true
	return r, err
}

func (r *Relay) foresee(ctx context.Context) error {
	c := r.checker
	facts, result, err := c.tuneRewriting(ctx, r.script, c.sourceOf(r.script).Starting(func(o *facts.Options) { o.ProbeLater = true }))
	if err != nil {
		return err
	}
	tune.NoteNeeds(facts)
	edits := make([]hql.Edit, len(facts))
	for i := range facts {
		edits[i] = hql.Edit{Statement: facts[i].Index, DistributeBy: byClause(&facts[i], facts[i].Rewritten)}
		seen := foreseen{facts: &facts[i], shown: []report.Finding{}}
		for _, f := range result.Statements[i].Findings {
			if f.Provisional {
				seen.deferred = append(seen.deferred, f)
			} else {
				seen.shown = append(seen.shown, f)
			}
		}
		r.ahead[facts[i].Index], result.Statements[i].Findings = seen, seen.shown
	}
	r.Script, r.Report = r.script.parsed.Apply(edits), result
	return nil
}

// Deferred returns the lines of the statements that would stop the script, did running it not tell more.
func (r *Relay) Deferred() (lines []int) {
	for _, seen := range r.ahead {
		if at := slices.IndexFunc(seen.deferred, func(f report.Finding) bool { return f.AfterTuning.AtLeast(r.failOn) }); at >= 0 {
			lines = append(lines, seen.deferred[at].Line)
		}
	}
	slices.Sort(lines)
	return lines
}

// Listen starts the relay on loopback.
func (r *Relay) Listen(watcher Watcher) (*hs2.Relay, error) {
	expected := r.agenda()
	return hs2.StartRelay(r.checker.address, func() hs2.Decider {
		return (&attendant{Relay: r, watcher: watcher, agenda: expected, jobless: map[string]bool{}}).decide
	})
}

// Connects reports whether a script opens a connection of its own, which would pass a relay by.
func (s *Script) Connects() bool {
	return slices.ContainsFunc(s.parsed.Statements, func(statement hql.Statement) bool {
		command, _ := hql.ParseCommand(statement.Text)
		return command.Kind == hql.Beeline && slices.Contains([]string{"connect", "open", "properties"}, command.Name)
	})
}
