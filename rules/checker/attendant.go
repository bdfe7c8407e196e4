package checker

import (
	"context"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/gate"
)

// attendant takes the statements of one relayed session through the pipeline and the gate.
type attendant struct {
	*Relay
	watcher Watcher
	agenda  *gate.Agenda
	judge   gate.Judge
	jobless gate.Jobless
	session facts.Session
	// carried holds the session's values of carriedKeys, as the last plan found them.
	carried []conf.Pair
}

type joiner = func(context.Context) (*hs2.Session, error)

func (a *attendant) decide(ctx context.Context, sql string, join joiner) hive.Decision {
	decision := a.decideOn(ctx, sql, join)
	decision.Masked = a.checker.config.Secrets.Mask // Hive logs a statement with its variables filled in.
	return decision
}

func (a *attendant) decideOn(ctx context.Context, sql string, join joiner) hive.Decision {
	text := hql.WithoutComments(sql)
	command := hql.Parse(text)
	if refusal := gate.SeveralInOne(command, text); refusal != "" {
		return hive.Decision{Refusal: refusal}
	}
	if name, isVariable := strings.CutPrefix(command.Key, "hivevar:"); isVariable && hs2.SelectsHPLSQL(conf.Pair{Key: name, Value: command.Value}) {
		return hive.Decision{Refusal: "hiveset: " + hs2.ErrHPLSQL.Error()}
	}
	if command.Kind == hql.Load && a.checker.config.Compact {
		clear(a.jobless)
		return a.load(ctx, text, join)
	}
	if !gate.NeedsPlan(command, text) {
		a.checker.config.Secrets.Note(conf.Pair{Key: command.Key, Value: command.Value})
		a.jobless.Follow(command)
		return hive.Decision{Accepted: func() { a.session.Note(command) }}
	}
	s := gate.Statement{Text: text, Sent: sql, Scripted: a.agenda.Take(text)}
	if a.jobless.Has(s) {
		return hive.Decision{}
	}
	watch, err := a.plan(ctx, &s, join)
	switch {
	case ctx.Err() != nil:
	case command.Concatenates || s.Facts.Command.Concatenates:
		clear(a.jobless)
		return hive.Decision{Refusal: gate.Concatenation(s, watch != nil, a.goals.Severities)}
	case command.Kind == hql.AlterTable:
		clear(a.jobless)
	case err != nil:
		_, cause := placeOf(err)
		a.note("%s runs untuned: %s", s.Place(), cause)
	case watch == nil:
		a.jobless.Add(text)
	default:
		return a.send(s, watch, join)
	}
	return hive.Decision{}
}
