package checker

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// pipeline is the one way from a script's sessions to their facts, and from those to the verdicts.
type pipeline struct {
	// sourceFor returns the source of facts, starting as a session does.
	sourceFor func(*script.Session) *facts.Source
	// server is asked once the facts are in. That changes many settings, which each plan would otherwise have to undo.
	server   func() (hive.Server, error)
	goals    report.Goals
	progress func(string)
	// oneRun is true where the settings are not stored, so that no later run meets them.
	oneRun bool
	// rewrite adds the DISTRIBUTE BY clauses that the verdicts ask for.
	rewrite bool
}

// pipeline resolves the goals, and begins to ask the cluster for what is not known of it, while Hive plans.
func (c *Checker) pipeline(ctx context.Context) (pipeline, error) {
	goals, cluster, err := c.config.ResolveGoals()
	if err != nil {
		return pipeline{}, err
	}
	return pipeline{
		sourceFor: c.sourceFor,
		server:    func() (hive.Server, error) { return c.server(ctx, cluster) },
		goals:     goals, progress: c.config.Progress,
	}, c.discover(ctx, cluster)
}

// assessment is a session's facts, with the verdict on each of their statements.
type assessment struct {
	hive.Script
	verdicts  []report.Statement
	placement *placement
}

// gather returns the facts of a session.
func (p pipeline) gather(ctx context.Context, from *facts.Source, request facts.Request, at *placement) (hive.Script, error) {
	p.progress("reading " + request.File)
	request.Script = at.session.Script
	found, err := from.Script(ctx, request)
	if err == nil && !p.oneRun {
		noteReruns(at.session, found.Statements)
		at.noteTags(found.Statements)
	}
	return found, err
}

// assess tunes a session, and again with the clauses that it turns out to want.
func (p pipeline) assess(ctx context.Context, request facts.Request, session *script.Session) (assessment, error) {
	from, at := p.sourceFor(session), placementOf(session)
	a, err := p.search(ctx, from, request, at)
	if err != nil || !p.rewrite {
		return a, err
	}
	if request.Rewrites = at.wantedClauses(a); len(request.Rewrites) == 0 {
		return a, nil
	}
	return p.search(ctx, from, request, at)
}

// search gives each statement one plan, and a second to those whose settings turn out to need more.
func (p pipeline) search(ctx context.Context, from *facts.Source, request facts.Request, at *placement) (assessment, error) {
	searched := map[int]bool{}
	request.Brief = func(statement int) bool { return !p.goals.Full && !searched[statement] }
	for {
		found, err := p.gather(ctx, from, request, at)
		if err != nil {
			return assessment{}, err
		}
		server, err := p.server()
		if err != nil {
			return assessment{}, err
		}
		p.progress("assessing " + request.File)
		if !p.oneRun {
			at.holdUnplaced(found.Statements)
		}
		a, before := assessment{found, tune.Assess(server, found.Statements, p.goals), at}, len(searched)
		for i, s := range found.Statements {
			if s.Brief && needsSearch(a.verdicts[i], p.goals) {
				searched[s.Index] = true
			}
		}
		if len(searched) > before {
			continue
		}
		for !p.oneRun && at.holdDisputed(a) {
			a.verdicts = tune.Assess(server, found.Statements, p.goals)
		}
		return a, nil
	}
}

// needsSearch reports whether another shape of a statement's job could do better than the one that has been seen.
func needsSearch(s report.Statement, goals report.Goals) bool {
	return !s.DefaultsSuffice || slices.ContainsFunc(s.Settings, report.Setting.Changed) ||
		s.Input != nil && s.Input.Bytes > goals.TargetFileBytes
}

// run takes each session of a file through the pipeline. A fault is among the verdicts, and the worst is returned too.
func (p pipeline) run(ctx context.Context, v *verdicts) (last assessment, fault error) {
	f := v.file
	if f.Err != nil {
		fault = &InputError{Err: f.Err}
		v.addFault(fault, nil)
	}
	request := facts.Request{File: f.Name}
	for _, session := range f.Sessions {
		a, err := p.assess(ctx, request, session)
		if err != nil {
			fault = err
			if v.addFault(err, session); faultOf(err) == report.Unfinished {
				break
			}
			continue
		}
		if last = a; f.IsShell() {
			request.Inherited = a.Created
		}
		v.add(session, a.verdicts)
		v.account(session, a.Omissions)
	}
	return last, fault
}
