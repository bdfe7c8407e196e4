package facts

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// verdictOnDDL has Hive compile a statement that is no query. Where it names something
// that the script has changed, Hive judges its syntax, and the dry run the rest.
func (r *dryRun) verdictOnDDL(ctx context.Context, command hql.Command, text string, line int) (hive.Gap, hive.Omission, error) {
	subject, own := command.Subject(), r.namesOwn(command)
	// The compiler makes a directory for a materialized view, and locks one that is rebuilt.
	skipped := command.Kind == hql.OtherJob && subject.Object == "view"
	if r.catalog.LocksTargets(r.scope()) && !slices.Contains([]string{"use", "show", "describe", "desc"}, subject.Verb) && command.Fault(false) == nil {
		var harmless bool
		text, harmless = command.OnMissingTable()
		own, skipped = true, skipped || !harmless
	}
	if skipped {
		return hive.Gap{}, hive.ForActing, nil
	}
	rejection, err := r.compile(ctx, r.scope(), text, line)
	// CREATE TABLE needs nothing of the script's but its database and its model.
	trusted := !own || rejection != nil && command.Kind == hql.CreateTable && !aboutExistence.MatchString(rejection.Message)
	switch {
	case err != nil:
		return hive.Gap{}, hive.NothingOmitted, err
	case rejection == nil:
	case !cannotParse(rejection) && (r.lacksClass(rejection) || command.Kind == hql.Load && r.movesFiles):
		return hive.Gap{}, hive.ForNoVerdict, nil
	case cannotParse(rejection) || trusted:
		gap := r.refusal(rejection)
		return gap, omissionsByGap[gap.Kind], nil
	}
	gap, err := r.objectionToDDL(ctx, command)
	if query, _ := command.ViewQuery(); own && query != "" && gap.Kind == hive.NoGap && err == nil {
		gap, err = r.verdictOnView(ctx, query, line)
	}
	return gap, omissionsByGap[gap.Kind], err
}

// namesOwn reports whether the server may know a name in the statement otherwise than the script has left it.
func (r *dryRun) namesOwn(command hql.Command) bool {
	for name := range command.Names {
		if r.own(r.qualify(name)) != nil || r.functions[name.String()] || r.databases[name.Name] != untouched {
			return true
		}
	}
	return false
}

// objectionToDDL returns what Hive would find wrong with a statement in the state
// that the script has left, or would find only on running it.
func (r *dryRun) objectionToDDL(ctx context.Context, command hql.Command) (hive.Gap, error) {
	subject := command.Subject()
	switch {
	case command.Kind == hql.Use && r.databases[command.Database] == removed:
		return invalid("the script has dropped the database %s", command.Database), nil
	case subject.Object == "database":
		return r.objectionToDatabase(ctx, subject)
	case subject.Object == "function", subject.Name.Name == "", subject.Verb == "drop", subject.Verb == "import":
		return hive.Gap{}, nil
	case subject.Verb == "create":
		return r.objectionToCreating(ctx, command, subject)
	}
	name := r.qualify(subject.Name)
	table, err := r.table(ctx, name)
	if table == nil {
		return r.absence(name), err
	}
	for _, spec := range subject.Partitions {
		if gap := objectionToSpec(table, spec); gap.Kind != hive.NoGap && r.own(name) != nil {
			return gap, nil
		}
	}
	switch {
	case command.RenameTo != nil:
		return r.presence(ctx, r.qualify(*command.RenameTo))
	case subject.Adds && r.own(name) == nil && r.compiles() && !r.blind:
		return r.objectionToAdding(ctx, name, subject.Partitions[0])
	}
	return objectionToChange(table, command.Change), nil
}

// objectionToAdding finds a partition that the server has, by whether DESCRIBE of it compiles.
func (r *dryRun) objectionToAdding(ctx context.Context, table string, spec []hql.PartitionColumn) (hive.Gap, error) {
	var columns, values []string
	for _, column := range spec {
		columns, values = append(columns, column.Name), append(values, column.Value)
	}
	rejection, err := r.catalog.Compile(ctx, catalog.Scope{}, build.DescribePartition(table, columns, values), "a partition of "+table)
	if rejection != nil || err != nil {
		return hive.Gap{}, err
	}
	gap := invalid("%s has the partition %s already", table, strings.Join(values, "/"))
	gap.Remedy = "write ADD IF NOT EXISTS PARTITION"
	return gap, nil
}

