package facts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// gapInState returns why a snapshot from before stand-ins has no plan of a statement.
func (r *dryRun) gapInState(command hql.Command) hive.Gap {
	for _, function := range command.Functions {
		if r.functions[function] {
			return needsFunction(function)
		}
	}
	for _, read := range command.Reads {
		if name := r.qualify(read); r.own(name).unknownToServer() {
			return hive.Gap{Kind: hive.ReadsScriptTable, Detail: name}
		}
	}
	return hive.Gap{}
}

// prunedInputs returns, from such a snapshot, what an insert reads from the server's own tables when it
// also reads some that the script has yet to create. Those are replaced by CTEs
// of the same columns, so that Hive can still prune the others' partitions. It
// reports false where that does not work.
func (r *dryRun) prunedInputs(ctx context.Context, s *hive.Statement) ([]*hive.Input, bool, error) {
	if r.compiles() || s.Gap.Kind != hive.ReadsScriptTable || len(s.Inserts) != 1 || !s.Command.HasWhere {
		return nil, false, nil
	}
	with, body := s.Command.QueryOf(0)
	var standIns []build.StandIn
	var options explain.Options
	for _, read := range s.Command.Reads {
		table, err := r.table(ctx, r.qualify(read))
		switch made := r.own(r.qualify(read)); {
		case err != nil || table == nil:
			return nil, false, err
		case made.unknownToServer():
			standIns = append(standIns, build.StandIn{Name: read.Name, Columns: slices.Concat(table.Columns, table.PartitionColumns)})
			bare := strings.NewReplacer(read.Written, hql.QuoteName(read.Name))
			if read.Database != "" {
				with, body = bare.Replace(with), bare.Replace(body)
			}
		case made.gains():
			return nil, false, nil
		case !table.View && len(table.PartitionColumns) == 0:
			options.Unpartitioned = append(options.Unpartitioned, table)
		}
	}
	if len(standIns) == 0 || len(standIns) == len(s.Command.Reads) {
		return nil, false, nil
	}
	scope := r.lenient(r.scope().With(conf.FetchConversion.Name, "none"))
	if scope.ScansOnly = true; r.databases[scope.Database] != untouched {
		scope.Database = ""
	}
	sql := build.Query{With: with, Body: body}.Over(standIns)
	plan, err := r.catalog.Plan(ctx, scope, sql, fmt.Sprintf("line %d", s.Position.Line), options)
	if _, refused := errors.AsType[*catalog.RequestError](err); refused {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	job, err := r.jobOf(ctx, s, plan)
	if err != nil {
		return nil, false, err
	}
	return slices.DeleteFunc(job.Inputs, func(input *hive.Input) bool { return input.Table.Name == "" }), true, nil
}
