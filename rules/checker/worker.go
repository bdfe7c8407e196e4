package checker

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	// mostJobs keeps one check from taking a server's handler threads.
	mostJobs = 32
	// With usualJobs, two sessions look up tables and statistics while the third waits for its plan.
	usualJobs = 3
	// scriptsPerJob makes a further session worth its opening, which costs about as much as one script.
	scriptsPerJob = 8
	// mostUnfinishedInARow keeps a server that takes sessions but plans nothing from costing a timeout for each script.
	mostUnfinishedInARow = 3
)

var errServerLost = errors.New("the server is lost")

// jobs returns how many sessions check so many scripts side by side, and whether the user has asked for that.
func (c Config) jobs(scripts int) (n int, asked bool, err error) {
	o := &options{config: c}
	jobs := option(o, "jobs", int64(c.Jobs), ParseCount)
	switch {
	case o.err != nil:
		return 0, false, o.err
	case jobs > mostJobs:
		return 0, false, badInput("%d jobs are over the limit of %d", jobs, mostJobs)
	case jobs > 0:
		return min(int(jobs), scripts), true, nil
	case c.Probe: // Each session would run jobs of its own.
		return 1, false, nil
	}
	return min(1+(scripts-1)/scriptsPerJob, usualJobs), false, nil
}

// work empties the queue. Each job but the first takes a copy of the checker, with a session of its own.
func (c *Checker) work(ctx context.Context, q *queue, jobs int, asked bool) {
	var others sync.WaitGroup
	var noted sync.Once
	for i := 1; i < jobs && c.session != nil; i++ {
		other := *c
		other.session = nil
		others.Go(func() {
			defer func() {
				if cause := recover(); cause != nil { // The caller could not recover from it.
					q.stop(fmt.Errorf("internal error: %v (--jobs 1 --verbose shows where)", cause))
				}
			}()
			if err := other.redial(ctx); err != nil {
				if asked && ctx.Err() == nil {
					noted.Do(func() { c.config.Note("going on with fewer sessions: " + c.config.Secrets.Mask(err.Error())) })
				}
				return
			}
			defer other.Close()
			other.drain(ctx, q)
		})
	}
	c.drain(ctx, q)
	others.Wait()
}

// redial gives the checker a new session, and keeps what has been learnt.
func (c *Checker) redial(ctx context.Context) error {
	session, err := hs2.Dial(ctx, c.address)
	if err != nil {
		return err
	}
	sibling, err := c.source.Sibling(ctx, session)
	if err != nil {
		_ = session.Close() // The first fault says more.
		return err
	}
	_ = c.Close() // Any session that it has is broken already.
	c.session, c.source = session, sibling
	return nil
}

// drain checks one file after another, until the queue has no more to give.
func (c *Checker) drain(ctx context.Context, q *queue) {
	p, unfinished := q.pipeline, 0
	p.sourceFor = c.sourceFor
	for at, ok := q.take(); ok && ctx.Err() == nil; at, ok = q.take() {
		var found *verdicts
		var fault error
		c.source.InTurn(func() {
			found = c.verdictsOn(q.files[at], p.goals)
			_, fault = p.run(ctx, found)
		})
		one := q.reportOn(found)
		if ctx.Err() != nil || c.concernsAll(fault) || q.faultsAreErrors && one.Scripts[0].Verdict == report.Unchecked {
			q.stop(fault)
			return
		}
		q.finish(at, one)
		if faultOf(fault) != report.Unfinished || c.session == nil || !q.waiting() {
			unfinished = 0
			continue
		}
		// The session is lost, or nobody knows which of its last statements took effect.
		if unfinished++; unfinished == mostUnfinishedInARow {
			q.stop(fmt.Errorf("%w: %d checks in a row did not finish", errServerLost, unfinished))
		} else if err := c.redial(ctx); err != nil {
			q.stop(fmt.Errorf("%w: %w", errServerLost, err))
		}
	}
}
