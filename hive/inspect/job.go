package inspect

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hql"
)

// job gathers the facts of a statement that may run a job.
func (r *dryRun) job(ctx context.Context, index int, statement hql.Statement, command hql.Command, filled substituted) error {
	if r.within != nil {
		r.passJob(command)
		return nil
	}
	s := r.begin(index, statement.Position)
	s.Command, s.Ignores, s.ClientVariables = command, statement.Ignores, filled.fromClient
	s.Submission = r.submission(ctx, s.Untuned)
	if err := r.describeInserts(ctx, &s); err != nil {
		return err
	}
	s.Gap = r.gapInText(&s, filled)
	planned := s.Gap.Kind == hive.NoGap
	if planned {
		if err := r.planRewritten(ctx, &s, filled.text); err != nil {
			return err
		}
	}
	if s.Job != nil {
		var err error
		if s.Traits, err = r.traitsOf(ctx, s.Command); err != nil {
			return err
		}
	}
	noteColumnTypes(&s)
	if planned {
		if err := r.countPartitions(ctx, &s); err != nil {
			return err
		}
	}
	if s.Job != nil && len(s.Job.Plan.Stages) == 0 && len(s.Inserts) == 0 && s.Gap.Kind == hive.NoGap {
		// Hive answers this one without a job today. It stays only if a block could harm it on a day when it takes one.
		delicate, err := r.readsDelicate(ctx, &s)
		if err != nil || delicate == "" || len(r.statements) == 0 {
			r.putBack(&s)
			return err
		}
		s.Traits = s.Traits.Relying(hql.OnSplits, "the table "+delicate)
	}
	r.noteWrites(&s)
	r.statements = append(r.statements, s)
	return nil
}

func (r *dryRun) describeInserts(ctx context.Context, s *hive.Statement) error {
	for _, clause := range s.Command.Inserts {
		insert := hive.Insert{Target: clause.Target.Written, DynamicColumns: []string{}, UnknownSpec: clause.UnknownSpec}
		static := map[string]string{}
		for _, column := range clause.Partition {
			if column.Static {
				static[column.Name] = column.Value
			} else {
				insert.DynamicColumns = append(insert.DynamicColumns, column.Name)
			}
		}
		if !clause.Directory {
			var err error
			if insert.Table, err = r.table(ctx, r.qualify(clause.Target)); err != nil {
				return err
			}
		}
		if insert.Table != nil && !clause.UnknownSpec {
			// Hive takes a column that the clause leaves out for a dynamic one.
			insert.DynamicColumns = []string{}
			for _, column := range insert.Table.PartitionColumns {
				if value, ok := static[column]; ok {
					insert.Static = append(insert.Static, value)
				} else {
					insert.DynamicColumns = append(insert.DynamicColumns, column)
				}
			}
		} else {
			for _, column := range clause.Partition {
				if column.Static {
					insert.Static = append(insert.Static, column.Value)
				}
			}
		}
		s.Inserts = append(s.Inserts, insert)
	}
	return nil
}

// gapInText returns what rules out a plan before the server is asked.
func (r *dryRun) gapInText(s *hive.Statement, filled substituted) hive.Gap {
	unresolved := slices.Clone(filled.unresolved)
	if strings.ContainsAny(r.database, "${") {
		unresolved = append(unresolved, r.database)
	}
	engine := s.Untuned.Engine()
	switch {
	case len(unresolved) > 0:
		return hive.Gap{Kind: hive.UnresolvedVariable, Detail: strings.Join(unresolved, ", ")}
	case r.catalog == nil:
		return hive.Gap{Kind: hive.Offline}
	case !utf8.ValidString(filled.text):
		return hive.Gap{Kind: hive.NotModelled, Detail: "the statement is not UTF-8, so the server would be sent other text: save the script as UTF-8"}
	case s.Command.Kind != hql.Query && s.Command.Kind != hql.CreateTable:
		return hive.Gap{Kind: hive.NotModelled, Detail: "only queries and inserts are modelled"}
	case engine != conf.MR && engine != conf.Tez:
		return hive.Gap{Kind: hive.NotModelled, Detail: fmt.Sprintf("the engine %s is not modelled", engine)}
	}
	return hive.Gap{}
}

// planRewritten plans the statement with the DISTRIBUTE BY clauses asked for,
// or as it stands if Hive does not accept them.
func (r *dryRun) planRewritten(ctx context.Context, s *hive.Statement, text string) error {
	rewritten, changed := *s, text
	rewritten.Rewritten = map[int]string{}
	for i := range s.Inserts {
		keys := r.rewrites[s.Index][i]
		if keys == "" || !r.script.CanDistribute(s.Index, i, s.Command) {
			continue
		}
		if longer, ok := hql.AddDistributeBy(changed, i, keys); ok {
			changed, rewritten.Rewritten[i] = longer, keys
		}
	}
	if len(rewritten.Rewritten) > 0 {
		rewritten.Command = hql.Parse(changed)
		if err := r.plan(ctx, &rewritten); err != nil {
			return err
		}
		if rewritten.Gap.Kind == hive.NoGap {
			*s = rewritten
			return nil
		}
	}
	return r.plan(ctx, s)
}