func (r *dryRun) objectionToDatabase(ctx context.Context, subject hql.Subject) (hive.Gap, error) {
	name := subject.Name.Name
	if subject.Conditional || subject.Verb != "create" && r.databases[name] != removed {
		return hive.Gap{}, nil
	}
	if subject.Verb != "create" {
		return invalid("the script has dropped the database %s", name), nil
	}
	exists, err := r.hasDatabase(ctx, name)
	if !exists {
		return hive.Gap{}, err
	}
	gap := invalid("the database %s exists already", name)
	gap.Remedy = "add IF NOT EXISTS"
	return gap, nil
}

func (r *dryRun) hasDatabase(ctx context.Context, name string) (bool, error) {
	if state := r.databases[name]; state != untouched || !r.compiles() || hql.CheckName(name) != nil {
		return state == created || state == present, nil
	}
	rejection, err := r.catalog.Compile(ctx, catalog.Scope{}, build.Use(name), "the database "+name)
	return rejection == nil && err == nil, err
}

func (r *dryRun) objectionToCreating(ctx context.Context, command hql.Command, subject hql.Subject) (hive.Gap, error) {
	name, d := r.qualify(subject.Name), command.Definition
	if database, _, _ := strings.Cut(name, "."); r.databases[database] == removed {
		return invalid("the script has dropped the database %s", database), nil
	}
	if d != nil && d.Like != nil {
		if model, err := r.table(ctx, r.qualify(*d.Like)); model == nil && (err != nil || r.compiles() || r.own(r.qualify(*d.Like)) != nil) {
			return r.absence(r.qualify(*d.Like)), err
		}
	}
	// A temporary table hides a permanent one of its name.
	if subject.Conditional || d != nil && d.Temporary && !r.own(name).isTemporary() {
		return hive.Gap{}, nil
	}
	return r.presence(ctx, name)
}

// presence returns the fault of making a table that exists.
func (r *dryRun) presence(ctx context.Context, name string) (hive.Gap, error) {
	table, err := r.table(ctx, name)
	if own := r.own(name); table == nil || r.blind || r.unread.File != "" || own != nil && own.inherited {
		return hive.Gap{}, err
	}
	gap := invalid("%s exists already", name)
	gap.Remedy = "drop it first, or add IF NOT EXISTS"
	return gap, nil
}

// absence returns the fault of using a table that cannot be had, where the script is the cause of that.
func (r *dryRun) absence(name string) hive.Gap {
	switch t := r.own(name); {
	case t == nil || !t.dropped || r.blind || r.unread.File != "":
		return hive.Gap{}
	case t.goneBy == "":
		return invalid("%s does not exist: the script has not created it in its new database", name)
	default:
		return invalid("%s does not exist: the script has %s", name, t.goneBy)
	}
}

func objectionToSpec(table *hive.Table, spec []hql.PartitionColumn) hive.Gap {
	for _, column := range spec {
		if len(table.Columns) > 0 && table.Format != hive.Iceberg && !table.IsPartitionColumn(column.Name) {
			return invalid("%s is not a partition column of %s", column.Name, table.Name)
		}
	}
	return hive.Gap{}
}

func objectionToChange(table *hive.Table, change *hql.Change) hive.Gap {
	if change == nil || len(table.Columns) == 0 {
		return hive.Gap{}
	}
	for _, named := range []string{change.Old, change.After} {
		if named != "" && !slices.Contains(table.Columns, named) {
			return invalid("%s has no column %s", table.Name, named)
		}
	}
	changed := altered(table, change)
	if twice := repeated(slices.Concat(changed.Columns, changed.PartitionColumns)); twice != "" {
		return invalid("%s would have two columns named %s", table.Name, twice)
	}
	return hive.Gap{}
}

func repeated(names []string) string {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			return name
		}
		seen[name] = true
	}
	return ""
}
