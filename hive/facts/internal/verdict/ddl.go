package verdict

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// onDDL has Hive compile a statement that is no query. Where it names something
// that the script has changed, Hive judges its syntax, and the state the rest.
func (j *Judge) onDDL(ctx context.Context, command hql.Command, text string, line int) (hive.Gap, hive.Omission, error) {
	subject, own := command.Subject(), j.namesOwn(command)
	// The compiler makes a directory for a materialized view, and locks one that is rebuilt.
	skipped := command.Kind == hql.OtherJob && subject.Object == "view"
	if j.Catalog.Plans.LocksTargets(j.Session.Scope()) && !slices.Contains([]string{"use", "show", "describe", "desc"}, subject.Verb) && command.Fault(false) == nil {
		var harmless bool
		text, harmless = build.OnMissingTable(command)
		own, skipped = true, skipped || !harmless
	}
	if skipped {
		return hive.Gap{}, hive.ForActing, nil
	}
	refusal, err := j.compile(ctx, j.Session.Scope(), text, line)
	// CREATE TABLE needs nothing of the script's but its database and its model.
	trusted := !own || refusal != nil && command.Kind == hql.CreateTable && !refusal.Cites(catalog.Existence)
	switch {
	case err != nil:
		return hive.Gap{}, hive.NothingOmitted, err
	case refusal == nil:
	case !refusal.Cites(catalog.Syntax) && (j.LacksClass(refusal) || command.Kind == hql.Load && j.Doubts.MovesFiles):
		return hive.Gap{}, hive.ForNoVerdict, nil
	case refusal.Cites(catalog.Syntax) || trusted:
		gap := j.GapOf(refusal)
		return gap, OmissionFor(gap), nil
	}
	gap, err := j.ObjectionToDDL(ctx, command)
	if query, _ := command.Layout.ViewQuery(); own && query != "" && gap.Kind == hive.NoGap && err == nil {
		gap, err = j.onView(ctx, query, line)
	}
	return gap, OmissionFor(gap), err
}

// namesOwn reports whether the server may know a name in the statement otherwise than the script has left it.
func (j *Judge) namesOwn(command hql.Command) bool {
	for name := range command.Layout.Names {
		if j.Tables.Own(j.Session.Qualify(name)) != nil || j.Functions.Has(name.String()) || j.Databases.Touched(name.Name) {
			return true
		}
	}
	return false
}

// onView compiles the query of a view that reads what the script has made.
func (j *Judge) onView(ctx context.Context, query string, line int) (hive.Gap, error) {
	c, err := j.standIns.Cover(ctx, hql.Parse(query), build.ReturnsText)
	if err != nil || c.Gap.Kind == hive.Rejected {
		return c.Gap, err
	}
	if c.Gap.Kind != hive.NoGap {
		return hive.Gap{}, nil
	}
	refusal, err := j.compile(ctx, j.Session.Lenient(j.Session.Scope()), build.WithoutTargets(c.Command, func(int) bool { return false }), line)
	if refusal == nil || c.MayHaveCaused(refusal) {
		return hive.Gap{}, err
	}
	return j.GapOf(refusal), nil
}

// ObjectionToDDL returns what Hive would find wrong with a statement in the state
// that the script has left, or would find only on running it.
func (j *Judge) ObjectionToDDL(ctx context.Context, command hql.Command) (hive.Gap, error) {
	subject := command.Subject()
	switch {
	case command.Kind == hql.Use && j.Databases.Dropped(command.Subject().Database):
		return state.Invalid("the script has dropped the database %s", command.Subject().Database), nil
	case subject.Object == "database":
		return j.objectionToDatabase(ctx, subject)
	case subject.Object == "function", subject.Name.Name == "", subject.Verb == "drop", subject.Verb == "import":
		return hive.Gap{}, nil
	case subject.Verb == "create":
		return j.objectionToCreating(ctx, command, subject)
	}
	name := j.Session.Qualify(subject.Name)
	table, err := j.Tables.Get(ctx, name)
	if table == nil {
		return j.Tables.Absence(name), err
	}
	for _, spec := range subject.Partitions {
		if gap := objectionToSpec(table, spec); gap.Kind != hive.NoGap && j.Tables.Own(name) != nil {
			return gap, nil
		}
	}
	switch {
	case command.Subject().RenameTo != nil:
		return j.presence(ctx, j.Session.Qualify(*command.Subject().RenameTo))
	case subject.Adds && j.Tables.Own(name) == nil && !j.Catalog.IsOffline() && !j.Doubts.Blind:
		return j.objectionToAdding(ctx, name, subject.Partitions[0])
	}
	return objectionToChange(table, command.Subject().Change), nil
}

