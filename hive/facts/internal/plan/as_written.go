package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// AsWritten is the planner for a catalog that lacks verdicts and plans over stand-ins.
// It finds the plans of statements as they are written, and sketches the others.
type AsWritten struct{ *Planner }

// Plan is [Planner.Plan].
func (p AsWritten) Plan(ctx context.Context, s *hive.Statement) error {
	if s.Gap = p.Tables.AbsenceIn(s.Command); s.Gap.Kind != hive.NoGap {
		return nil
	}
	if insertsValues(s) && s.Inserts[0].Table != nil {
		return p.sketchOver(ctx, s, nil)
	}
	a, err := p.find(ctx, s)
	switch lacking := p.gapInState(s.Command); {
	case a.refusal != nil:
		s.Gap = p.gapWithoutPlan(s, a)
	case errors.Is(err, catalog.ErrUnrecorded) && lacking.Kind != hive.NoGap:
		s.Gap = lacking
	case err != nil:
		return err
	default:
		s.Gap = unfedInsert(s, a)
		if unseen := p.fillsUnseen(a); len(unseen) > 0 {
			s.Gap = cmp.Or(s.Gap, readsScriptTable(unseen[0]))
		}
	}
	switch {
	case needsSketch(s.Gap):
		return p.sketchPruned(ctx, s)
	case s.Gap.Kind != hive.NoGap:
		return nil
	}
	return p.fillJobs(ctx, s, a)
}

// find looks for the plan without the targets that the script has defined, then with all targets, and then with none.
func (p AsWritten) find(ctx context.Context, s *hive.Statement) (a answer, err error) {
	a.cover = p.standIns.AsWritten(s.Command)
	for _, without := range []leavesOut{
		func(_ hive.Insert, own *state.Table) bool { return own.UnknownToServer() },
		func(hive.Insert, *state.Table) bool { return false },
		func(hive.Insert, *state.Table) bool { return true },
	} {
		a.question, err = p.question(ctx, s, a.cover, without)
		if err == nil {
			a.plan, err = p.ask(ctx, s, &a.question)
		}
		if catalog.Refused(err).Cites(catalog.NoDatabase) && p.Databases.Touched(a.scope.Database) {
			a.scope.Database = ""
			a.plan, err = p.ask(ctx, s, &a.question)
		}
		if a.refusal = catalog.Refused(err); !errors.Is(err, catalog.ErrUnrecorded) {
			break
		}
	}
	return a, err
}

// gapInState returns what a command needs that the server did not have.
func (p AsWritten) gapInState(command hql.Command) hive.Gap {
	if at := slices.IndexFunc(command.Functions, p.Functions.Has); at >= 0 {
		return needsFunction(command.Functions[at])
	}
	for _, read := range command.Reads {
		if name := p.Session.Qualify(read); p.Tables.Own(name).UnknownToServer() {
			return readsScriptTable(name)
		}
	}
	return hive.Gap{}
}

// sketchPruned sketches a job. For a lone insert, the partitions of the server's own
// tables may be known from a plan in which CTEs took the place of the script's.
func (p AsWritten) sketchPruned(ctx context.Context, s *hive.Statement) error {
	var made []hql.TableName
	var standIns []build.StandIn
	with, body := build.QueryOf(s.Command, 0)
	for _, read := range s.Command.Reads {
		if own := p.Tables.Own(p.Session.Qualify(read)); own != nil && own.Definition != nil {
			columns := slices.Concat(own.Definition.Columns, own.Definition.PartitionColumns)
			made, standIns = append(made, read), append(standIns, build.StandIn{Name: read.Name, Columns: columns})
			if bare := strings.NewReplacer(read.Written, hql.QuoteName(read.Name)); read.Database != "" {
				with, body = bare.Replace(with), bare.Replace(body)
			}
		}
	}
	scope := p.Session.Lenient(p.Session.Scope().With(conf.FetchConversion.Name, "none"))
	if p.Databases.Touched(scope.Database) {
		scope.Database = ""
	}
	plan, err := p.Catalog.Plans.Plan(ctx, scope, build.Query{With: with, Body: body}.Over(standIns), "", explain.Options{})
	if err != nil || len(made) == 0 {
		return p.sketch(ctx, s, nil, s.Command.Reads)
	}
	job, err := p.Inputs.jobOf(ctx, s, plan)
	if err != nil {
		return err
	}
	return p.sketch(ctx, s, ofTables(job.Inputs), made)
}

// PlanModifying finds no plan.
func (AsWritten) PlanModifying(_ context.Context, s *hive.Statement, _ string) error {
	s.Gap = NotModelled
	return nil
}

// Traced finds no trace.
func (AsWritten) Traced(context.Context, *hive.Statement) (hql.Command, error) {
	return hql.Command{}, nil
}

// MayRun allows any probe, since only its answer is read.
func (AsWritten) MayRun(context.Context, *hive.Statement, hql.Command) (bool, error) {
	return true, nil
}
