package facts

import (
	"context"
	"errors"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// traitsOf returns the traits of a command, with those of the views that it reads.
func (r *dryRun) traitsOf(ctx context.Context, command hql.Command) (hql.Traits, error) {
	traits := r.ownTraits(command)
	var waiting []string
	for _, read := range command.Reads {
		waiting = append(waiting, r.qualify(read))
	}
	for at := 0; at < len(waiting); at++ {
		view, err := r.view(ctx, waiting[at])
		if err != nil {
			return traits, err
		}
		traits = traits.With(view.Traits)
		for _, under := range view.Reads {
			if !slices.Contains(waiting, under) {
				waiting = append(waiting, under)
			}
		}
	}
	return traits, nil
}

// ownTraits allows for a script's function that has taken the name of one of Hive's.
func (r *dryRun) ownTraits(command hql.Command) hql.Traits {
	if at := slices.IndexFunc(command.Functions, func(name string) bool { return r.functions[name] || r.options.session.defines(name) }); at >= 0 {
		return command.Traits.Relying(hql.OnTasks, command.Functions[at]+"()")
	}
	return command.Traits
}

// view returns the empty view for a table, and the worst for a view whose text is not known.
func (r *dryRun) view(ctx context.Context, name string) (hive.View, error) {
	unknown := hive.View{Traits: hql.Traits{RunsCode: true, Sorted: true, Random: true}.Relying(hql.OnTasks, "the view "+name+", whose text is not known")}
	made := r.own(name)
	if made != nil && made.viewOf != nil {
		if made.redefined {
			return unknown, nil
		}
		return hive.View{Traits: made.traits, Reads: made.viewOf}, nil
	}
	table, err := r.table(ctx, name)
	if _, unrecorded := errors.AsType[*catalog.RequestError](err); unrecorded {
		return unknown, nil
	}
	if err != nil || table == nil || !table.View {
		return hive.View{}, err
	}
	view, err := r.catalog.View(ctx, name)
	if view == nil || made != nil && made.redefined {
		return unknown, err
	}
	return *view, nil
}

// noteColumnTypes completes the table that a CREATE TABLE AS SELECT makes, whose types only its query tells.
func noteColumnTypes(s *hive.Statement) {
	if s.Command.Definition == nil || s.Inserts[0].Table == nil || s.Inserts[0].Table.Storage == nil {
		return
	}
	storage := s.Inserts[0].Table.Storage
	switch {
	case s.Job == nil:
		storage.NestedOrBinary = true
	case s.Job.Sketched:
		storage.NestedOrBinary = s.Traits.NestedOrBinary ||
			slices.ContainsFunc(s.Job.Inputs, func(in *hive.Input) bool { return in.Table.Storage == nil || in.Table.Storage.NestedOrBinary })
	default:
		storage.NestedOrBinary = s.Job.Plan.HasSink(func(sink hive.Sink) bool { return sink.Insert == 0 && sink.NestedOrBinary })
	}
}

// readsDelicate names a table that the command reads and that an earlier block could make it misread.
func (r *dryRun) readsDelicate(ctx context.Context, s *hive.Statement) (string, error) {
	for _, read := range s.Command.Reads {
		table, err := r.table(ctx, r.qualify(read))
		if err != nil {
			return "", err
		}
		if table != nil && !table.View && table.Storage != nil && table.Tolerance(s.Untuned).NoCombine != "" {
			return table.Name, nil
		}
	}
	return "", nil
}
