package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/facts/internal/standin"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// question is a statement in the form in which the server can explain it.
type question struct {
	sql     string
	scope   catalog.Scope
	options explain.Options
}

// lacks reports whether the question leaves out an insert's target.
func (q question) lacks(insert int) bool {
	return q.options.Targets == nil || q.options.Targets[insert].Table == ""
}

// coveredQuestion returns the question for a cover, without the targets that the server does not have as the script does.
func (p *Planner) coveredQuestion(ctx context.Context, s *hive.Statement, c *standin.Cover) (question, error) {
	q, err := p.question(ctx, s, c, func(insert hive.Insert, own *state.Table) bool {
		return insert.Implied || own.UnknownToServer() || own.IsDropped()
	})
	q.scope = p.Databases.Anywhere(p.sortedAsItRuns(s, q))
	return q, err
}

// leavesOut reports whether the target of an insert, to which the script has done so much, is left out of a question.
type leavesOut func(hive.Insert, *state.Table) bool

func (p *Planner) question(ctx context.Context, s *hive.Statement, c *standin.Cover, without leavesOut) (question, error) {
	q := question{scope: p.Session.Scope()}
	sortBy, ordered := false, false
	for i, clause := range s.Command.Inserts {
		insert := s.Inserts[i]
		target := explain.Target{Table: p.Session.Qualify(clause.Target), DynamicColumns: len(insert.DynamicColumns)}
		// Explaining a write to a directory would create it.
		if clause.Directory || s.Command.Kind == hql.CreateTable || p.Catalog.Plans.LocksTargets(q.scope) || without(insert, p.Tables.Own(target.Table)) {
			target.Table = ""
			// Without its target, a simple query would be answered without a job.
			q.scope = q.scope.With(conf.FetchConversion.Name, "none")
		}
		q.options.Targets = append(q.options.Targets, target)
		sortBy, ordered = sortBy || clause.SortBy, ordered || clause.OrderBy || clause.Limit
		// These two would stop EXPLAIN as they stop the job; a rule reports them.
		if insert.Dynamic() {
			q.scope = q.scope.With(conf.DynamicPartition.Name, "true")
			if len(insert.Static) == 0 {
				q.scope = q.scope.With(conf.DynamicMode.Name, "nonstrict")
			}
		}
	}
	q.options.SortBy = sortBy && !ordered
	q.sql = build.WithoutTargets(c.Command, q.lacks)
	q.options.Aliases = map[string][]string{}
	for _, name := range c.Reads {
		if err := p.noteSmallTable(ctx, &q, name); err != nil {
			return q, err
		}
		_, bare, _ := strings.Cut(name, ".")
		q.options.Aliases[name] = c.Command.Layout.Aliases(bare)
	}
	return q, nil
}

func (p *Planner) noteSmallTable(ctx context.Context, q *question, name string) error {
	table, err := p.Catalog.Tables.Find(ctx, name)
	if table != nil && !table.View && len(table.PartitionColumns) == 0 {
		q.options.Unpartitioned = append(q.options.Unpartitioned, table)
	}
	return err
}

// ask explains the statement. Where the server's strict checks refuse it, the question goes without them.
func (p *Planner) ask(ctx context.Context, s *hive.Statement, q *question) (*hive.Plan, error) {
	plan, err := p.Catalog.Plans.Plan(ctx, q.scope, q.sql, fmt.Sprintf("line %d", s.Position.Line), q.options)
	if !catalog.Refused(err).Cites(catalog.NoPartitionFilter) || s.NeedsPartitionFilter {
		return plan, err
	}
	s.NeedsPartitionFilter, q.scope = true, p.Session.Lenient(q.scope)
	return p.ask(ctx, s, q)
}

// withBuckets adds the shuffle that a bucketed target needs, where the plan was
// made without the target.
func withBuckets(s *hive.Statement, plan *hive.Plan, q question) *hive.Plan {
	for i, insert := range s.Inserts {
		if q.lacks(i) && insert.Table != nil && insert.Table.Buckets > 0 {
			plan = plan.Redistributed(i, 0, false, s.Untuned.Engine() == conf.MR)
		}
	}
	return plan
}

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