// objectionToAdding finds a partition that the server has, by whether DESCRIBE of it compiles.
func (j *Judge) objectionToAdding(ctx context.Context, table string, spec []clause.PartitionColumn) (hive.Gap, error) {
	var columns, values []string
	for _, column := range spec {
		columns, values = append(columns, column.Name), append(values, column.Value)
	}
	refusal, err := j.Catalog.Plans.Compile(ctx, catalog.Scope{}, build.DescribePartition(table, columns, values), "a partition of "+table)
	if refusal != nil || err != nil {
		return hive.Gap{}, err
	}
	gap := state.Invalid("%s has the partition %s already", table, strings.Join(values, "/"))
	gap.Remedy = "write ADD IF NOT EXISTS PARTITION"
	return gap, nil
}

func (j *Judge) objectionToDatabase(ctx context.Context, subject clause.Subject) (hive.Gap, error) {
	name := subject.Name.Name
	if subject.Conditional || subject.Verb != "create" && !j.Databases.Dropped(name) {
		return hive.Gap{}, nil
	}
	if subject.Verb != "create" {
		return state.Invalid("the script has dropped the database %s", name), nil
	}
	exists, err := j.Databases.Has(ctx, name)
	if !exists {
		return hive.Gap{}, err
	}
	gap := state.Invalid("the database %s exists already", name)
	gap.Remedy = "add IF NOT EXISTS"
	return gap, nil
}

func (j *Judge) objectionToCreating(ctx context.Context, command hql.Command, subject clause.Subject) (hive.Gap, error) {
	name, d := j.Session.Qualify(subject.Name), command.Subject().Definition
	if database, _, _ := strings.Cut(name, "."); j.Databases.Dropped(database) {
		return state.Invalid("the script has dropped the database %s", database), nil
	}
	if d != nil && d.Like != nil {
		if model, err := j.Tables.Get(ctx, j.Session.Qualify(*d.Like)); model == nil && (err != nil || !j.Catalog.IsOffline() || j.Tables.Own(j.Session.Qualify(*d.Like)) != nil) {
			return j.Tables.Absence(j.Session.Qualify(*d.Like)), err
		}
	}
	// A temporary table hides a permanent one of its name.
	if subject.Conditional || d != nil && d.Temporary && !j.Tables.Own(name).IsTemporary() {
		return hive.Gap{}, nil
	}
	return j.presence(ctx, name)
}

// presence returns the fault of making a table that exists.
func (j *Judge) presence(ctx context.Context, name string) (hive.Gap, error) {
	table, err := j.Tables.Get(ctx, name)
	if own := j.Tables.Own(name); table == nil || j.Doubts.Unfollowed() || own != nil && own.Inherited {
		return hive.Gap{}, err
	}
	gap := state.Invalid("%s exists already", name)
	gap.Remedy = "drop it first, or add IF NOT EXISTS"
	return gap, nil
}

func objectionToSpec(table *hive.Table, spec []clause.PartitionColumn) hive.Gap {
	for _, column := range spec {
		if len(table.Columns) > 0 && table.Format != hive.Iceberg && !table.IsPartitionColumn(column.Name) {
			return state.Invalid("%s is not a partition column of %s", column.Name, table.Name)
		}
	}
	return hive.Gap{}
}

func objectionToChange(table *hive.Table, change *clause.Change) hive.Gap {
	if change == nil || len(table.Columns) == 0 {
		return hive.Gap{}
	}
	for _, named := range []string{change.Old, change.After} {
		if named != "" && !slices.Contains(table.Columns, named) {
			return state.Invalid("%s has no column %s", table.Name, named)
		}
	}
	changed := state.Altered(table, change)
	if twice := repeated(slices.Concat(changed.Columns, changed.PartitionColumns)); twice != "" {
		return state.Invalid("%s would have two columns named %s", table.Name, twice)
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
