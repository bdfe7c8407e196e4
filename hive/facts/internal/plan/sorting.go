package plan

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
)

// sortable reports whether the server's plan follows sorted dynamic partitioning.
func (q question) sortable() bool {
	return slices.ContainsFunc(q.options.Targets, func(t explain.Target) bool { return t.Table != "" && t.DynamicColumns > 0 })
}

// sortedAsItRuns returns the question's scope, with sorting on where a run sorts though EXPLAIN may not.
// Hive 4 weighs the threshold against statistics, which a real MapReduce run lacks.
func (p *Planner) sortedAsItRuns(s *hive.Statement, q question) catalog.Scope {
	key, on, off := p.Catalog.Settings.Release().SortKey()
	if q.sortable() && key == conf.SortThreshold && s.Untuned.Engine() == conf.MR && s.Untuned.Text(key) != off {
		return q.scope.With(key.Name, on)
	}
	return q.scope
}

// planSorting asks for the plan again with sorted dynamic partitioning the other way, unless one plan may do.
func (p *Planner) planSorting(ctx context.Context, s *hive.Statement, q question) error {
	if !slices.ContainsFunc(s.Inserts, hive.Insert.Dynamic) {
		return nil
	}
	key, value, off := p.Catalog.Settings.Release().SortKey()
	other := &s.Sorted
	s.Sorted, s.Unsorted = s.Job, s.Job
	if s.Job.Plan.HasSink(func(sink hive.Sink) bool { return sink.Sorted }) {
		value, other = off, &s.Unsorted
	}
	plan := s.Job.Plan
	if q.sortable() {
		q.scope = q.scope.With(key.Name, value).With(conf.DynamicMode.Name, "nonstrict")
		if s.Brief = p.brief != nil && p.brief(s.Index); s.Brief {
			p.Catalog.Plans.Later(func(ctx context.Context, plans *catalog.Plans) error {
				_, err := plans.Plan(ctx, q.scope, q.sql, "a statement with sorting the other way", q.options)
				return err
			})
			return nil
		}
		var err error
		if plan, err = p.ask(ctx, s, &q); err != nil {
			*other = nil
			return catalog.UnlessUnanswered(err)
		}
		plan = withBuckets(s, plan, q)
	}
	for i, insert := range s.Inserts {
		if value != off && insert.Dynamic() && q.lacks(i) {
			plan = plan.Redistributed(i, 1, true, s.Untuned.Engine() == conf.MR)
		}
	}
	if s.Job.Sketched {
		sorted := *s.Job
		sorted.Plan, *other = plan, &sorted
		return nil
	}
	var err error
	*other, err = p.Inputs.jobOf(ctx, s, plan)
	return err
}
