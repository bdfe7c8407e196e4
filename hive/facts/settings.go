package facts

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// canonical returns the one name under which a setting is kept.
func canonical(name string) string {
	if key := conf.Lookup(name); key != nil {
		return key.Name
	}
	return name
}

// sendable is false for a name of something beyond the session, such as a
// property of the server's JVM, and for text that would arrive changed.
func sendable(name, value string) bool {
	return name != "" && !strings.ContainsAny(name, ":= \t\r\n") && utf8.ValidString(name+value)
}

func (r *dryRun) set(ctx context.Context, statement hql.Statement, command hql.Command, resolved bool) error {
	if !command.HasValue {
		return nil
	}
	if name, ok := strings.CutPrefix(command.Key, "hivevar:"); ok && command.Kind == hql.Set {
		r.variables[name] = command.Value
		r.withhold(conf.Pair{Key: name, Value: command.Value})
		return nil
	}
	assignment := hive.Assignment{
		Pair:     conf.Pair{Key: strings.TrimPrefix(command.Key, "hiveconf:"), Value: command.Value},
		Position: statement.Position, Ignores: statement.Ignores, Bare: command.Kind == hql.BareSetting, Unresolved: !resolved,
	}
	r.withhold(assignment.Pair)
	name := canonical(assignment.Key)
	known := conf.Lookup(name) != nil
	if known {
		r.shared = nil
	}
	if statement.Generated {
		r.written[name] = assignment.Value
		return nil
	}
	if resolved && !assignment.Bare {
		var err error
		if assignment.Rejection, err = r.objection(ctx, assignment.Pair); err != nil {
			return err
		}
	}
	if !r.measuring {
		r.noteSlips(&assignment)
	}
	fails := assignment.Rejection != "" || assignment.Bare
	switch {
	case r.within != nil && fails:
		r.noteUnread(r.within.name, "its SET of "+assignment.Key+" fails, and Beeline skips the rest")
	case r.within != nil:
		assignment.From = r.within.name
	case !r.measuring:
		r.assignments = append(r.assignments, assignment)
	}
	if fails {
		return nil
	}
	r.written[name], r.untuned[name], r.unresolved[name] = assignment.Value, assignment.Value, !resolved
	if known {
		r.fixed[name] = assignment
		r.noteReassigned(name)
	}
	return nil
}

func (r *dryRun) withhold(pair conf.Pair) {
	if r.options.Secrets.Note(pair); r.catalog != nil {
		r.catalog.Withhold(pair)
	}
}

func (r *dryRun) noteReassigned(name string) {
	if key := conf.Lookup(name); key != nil && !slices.Contains(r.reassigned, key) {
		r.reassigned = append(r.reassigned, key)
	}
}

// objection tries a setting on the server. Names outside Hive's and Hadoop's
// own are variables, which every server takes unless it has an allow-list.
func (r *dryRun) objection(ctx context.Context, setting conf.Pair) (string, error) {
	if r.catalog == nil || r.measuring || !sendable(setting.Key, setting.Value) || setting.Key == conf.Substitution.Name {
		return "", nil
	}
	objection, err := r.catalog.TrySetting(ctx, setting)
	if r.options.HiveCLI && strings.Contains(objection, "not in list of params") { // Only HiveServer2 has that list.
		return "", err
	}
	return objection, err
}

// scope returns the state in which the server must compile a statement.
func (r *dryRun) scope() catalog.Scope {
	scope := catalog.Scope{Database: r.database, Settings: map[string]string{}}
	for name, value := range r.untuned {
		key := conf.Lookup(name)
		if (key == nil || !key.OnlySizes()) && sendable(name, value) && !r.unresolved[name] {
			scope.Settings[name] = value
		}
	}
	return scope
}

// anywhere returns the scope without its database, if the server does not have that as the script leaves it.
func (r *dryRun) anywhere(scope catalog.Scope) catalog.Scope {
	if r.databases[scope.Database] >= created {
		scope.Database = ""
	}
	return scope
}

// lenient returns the scope without the checks that stop a query on all of a
// table's partitions.
func (r *dryRun) lenient(scope catalog.Scope) catalog.Scope {
	return scope.With(conf.MapredMode.Name, "nonstrict").With(conf.PartitionFilterCheck(r.version.Major()), "false")
}

// wantsPartitionFilter reports whether Hive refused a query for reading every partition.
func wantsPartitionFilter(rejection *catalog.RequestError) bool {
	return rejection != nil && strings.Contains(rejection.Message, "No partition predicate")
}
