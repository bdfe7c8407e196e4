package plan

import (
	"context"
	"fmt"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Traced returns a statement in terms of the server's tables, where it reads what the script has written. Else it has no inserts.
func (p *Planner) Traced(ctx context.Context, s *hive.Statement) (hql.Command, error) {
	return p.standIns.Traced(ctx, s)
}

// TracedJob plans one insert of such a statement, as the first of a job over the tables as they are now. It returns nil where Hive cannot.
func (p *Planner) TracedJob(ctx context.Context, s *hive.Statement, traced hql.Command, i int) (*hive.Job, error) {
	_, query := build.QueryOf(traced, i)
	if query == "" {
		return nil, nil
	}
	q := question{sql: query, scope: p.Databases.Anywhere(p.Session.Lenient(p.Session.Scope())).With(conf.FetchConversion.Name, "none")}
	q.options.Targets = []explain.Target{{DynamicColumns: len(s.Inserts[i].DynamicColumns)}}
	for _, read := range traced.Reads {
		if err := p.noteSmallTable(ctx, &q, p.Session.Qualify(read)); err != nil {
			return nil, err
		}
	}
	plan, err := p.Catalog.Plans.Plan(ctx, q.scope, q.sql, fmt.Sprintf("the sources of line %d", s.Position.Line), q.options)
	if catalog.Unanswered(err) || err == nil && len(plan.Feeds(0)) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return p.Inputs.jobOver(ctx, s, plan, func(*hive.Input) {})
}

// MayRun reports whether a probe may run the query that stands for a statement: that would run nothing of the user's.
func (p *Planner) MayRun(ctx context.Context, s *hive.Statement, query hql.Command) (bool, error) {
	if s.Traits.RunsCode {
		return false, nil
	}
	return p.Views.mayCall(ctx, query, s.Job.Inputs)
}
