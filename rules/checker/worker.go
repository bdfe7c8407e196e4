package checker

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	// mostJobs keeps one check from taking a server's handler threads.
	mostJobs = 32
	// mostUnfinishedInARow keeps a server that takes sessions but plans nothing from costing a timeout for each script.
	mostUnfinishedInARow = 3
)

var errServerLost = errors.New("the server is lost")

// jobs returns how many sessions may work side by side.
func (c Config) jobs() (int, error) {
	o := &options{config: c}
	jobs := option(o, "jobs", int64(c.Jobs), ParseCount)
	if o.err == nil && jobs > mostJobs {
		return 0, badInput("%d jobs are over the limit of %d", jobs, mostJobs)
	}
	return max(int(jobs), 1), o.err
}

// worker checks one file at a time, over a session of its own.
type worker struct {
	checker *Checker
	queue   *queue
	// session is nil without a server.
	session *hs2.Session
	source  *facts.Source
}

// work empties the queue. The checker's own session is the first worker's.
func (c *Checker) work(ctx context.Context, q *queue, jobs int) {
	var others sync.WaitGroup
	var noted sync.Once
	for i := 1; i < jobs && c.session != nil; i++ {
		others.Go(func() {
			defer func() {
				if cause := recover(); cause != nil { // The caller could not recover from it.
					q.stop(fmt.Errorf("internal error: %v (--jobs 1 --verbose shows where)", cause))
				}
			}()
			w := &worker{checker: c, queue: q, source: c.source}
			if err := w.connect(ctx); err != nil {
				if ctx.Err() == nil {
					noted.Do(func() { c.config.Note("going on with fewer sessions: " + c.config.Secrets.Mask(err.Error())) })
				}
				return
			}
			defer func() { _ = w.session.Close() }()
			w.run(ctx)
		})
	}
	first := &worker{c, q, c.session, c.source}
	first.run(ctx)
	others.Wait()
	c.session, c.source = first.session, first.source
}

// connect gives the worker a new session.
func (w *worker) connect(ctx context.Context) error {
	session, err := hs2.Dial(ctx, w.checker.address)
	if err != nil {
		return err
	}
	sibling, err := w.source.Sibling(ctx, session)
	if err != nil {
		_ = session.Close() // The first fault says more.
		return err
	}
	if w.session != nil {
		_ = w.session.Close() // It is broken already.
	}
	w.session, w.source = session, sibling
	return nil
}

func (w *worker) run(ctx context.Context) {
	q, p, unfinished := w.queue, w.queue.pipeline, 0
	p.sourceFor = func(s *script.Session) *facts.Source { return w.source.Starting(w.checker.startOf(s)) }
	for at, ok := q.take(); ok && ctx.Err() == nil; at, ok = q.take() {
		var found *verdicts
		var fault error
		w.source.InTurn(func() {
			found = w.checker.verdictsOn(q.files[at], p.goals)
			_, fault = p.run(ctx, found)
		})
		one := q.reportOn(found)
		if ctx.Err() != nil || w.checker.concernsAll(fault) || q.faultsAreErrors && one.Scripts[0].Verdict == report.Unchecked {
			q.stop(fault)
			return
		}
		q.finish(at, one)
		if faultOf(fault) != report.Unfinished || w.session == nil || !q.waiting() {
			unfinished = 0
			continue
		}
		// The session is lost, or nobody knows which of its last statements took effect.
		if unfinished++; unfinished == mostUnfinishedInARow {
			q.stop(fmt.Errorf("%w: %d checks in a row did not finish", errServerLost, unfinished))
		} else if err := w.connect(ctx); err != nil {
			q.stop(fmt.Errorf("%w: %w", errServerLost, err))
		}
	}
}
