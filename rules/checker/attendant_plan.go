package checker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/relay"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/gate"
)

// slowPlanning is how long a user waits before being told what for.
const slowPlanning = 10 * time.Second

// plan assesses a statement in the client's own session. The watch is nil unless it runs a job.
func (a *attendant) plan(ctx context.Context, s *gate.Statement, join joiner) (watch *relay.Watch, err error) {
	err = a.assess(ctx, *s, join, func(ctx context.Context, guest *facts.Guest, found assessment) error {
		if at := slices.IndexFunc(found.Statements, func(s hive.Statement) bool { return s.Index != hive.NoIndex }); at >= 0 {
			s.Facts, s.Verdict = found.Statements[at], found.verdicts[at]
			watch = relay.Begin(ctx, guest, &s.Facts)
		}
		return nil
	})
	return watch, err
}

// assess takes a statement through the pipeline as a guest, which lasts while use does.
func (a *attendant) assess(ctx context.Context, s gate.Statement, join joiner, use func(context.Context, *facts.Guest, assessment) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout())
	defer cancel()
	place := s.Place()
	defer time.AfterFunc(slowPlanning, func() { a.note("still planning %s, for up to %s; Ctrl-C cancels it", place, a.timeout()) }).Stop()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		} else if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("planning took longer than %s (see --timeout)", a.timeout())
		}
	}()
	session, err := join(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	site := a.currentSite(ctx)
	guest, err := site.source.Guest(ctx, session, &a.session)
	if err != nil {
		return err
	}
	a.carried = nil
	for _, key := range carriedKeys {
		if value := guest.Value(ctx, key); value != "" {
			a.carried = append(a.carried, conf.Pair{Key: key, Value: value})
		}
	}
	server := site.Server
	server.Settings = guest.Settings()
	p := pipeline{
		sourceFor: func(*script.Session) *facts.Source { return guest.Source },
		server:    func() (hive.Server, error) { return server, nil },
		goals:     a.goals, progress: func(string) {}, oneRun: true,
	}
	file, placed := s.Placed()
	request := facts.Request{File: file}
	if s.Scripted != nil {
		request.Ahead = s.Scripted.Facts
	}
	found, err := p.assess(ctx, request, &script.Session{Script: &hql.Script{Statements: []hql.Statement{placed}}})
	if err != nil {
		return err
	}
	return use(ctx, guest, found)
}
