package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/joblog"
	"github.com/hiveset/hiveset/rules/report"
)

// slowPlanning is how long a user waits before being told what for.
const slowPlanning = 10 * time.Second

// attendant decides on the statements of one relayed session.
type attendant struct {
	*Relay
	watcher Watcher
	agenda  *agenda
	session facts.Session
	// jobless holds the shapes of the queries that Hive has answered without a job since the last change of anything.
	jobless map[string]bool
	// stopped is the fingerprint of the last job, if that was stopped. Sent again, it runs.
	stopped string
}

type joiner = func(context.Context) (*hs2.Session, error)

// pending is a statement on its way through the relay.
type pending struct {
	statement   hql.Statement
	fingerprint string
	// script is nil for a statement that was typed.
	script *scripted
	file   string
	join   joiner

	// Planning fills in the rest.
	guest   *facts.Guest
	facts   hive.Statement
	verdict report.Statement
	summary *joblog.Summary
	watches []*facts.Watch
}

func (p *pending) name() string { return cmp.Or(p.file, "statement") }

func (p *pending) place() string {
	if p.script == nil {
		return "the statement"
	}
	return p.file + ":" + strconv.Itoa(p.statement.Line)
}

// inForce returns the settings under which the statement runs.
func (p *pending) inForce() conf.Values {
	settings := p.facts.Untuned.Clone()
	for _, setting := range p.verdict.Settings {
		settings[conf.Lookup(setting.Key).Name] = setting.Value
	}
	return settings
}

func (a *attendant) note(format string, args ...any) {
	a.checker.config.Note(a.checker.config.Secrets.Mask(fmt.Sprintf(format, args...)))
}

func (a *attendant) decide(ctx context.Context, sql string, join joiner) hive.Decision {
	decision := a.decideOn(ctx, hql.WithoutComments(sql), join)
	decision.Masked = a.checker.config.Secrets.Mask // Hive logs a statement with its variables filled in.
	return decision
}

func (a *attendant) decideOn(ctx context.Context, text string, join joiner) hive.Decision {
	command := hql.Parse(text)
	if name, isVariable := strings.CutPrefix(command.Key, "hivevar:"); isVariable && hs2.SelectsHPLSQL(hs2.Pair{Key: name, Value: command.Value}) {
		return hive.Decision{Refusal: "hiveset: " + hs2.ErrHPLSQL.Error()}
	}
	if !mayRunJob(command) && !mayConcatenate(command, text) {
		a.checker.config.Secrets.Note(conf.Pair{Key: command.Key, Value: command.Value})
		if mayEndFetching(command) {
			clear(a.jobless)
		}
		return hive.Decision{Accepted: func() { a.session.Note(command) }}
	}
	p := &pending{statement: hql.Statement{Text: text}, fingerprint: hql.Fingerprint(text), join: join}
	if p.script = a.agenda.take(p.fingerprint); p.script != nil {
		p.statement, p.file = p.script.Statement, p.script.file
		p.statement.Text = text
	}
	shape := hql.Masked(text)
	if a.jobless[shape] || p.script != nil && p.script.needsNoJob {
		return hive.Decision{}
	}
	runsJob, err := a.plan(ctx, p)
	switch {
	case ctx.Err() != nil:
	case command.Concatenates || p.facts.Command.Concatenates:
		clear(a.jobless)
		return a.judgeConcatenation(p, runsJob)
	case command.Kind == hql.AlterTable:
		clear(a.jobless)
	case err != nil:
		a.note("%s runs untuned: %s", p.place(), strings.TrimPrefix(err.Error(), p.name()+":"+strconv.Itoa(p.statement.Line)+": "))
	case !runsJob && !strings.Contains(text, "${"):
		a.jobless[shape] = true
	case runsJob:
		if len(p.facts.Inserts) > 0 {
			clear(a.jobless)
		}
		return a.judge(p)
	}
	return hive.Decision{}
}

func mayRunJob(command hql.Command) bool {
	return command.Kind == hql.Modify || command.Kind == hql.Placeholder || len(command.Inserts) > 0 ||
		command.Kind == hql.Query && len(command.Reads) > 0
}

// mayEndFetching reports whether a query that took no job before a command may take one after it.
func mayEndFetching(command hql.Command) bool {
	if command.Kind == hql.Set {
		return command.HasValue && (strings.Contains(command.Key, "fetch") || strings.Contains(command.Key, "stats"))
	}
	return command.Kind != hql.Other && command.Kind != hql.Query
}

// plan assesses a statement in the client's own session, and reports whether it runs a job.
func (a *attendant) plan(ctx context.Context, p *pending) (runsJob bool, err error) {
	c := a.checker
	deadline := cmp.Or(c.address.Timeout, hs2.DefaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	defer time.AfterFunc(slowPlanning, func() { a.note("still planning %s, for up to %s; Ctrl-C cancels it", p.place(), deadline) }).Stop()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		} else if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("planning took longer than %s (see --timeout)", deadline)
		}
	}()
	session, err := p.join(ctx)
	if err != nil {
		return false, err
	}
	defer session.Close()
	if p.guest, err = c.source.Guest(ctx, session, &a.session); err != nil {
		return false, err
	}
	facts, verdicts, err := a.assessing(p).run(ctx)
	at := slices.IndexFunc(facts.Statements, func(s hive.Statement) bool { return s.Index != hive.NoIndex })
	if err != nil || at < 0 {
		return false, err
	}
	p.facts, p.verdict = facts.Statements[at], verdicts[at]
	// The statement is tuned all the same if it cannot be watched.
	_ = a.beginWatching(ctx, p)
	return true, nil
}

func (a *attendant) assessing(p *pending) assessing {
	server := a.server
	server.Settings = p.guest.Settings()
	request := facts.Request{File: p.name(), Script: &hql.Script{Statements: []hql.Statement{p.statement}}}
	if p.script != nil {
		request.Ahead = p.script.facts
	}
	return assessing{
		source:  p.guest.Source,
		request: request, goals: a.goals, server: func() (hive.Server, error) { return server, nil }, progress: func(string) {},
	}
}
