package plan

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Views tells what a query does through the views that it reads.
type Views struct {
	*state.State
	// callsAny is true where any of the user's functions may be called.
	callsAny bool
}

// under returns what lies under each table that a command reads, at any depth. A table is the empty view.
func (v *Views) under(command hql.Command, look func(name string) (schema.View, error)) (views []schema.View, _ error) {
	names := v.Session.Text(command).Reads()
	for at := 0; at < len(names); at++ {
		view, err := look(names[at])
		if err != nil {
			return nil, err
		}
		views = append(views, view)
		for _, name := range view.Reads {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return views, nil
}

// unknownView is the worst that a view may be.
func unknownView(name string) schema.View {
	traits := hql.Traits{RunsCode: true, Sorted: true, Random: true}
	return schema.View{Traits: traits.Relying(hql.OnUnknown, "the view "+name+", whose text is not known,")}
}

// Traits returns those of a command, with those of the views that it reads and the functions that they call.
func (v *Views) Traits(ctx context.Context, command hql.Command) (hql.Traits, error) {
	views, err := v.under(command, func(name string) (schema.View, error) { return v.inScript(ctx, name) })
	traits, called := command.Traits, slices.Clone(command.Functions)
	for _, view := range views {
		traits, called = traits.With(view.Traits), append(called, view.Functions...)
		traits.SortedWithin = traits.SortedWithin || view.Traits.Sorted
	}
	called = slices.DeleteFunc(called, v.Functions.IsFamiliar)
	for at := 0; at < len(called) && err == nil; at++ {
		var kind catalog.FunctionKind
		switch kind, err = v.kindOf(ctx, called[at]); kind {
		case catalog.Stateless, catalog.NotAFunction:
		case catalog.Stateful:
			traits = traits.Relying(hql.OnState, called[at]+"()")
		case catalog.Aggregate:
			traits = traits.Relying(hql.OnOrder, called[at]+"()")
		default:
			traits = traits.Relying(hql.OnUnknown, called[at]+"(), whose class is not at hand,")
		}
	}
	return traits, err
}

func (v *Views) kindOf(ctx context.Context, function string) (catalog.FunctionKind, error) {
	switch class := v.Functions.ClassOf(function); {
	case class.Name != "":
		return v.Catalog.Plans.KindOfClass(ctx, class.Name, class.Jars)
	case v.Functions.MayHave(function):
		return "", nil
	}
	kind, err := v.Catalog.Plans.KindOfFunction(ctx, v.Databases.Anywhere(v.Session.Lenient(v.Session.Scope())), function)
	if kind == catalog.NotAFunction && (v.Doubts.Unfollowed() || v.Doubts.AddsJars) {
		return "", err // It may be one by the time that the statement runs.
	}
	return kind, err
}

// inScript returns a view as the script has left it.
func (v *Views) inScript(ctx context.Context, name string) (schema.View, error) {
	table, err := v.Tables.Get(ctx, name)
	switch own := v.Tables.Own(name); {
	case catalog.Unanswered(err):
		return unknownView(name), nil
	case err != nil || table == nil || !table.View:
		return schema.View{}, err
	case own != nil && own.Redefined:
		return unknownView(name), nil
	case own != nil && own.View != nil:
		return own.View.View, nil
	}
	return v.read(ctx, name)
}

// onServer returns a view as the server has it now.
func (v *Views) onServer(ctx context.Context, name string) (schema.View, error) {
	if hql.CheckName(name) != nil {
		return schema.View{}, nil //nolint:nilerr // No view has such a name.
	}
	table, err := v.Catalog.Tables.Describe(ctx, name)
	switch {
	case catalog.Refused(err).Cites(catalog.NoTable), err == nil && !table.View:
		return schema.View{}, nil
	case err != nil:
		return unknownView(name), catalog.UnlessUnanswered(err)
	}
	return v.read(ctx, name)
}

func (v *Views) read(ctx context.Context, name string) (schema.View, error) {
	view, err := v.Catalog.Tables.View(ctx, name)
	if view == nil {
		return unknownView(name), err
	}
	return *view, nil
}

// actingFunctions are Hive's own, but call a Java method, read a file or run a query that an argument names.
var actingFunctions = []string{"reflect", "reflect2", "java_method", "in_file", "get_splits", "get_llap_splits", "get_sql_schema"}

// mayCall reports whether a query of ours may call all that this one does, through the server's views too.
func (v *Views) mayCall(ctx context.Context, query hql.Command, scanned []*hive.Input) (bool, error) {
	if v.callsAny {
		return true, nil
	}
	views, err := v.under(query, func(name string) (schema.View, error) {
		// What a plan has scanned is no view, even if the user may not describe it.
		if slices.ContainsFunc(scanned, func(input *hive.Input) bool { return input.Table.Name == name }) {
			return schema.View{}, nil
		}
		return v.onServer(ctx, name)
	})
	called, runsCode := slices.Clone(query.Functions), query.Layout.Transforms
	for _, view := range views {
		called, runsCode = append(called, view.Functions...), runsCode || view.Traits.RunsCode
	}
	acts := func(name string) bool { return v.Functions.Has(name) || slices.Contains(actingFunctions, name) }
	if err != nil || runsCode || slices.ContainsFunc(called, acts) {
		return false, err
	}
	return v.Catalog.Plans.HasBuiltIn(ctx, called)
}
