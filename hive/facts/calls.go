package facts

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// actingFunctions are Hive's own, but call a Java method, read a file or run a query that an argument names.
var actingFunctions = []string{"reflect", "reflect2", "java_method", "in_file", "get_splits", "get_llap_splits", "get_sql_schema"}

// mayCall reports whether a query of ours may call all that this one does, through the server's views too.
// Only a relayed session, which is about to call the user's functions itself, may call any but Hive's.
func (r *dryRun) mayCall(ctx context.Context, query hql.Command, scanned []*hive.Input) (bool, error) {
	if r.options.session != nil {
		return true, nil
	}
	called, known, err := r.callsOf(ctx, query, scanned)
	if err != nil || !known || slices.ContainsFunc(called, func(name string) bool { return r.functions[name] || slices.Contains(actingFunctions, name) }) {
		return false, err
	}
	return r.catalog.HasBuiltIn(ctx, called)
}

// callsOf returns the functions that the server would call for a query, and false where it may run more than those.
// What a plan has scanned is no view, even if the user may not describe it.
func (r *dryRun) callsOf(ctx context.Context, query hql.Command, scanned []*hive.Input) (called []string, known bool, _ error) {
	called = slices.Clone(query.Functions)
	var waiting []string
	for _, read := range query.Reads {
		waiting = append(waiting, r.qualify(read))
	}
	for at := 0; at < len(waiting); at++ {
		if slices.ContainsFunc(scanned, func(input *hive.Input) bool { return input.Table.Name == waiting[at] }) {
			continue
		}
		view, err := r.serversView(ctx, waiting[at])
		if view == nil || view.Traits.RunsCode {
			return nil, false, err
		}
		called = append(called, view.Functions...)
		for _, under := range view.Reads {
			if !slices.Contains(waiting, under) {
				waiting = append(waiting, under)
			}
		}
	}
	return called, !query.Transform, nil
}

// serversView returns the empty view for a name that is none, and nil where that cannot be told.
func (r *dryRun) serversView(ctx context.Context, name string) (*hive.View, error) {
	if r.catalog.FromFirstRelease() || hql.CheckName(name) != nil {
		return &hive.View{}, nil //nolint:nilerr // No view has such a name.
	}
	table, err := r.catalog.Table(ctx, name)
	if refusal := catalog.Rejection(err); refusal != nil && refusal.TableNotFound() || err == nil && !table.View {
		return &hive.View{}, nil
	}
	if err != nil {
		return nil, unlessUnrecorded(err)
	}
	return r.catalog.View(ctx, name)
}
