package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/rules/report"
)

// queue hands out the files of a batch, and gathers their reports in the same order.
type queue struct {
	Batch
	pipeline        pipeline
	files           []*script.File
	faultsAreErrors bool

	mu sync.Mutex
	// taken counts the files that have been handed out, and gathered those that are in the result.
	taken, gathered int
	done            []*report.Report
	result          report.Report
	// stopped is why no more files are handed out.
	stopped error
}

func (c *Checker) checkFiles(ctx context.Context, files []*script.File, batch Batch, faultsAreErrors bool) (report.Report, error) {
	p, err := c.pipeline(ctx)
	if err != nil {
		return report.Report{}, err
	}
	jobs, err := c.config.jobs()
	if err != nil {
		return report.Report{}, err
	}
	p.server = sync.OnceValues(p.server)
	q := &queue{
		Batch: batch, pipeline: p, files: files, faultsAreErrors: faultsAreErrors,
		done: make([]*report.Report, len(files)), result: c.reportOf(nil),
	}
	// A lone script asks last, which saves undoing the keys that were tried. Several undo them once.
	if len(files) > 1 {
		if _, err := p.server(); err != nil {
			return report.Report{}, err
		}
	}
	c.work(ctx, q, min(jobs, len(files)))
	if q.Baseline != nil {
		q.Baseline.Apply(&q.result)
	}
	if left := len(files) - q.gathered; errors.Is(q.stopped, errServerLost) {
		q.stopped = fmt.Errorf("stopped with %d of %d scripts not checked: %w", left, len(files), q.stopped)
	}
	return q.result, cmp.Or(ctx.Err(), q.stopped)
}

// take returns the place of the next file to check, if there is one.
func (q *queue) take() (int, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.stopped != nil || q.taken == len(q.files) {
		return 0, false
	}
	q.taken++
	return q.taken - 1, true
}

func (q *queue) waiting() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stopped == nil && q.taken < len(q.files)
}

func (q *queue) stop(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopped = cmp.Or(q.stopped, err)
}

// reportOn makes the report on one file.
func (q *queue) reportOn(found *verdicts) *report.Report {
	statements := found.sorted()
	one := &report.Report{Format: report.Format, HiveVersion: q.result.HiveVersion, Statements: statements, Scripts: []report.Script{found.coverage()}}
	if tally(&one.Scripts[0], statements); q.Baseline != nil {
		q.Baseline.mark(one)
	}
	return one
}

// finish takes the report on a file, and passes on those that no longer wait for an earlier one.
func (q *queue) finish(at int, one *report.Report) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.done[at] = one; q.gathered < len(q.done) && q.done[q.gathered] != nil; q.gathered++ {
		next := q.done[q.gathered]
		q.result.Statements = append(q.result.Statements, next.Statements...)
		q.result.Scripts = append(q.result.Scripts, next.Scripts...)
		if q.Each != nil {
			q.Each(*next)
		}
	}
}

// concernsAll reports a fault in the start that every script shares.
func (c *Checker) concernsAll(err error) bool {
	setting, _ := facts.BadRequest(err)
	return setting != "" && slices.ContainsFunc(c.start.HiveConf, func(p conf.Pair) bool { return p.Key == setting })
}

// tally works out a script's verdict, counts of findings and figures from its statements.
func tally(sum *report.Script, statements []report.Statement) {
	sum.Verdict, sum.WorstRule = report.Fine, ""
	sum.Errors, sum.Warnings, sum.Baselined = 0, 0, 0
	sum.FilesCreated, sum.Mappers, sum.InputBytes = nil, nil, nil
	worstBaselined := report.None
	for _, s := range statements {
		if files := s.AsWritten.FilesCreated; files != nil {
			addTo(&sum.FilesCreated, files.Expected)
		}
		if mappers := s.AsWritten.Mappers; mappers != nil {
			addTo(&sum.Mappers, mappers.Expected)
		}
		if s.Input != nil && s.Input.Origin != hive.FromNowhere {
			addTo(&sum.InputBytes, s.Input.Bytes)
		}
		for _, f := range s.Findings {
			countFinding(sum, f)
			verdict := verdictOf(f)
			worseOld := verdict == report.OnlyBaselined && sum.Verdict == report.OnlyBaselined && !worstBaselined.AtLeast(f.Severity)
			if verdict.Compare(sum.Verdict) < 0 || worseOld {
				sum.Verdict, sum.WorstRule, worstBaselined = verdict, f.Rule, f.Severity
			}
		}
	}
}

func countFinding(sum *report.Script, f report.Finding) {
	switch {
	case f.Baselined:
		sum.Baselined++
	case f.Severity == report.Error:
		sum.Errors++
	case f.Severity == report.Warning:
		sum.Warnings++
	}
}

func verdictOf(f report.Finding) report.Verdict {
	switch {
	case f.Fault == "" && !f.Severity.AtLeast(report.Warning):
		return report.Fine
	case f.Baselined:
		return report.OnlyBaselined
	case f.Fault != "":
		return report.Unchecked
	case f.Severity == report.Error:
		return report.HasErrors
	}
	return report.HasWarnings
}

func addTo(sum **int64, n int64) {
	if *sum == nil {
		*sum = new(int64)
	}
	**sum += n
}
