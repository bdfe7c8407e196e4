package checker

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/joblog"
	"github.com/hiveset/hiveset/rules/report"
)

// shownShapeRunes is enough of a shape to tell it by.
const shownShapeRunes = 200

// beginWatching has Tez log its counters, and notes how the targets stand.
func (a *attendant) beginWatching(ctx context.Context, p *pending) error {
	s := &p.facts
	p.watches = make([]*facts.Watch, len(s.Inserts))
	if s.Untuned.Engine() == conf.Tez {
		if may, err := p.guest.MayTurnOn(ctx, joblog.TezSummary); err != nil {
			return err
		} else if may {
			p.summary = &joblog.Summary{}
		}
	}
	for i, insert := range s.Inserts {
		if insert.Table == nil || s.Gap.Kind == hive.Rejected || sharesTarget(s.Inserts[:i], insert) {
			continue
		}
		watch, err := p.guest.Watch(ctx, s, i)
		if err != nil {
			return err
		}
		p.watches[i] = watch
	}
	return nil
}

// sharesTarget reports whether the files of a write cannot be told from those of one of the others.
func sharesTarget(others []hive.Insert, insert hive.Insert) bool {
	return slices.ContainsFunc(others, func(other hive.Insert) bool {
		n := min(len(other.Static), len(insert.Static))
		return other.Table != nil && insert.Table != nil && other.Table.Name == insert.Table.Name && slices.Equal(other.Static[:n], insert.Static[:n])
	})
}

// watched returns the decision that sends a statement tuned, and reports on it when it has ended.
func (a *attendant) watched(p *pending) hive.Decision {
	run := a.runOf(p)
	decision := hive.Decision{
		Overlay: map[string]string{},
		OverlayRefused: func(reason string) {
			a.note("%s runs untuned: %s", p.place(), reason)
			run.Settings, run.Predicted, p.verdict.Settings = nil, predictedOf(p.verdict, p.verdict.AsWritten), nil
		},
		Ended: func(ctx context.Context, ending hive.Ending) {
			defer func() {
				if cause := recover(); cause != nil {
					a.note("internal error while watching %s: %v", p.place(), cause)
				}
			}()
			run.Seconds = time.Since(run.Started).Round(time.Millisecond).Seconds()
			a.observe(ctx, p, ending, &run)
			a.watcher.Ran(run)
			if journal := a.checker.journal; journal != nil {
				if err := journal.Add(run); err != nil {
					a.note("the run is not kept: %v", err)
				}
			}
		},
	}
	for _, setting := range run.Settings {
		decision.Overlay[setting.Key] = setting.Value
	}
	if p.summary != nil {
		decision.Overlay[joblog.TezSummary], decision.Hidden = "true", p.summary.Holds
	}
	return decision
}

func (a *attendant) runOf(p *pending) hive.Run {
	s, secrets := &p.facts, a.checker.config.Secrets
	shape := []rune(secrets.MaskPieces(s.Identity.Shape))
	run := hive.Run{
		Job: s.Identity.Job, Server: a.checker.address.URL.Server(), Plan: s.Identity.Plan,
		Shape: string(shape[:min(len(shape), shownShapeRunes)]), AsWritten: writtenShape(p.statement.Text),
		Started: time.Now().UTC(), Engine: p.verdict.Engine, Predicted: predictedOf(p.verdict, p.verdict.Tuned),
		Writes: make([]hive.RunWrite, len(s.Inserts)),
	}
	if p.script != nil {
		run.File, run.Line, run.AsWritten = p.file, p.statement.Line, writtenShape(p.script.Text)
	}
	if input := p.verdict.Input; input != nil {
		run.Input = &hive.Contents{Files: input.Files, Bytes: input.Bytes}
	}
	for _, setting := range p.verdict.Settings {
		run.Settings = append(run.Settings, conf.Pair{Key: setting.Key, Value: setting.Value})
	}
	var targets []string
	for i, insert := range s.Inserts {
		target := "a directory" // Its path is a literal.
		if insert.Table != nil {
			target = hql.MaskSerials(secrets.Mask(insert.Table.Name))
		}
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
		if s.Job != nil && len(s.Job.Plan.Feeds(i)) > 0 {
			run.Writes[i].Units, run.Writes[i].InputBytes = s.Measure(i)
		}
	}
	run.Target = strings.Join(targets, ", ")
	return run
}

func predictedOf(verdict report.Statement, f report.Figures) hive.Predicted {
	p := hive.Predicted{Mappers: f.Mappers, Reducers: f.Reducers, Partitions: f.Partitions, FilesCreated: f.FilesCreated, FilesLeft: f.FilesLeft}
	if p.Mappers != nil && p.Mappers.High == 0 {
		p.Mappers = nil // Only those that read tables are predicted, and VALUES reads none.
	}
	var bytes hive.Range
	for _, insert := range verdict.Inserts {
		if insert.Bytes == nil {
			return p
		}
		bytes = bytes.Plus(*insert.Bytes)
		p.Bytes = &bytes
	}
	return p
}
