package catalog

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Plans has the server compile statements, and runs the probes.
type Plans struct {
	asker
	tables *Tables
	// planLimit is mostPartitionsPerPlan, except in tests.
	planLimit int
	later     *[]Question
}

// Plan has the server explain a statement. What names the statement to users.
func (p *Plans) Plan(ctx context.Context, scope Scope, sql, what string, options explain.Options) (*hive.Plan, error) {
	return remember(p.asker, &p.known.Plans, scope.key(sql), "the plan of "+what, func() (*hive.Plan, error) {
		return p.plan(ctx, scope, sql, options)
	})
}

func (p *Plans) plan(ctx context.Context, scope Scope, sql string, options explain.Options) (*hive.Plan, error) {
	reader, err := p.explain(ctx, scope, build.ExplainExtended(sql))
	if err != nil {
		return nil, err
	}
	options.Major = p.major()
	plan, err := reader.Plan(options)
	if err == nil {
		p.maskPlan(plan)
	}
	return plan, err
}

func (p *Plans) explain(ctx context.Context, scope Scope, sql string) (*explain.Reader, error) {
	if err := p.session.enter(ctx, scope); err != nil {
		return nil, err
	}
	return p.session.explain(ctx, sql)
}

func (s *session) explain(ctx context.Context, sql string) (*explain.Reader, error) {
	var reader explain.Reader
	err := s.Query(ctx, sql, func(row []string) error {
		reader.Line(row[0])
		return nil
	})
	return &reader, err
}

// constantsPerStatement keeps one SELECT list to a size that compiles quickly.
const constantsPerStatement = 2000

// Evaluate has Hive's compiler work out constant expressions, which takes no
// job. It returns nil if the compiler cannot.
func (p *Plans) Evaluate(ctx context.Context, expressions []string) ([]string, error) {
	values, err := remember(p.asker, &p.known.Constants, hive.Digest(expressions...), "computed partition values", func() ([]string, error) {
		var all []string
		for batch := range slices.Chunk(expressions, constantsPerStatement) {
			reader, err := p.explain(ctx, Scope{}, build.Explain(build.Constants(batch)))
			if err != nil {
				return nil, err
			}
			values, ok := reader.Constants()
			if !ok || len(values) != len(batch) {
				return nil, nil
			}
			all = append(all, values...)
		}
		return all, nil
	})
	if Refused(err) != nil || err == nil && len(values) != len(expressions) {
		return nil, nil //nolint:nilerr // The values stay unknown.
	}
	return values, err
}

// mergeCheck, when on, has the compiler make a temporary table for each MERGE.
const mergeCheck = "hive.merge.cardinality.check"

// ForModifying returns the scope in which a MERGE, UPDATE or DELETE is compiled. Hive sets the
// mode itself for those, and Hive 2 leaves it so.
func (s Scope) ForModifying() Scope {
	return s.With(mergeCheck, "false").With(conf.DynamicMode.Name, "nonstrict")
}

// Compile has the server compile a statement without running it. It returns Hive's refusal, or nil.
func (p *Plans) Compile(ctx context.Context, scope Scope, sql, what string) (*Refusal, error) {
	_, err := remember(p.asker, &p.known.Compiled, scope.key(sql), "the verdict on "+what, func() (bool, error) {
		if err := p.session.enter(ctx, scope); err != nil {
			return false, err
		}
		return true, p.session.Query(ctx, build.Explain(sql), nil)
	})
	if refusal := Refused(err); refusal != nil {
		return refusal, nil
	}
	return nil, err
}

// HasDatabase reports whether the server has a database, and whether that is known.
func (p *Plans) HasDatabase(ctx context.Context, name string) (exists, known bool, err error) {
	if hql.CheckName(name) != nil {
		return false, !p.known.lacks.Verdicts, nil //nolint:nilerr // No database has such a name.
	}
	refusal, err := p.Compile(ctx, Scope{}, build.Use(name), "the database "+name)
	return refusal == nil && err == nil, err == nil, UnlessUnanswered(err)
}

// Question asks something for the sake of the answer's being remembered.
type Question func(context.Context, *Plans) error

// Later notes a question that only a snapshot needs, for AskTheRest.
func (p *Plans) Later(ask Question) {
	if p.session != nil {
		*p.later = append(*p.later, ask)
	}
}

// AskTheRest asks what was put off, so that a snapshot serves other goals and commands too.
func (p *Plans) AskTheRest(ctx context.Context) error {
	for p.session != nil && len(*p.later) > 0 {
		ask := (*p.later)[0]
		*p.later = (*p.later)[1:]
		if err := ask(ctx, p); failed(err) {
			return err
		}
	}
	return nil
}
