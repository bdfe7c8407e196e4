package facts

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// job gathers the facts of a statement that may run a job.
func (r *dryRun) job(ctx context.Context, index int, statement hql.Statement, command hql.Command, filled substituted) (err error) {
	if command.Concatenates, err = r.concatenates(ctx, command); err != nil {
		return err
	}
	if r.within != nil {
		if r.passJob(command); command.Concatenates {
			r.faults = append(r.faults, hive.Fault{Position: statement.Position, Ignores: statement.Ignores, ConcatenatesIn: r.within.name})
		}
		return nil
	}
	s := r.begin(index, statement.Position)
	s.Command, s.Ignores, s.ClientVariables = command, statement.Ignores, filled.fromClient
	s.Submission, s.Resources = r.submission(ctx, s.Untuned), r.resources(ctx, s.Untuned)
	if ahead := r.request.Ahead; ahead != nil {
		s.KeepsFiles = ahead.KeepsFiles
	}
	if r.catalog != nil {
		s.Identity = r.identityOf(command, filled.text)
		s.Submission.SeenSlots = hive.SeenSlots(r.catalog.Runs(s.Identity.Job))
	}
	if err := r.describeJob(ctx, &s, filled, statement.Partitions); err != nil {
		return err
	}
	s.Provisional = s.Provisional || r.provisional(&s)
	r.noteWrites(&s)
	if command.Kind == hql.Modify {
		s.Command = command
	}
	if command.Kind != hql.OtherJob {
		r.noteFaultInText(&s, command)
		r.account(omissionOf(&s))
	}
	r.blind = r.blind || command.Kind == hql.Placeholder || command.Kind == hql.CreateTable && s.Gap.Kind == hive.UnresolvedVariable
	if s.Job != nil && len(s.Job.Plan.Stages) == 0 && len(s.Inserts) == 0 && s.Gap.Kind == hive.NoGap {
		// Hive answers this one without a job today. It stays only if a block could harm it on a day when it takes one.
		delicate, err := r.readsDelicate(ctx, &s)
		if err != nil || delicate == "" || len(r.statements) == 0 {
			r.putBack(&s)
			return err
		}
		s.Traits = s.Traits.Relying(hql.OnSplits, "the table "+delicate)
	}
	r.statements = append(r.statements, s)
	return nil
}

// describeJob plans a statement and counts its partitions, of which a comment may give the number.
func (r *dryRun) describeJob(ctx context.Context, s *hive.Statement, filled substituted, partitions int64) error {
	err := r.describeInserts(ctx, s)
	if s.Gap = r.gapInText(s, filled); err != nil || s.Gap.Kind != hive.NoGap {
		noteColumnTypes(s)
		return err
	}
	if s.Command.Kind == hql.Modify {
		err = r.planModifying(ctx, s, filled.text)
	} else {
		err = r.planRewritten(ctx, s, filled.text)
	}
	if err == nil && s.Job != nil {
		s.Provisional, s.Identity.Plan = r.provisional(s), planDigest(s)
		s.Traits, err = r.traitsOf(ctx, s.Command)
	}
	for _, job := range slices.Compact([]*hive.Job{s.Sorted, s.Job, s.Unsorted}) {
		if err == nil && job != nil {
			err = r.findSpreads(ctx, s, job)
		}
	}
	if noteColumnTypes(s); err != nil {
		return err
	}
	return r.countPartitions(ctx, s, partitions)
}

// noteFaultInText adds what the text shows to Hive's refusal, or reports that alone where Hive was not asked.
func (r *dryRun) noteFaultInText(s *hive.Statement, command hql.Command) {
	switch fault := command.Fault(r.options.HiveCLI); {
	case fault == nil && s.Gap.Kind == hive.Offline:
		r.noteAbsences(s)
	case fault == nil:
	case s.Gap.Kind == hive.Offline, s.Gap.Kind == hive.UnresolvedVariable:
		s.Faults = append(s.Faults, hive.Fault{Gap: gapOf(fault), Position: s.Position, Ignores: s.Ignores, Uncertain: command.HasPlaceholders()})
	default:
		s.Gap = explained(s.Gap, fault)
	}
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
	unresolved, engine := r.unresolvedIn(filled), s.Untuned.Engine()
	switch {
	case unresolved != "":
		return hive.Gap{Kind: hive.UnresolvedVariable, Detail: unresolved}
	case r.catalog == nil:
		return hive.Gap{Kind: hive.Offline}
	case !utf8.ValidString(filled.text):
		return hive.Gap{Kind: hive.NotModelled, Detail: "the statement is not UTF-8, so the server would be sent other text: save the script as UTF-8"}
	case s.Command.Kind != hql.Query && s.Command.Kind != hql.CreateTable && (s.Command.Kind != hql.Modify || !r.compiles()):
		return hive.Gap{Kind: hive.NotModelled, Detail: "only queries and inserts are modelled"}
	case engine != conf.MR && engine != conf.Tez && engine != conf.Spark:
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
		keys := r.request.Rewrites[s.Index][i]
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

// noteAbsences finds, without a server, a table that the statement names and the script has dropped.
func (r *dryRun) noteAbsences(s *hive.Statement) {
	for _, name := range slices.Concat(s.Command.Reads, s.Command.Targets()) {
		if gap := r.absence(r.qualify(name)); gap.Kind != hive.NoGap {
			s.Faults = append(s.Faults, hive.Fault{Gap: gap, Position: s.Position, Ignores: s.Ignores})
			return
		}
	}
}
