package catalog

import (
	"context"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// mergeCheck, when on, has the compiler make a temporary table for each MERGE.
const mergeCheck = "hive.merge.cardinality.check"

// ForModifying returns the scope in which a MERGE, UPDATE or DELETE is compiled. Hive sets the
// mode itself for those, and Hive 2 leaves it so.
func (s Scope) ForModifying() Scope {
	return s.With(mergeCheck, "false").With(conf.DynamicMode.Name, "nonstrict")
}

// Compile has the server compile a statement without running it. It returns Hive's refusal, or nil.
func (p *Plans) Compile(ctx context.Context, scope Scope, sql, what string) (*Refusal, error) {
	_, err := remember(p.asker, p.known.Compiled, scope.key(sql), "the verdict on "+what, func() (bool, error) {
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
