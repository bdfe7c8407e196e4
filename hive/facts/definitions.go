package facts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// create follows a CREATE TABLE, and reports whether it makes a table.
func (r *dryRun) create(ctx context.Context, command hql.Command) (bool, error) {
	name, definition := r.qualify(command.Table), command.Definition
	existing, err := r.table(ctx, name)
	if err != nil || existing != nil && definition.IfNotExists {
		return false, err
	}
	table, err := r.defineTable(ctx, name, command)
	if table == nil {
		return true, err
	}
	if table.Home = command.Location; table.Home == "" && !definition.Temporary {
		if table.Home, err = r.homeOf(ctx, name); err != nil {
			return true, err
		}
	}
	// An external table may be laid over files that are there already.
	made := &scriptTable{
		own: table, emptied: true, loaded: definition.External && len(table.PartitionColumns) == 0,
		temporary: definition.Temporary, hides: r.own(name),
	}
	old, err := r.onServer(ctx, name)
	// Nothing is compiled in a database that the script has made anew, so its old tables are of no use.
	database, _, _ := strings.Cut(name, ".")
	if old != nil && sameLayout(old, table) && r.moved[name] == nil && r.databases[database] < created && (!definition.AsSelect || !r.compiles()) {
		made.own, made.emptied, made.loaded = nil, !definition.External, false
		made.redefined, made.storage = true, table.Storage
	}
	r.tables[name] = made
	return true, err
}

// defineTable returns the table that a statement creates, or nil if its model is not known.
func (r *dryRun) defineTable(ctx context.Context, name string, command hql.Command) (*hive.Table, error) {
	definition := r.withDefaults(ctx, command.Definition)
	table := hive.DefinedTable(name, definition)
	if definition.AsSelect {
		columns := slices.Clone(command.Inserts[0].Selected)
		if star := slices.Index(columns, "*"); star >= 0 && len(command.Reads) == 1 {
			source, err := r.table(ctx, r.qualify(command.Reads[0]))
			if err != nil {
				return nil, err
			}
			if source != nil {
				columns = slices.Replace(columns, star, star+1, slices.Concat(source.Columns, source.PartitionColumns)...)
			}
		}
		table.Columns = slices.DeleteFunc(columns, table.IsPartitionColumn)
	}
	if definition.Like == nil {
		return table, nil
	}
	model, err := r.table(ctx, r.qualify(*definition.Like))
	if model == nil {
		r.blind = r.blind || r.catalog == nil
		return nil, err
	}
	table.Columns, table.PartitionColumns, table.Types = model.Columns, model.PartitionColumns, model.Types
	table.Buckets, table.Sorted = model.Buckets, model.Sorted
	if definition.StoredAs == "" && !model.View {
		table.Format, table.InputFormat, table.Storage = model.Format, model.InputFormat, model.Storage.Redefined(definition)
	} else {
		table.Storage.NestedOrBinary = model.Storage == nil || model.Storage.NestedOrBinary
	}
	return table, nil
}

func sameLayout(a, b *hive.Table) bool {
	return slices.Equal(a.Columns, b.Columns) && slices.Equal(a.PartitionColumns, b.PartitionColumns) &&
		(a.Types == nil || maps.Equal(a.Types, b.Types)) && a.Format == b.Format && a.Buckets == b.Buckets && a.Transactions == b.Transactions
}

var (
	addsPartitions  = regexp.MustCompile(`^msck | add (if not exists )?partition `)
	namesPartitions = regexp.MustCompile(` partition \(`)
)

// alter follows the statements that change a table without running a job.
func (r *dryRun) alter(ctx context.Context, command hql.Command, text string, line int) error {
	name := r.qualify(command.Table)
	if query, _ := command.ViewQuery(); query != "" && (command.Kind == hql.CreateView || r.followsDDL()) {
		r.createView(name, command)
		return nil
	}
	switch command.Kind {
	case hql.Drop:
		if t := r.own(name); t.isTemporary() {
			r.tables[name] = t.hides
			if table, err := r.table(ctx, name); table != nil || err != nil {
				return err
			}
		}
		r.tables[name] = gone("dropped it", line)
	case hql.Load:
		r.touched(name).loaded = true
	case hql.Truncate:
		if t := r.touched(name); !namesPartitions.MatchString(strings.ToLower(hql.Fingerprint(text))) {
			t.emptied, t.loaded, t.writes = true, false, nil
		}
	case hql.AlterTable:
		if addsPartitions.MatchString(strings.ToLower(hql.Fingerprint(text))) {
			r.touched(name).extended = true
		}
		if len(command.Subject().Partitions) > 0 { // The server may no longer have them as the script does.
			r.touched(name)
		}
		if command.ChangesStorage {
			t := r.touched(name)
			t.redefined, t.storage = true, nil
		}
		return r.redefine(ctx, name, command, line)
	}
	return nil
}

func gone(how string, line int) *scriptTable {
	if line > 0 {
		how += fmt.Sprintf(" on line %d", line)
	}
	return &scriptTable{dropped: true, emptied: true, goneBy: how}
}

func (r *dryRun) createView(name string, command hql.Command) {
	query, columns := command.ViewQuery()
	parsed := hql.Parse(query)
	view := &scriptTable{viewOf: []string{}, traits: r.ownTraits(parsed), view: &viewText{parsed, r.database, columns}}
	for _, read := range parsed.Reads {
		view.viewOf = append(view.viewOf, r.qualify(read))
	}
	r.tables[name] = view
}

// redefine follows a change of a table's name or columns. One of the server's keeps its files there under the old name.
func (r *dryRun) redefine(ctx context.Context, name string, command hql.Command, line int) error {
	if !r.followsDDL() {
		if command.RenameTo != nil {
			r.tables[r.qualify(*command.RenameTo)] = &scriptTable{viewOf: []string{name}}
		}
		return nil
	}
	change := command.Change
	if command.RenameTo == nil && (change == nil || change.Properties != nil && change.Properties["transactional"] == "") {
		return nil
	}
	table, err := r.table(ctx, name)
	t := r.touched(name)
	if table != nil && t.view == nil {
		if t.own == nil {
			t.files, r.moved[name] = name, t
		}
		t.own = altered(table, cmp.Or(change, &hql.Change{}))
	}
	if command.RenameTo != nil {
		to := r.qualify(*command.RenameTo)
		if r.tables[name], r.tables[to] = gone("renamed it to "+to, line), t; t.own != nil {
			t.own.Name = to
		}
	}
	return err
}

// altered returns a copy of the table with the change made.
func altered(table *hive.Table, change *hql.Change) *hive.Table {
	out := *table
	out.Columns, out.Types = slices.Clone(table.Columns), map[string]string{}
	maps.Copy(out.Types, table.Types)
	if change.Replaces {
		out.Columns = nil
	}
	for _, column := range change.Added {
		out.Columns, out.Types[column.Name] = append(out.Columns, column.Name), column.Type
	}
	if at := slices.Index(out.Columns, change.Old); at >= 0 {
		out.Columns = slices.Delete(out.Columns, at, at+1)
		if change.First || change.After != "" {
			at = slices.Index(out.Columns, change.After) + 1
		}
		out.Columns, out.Types[change.New.Name] = slices.Insert(out.Columns, at, change.New.Name), change.New.Type
	}
	if change.Properties != nil {
		out.ApplyProperties(func(key string) string { return change.Properties[key] })
		out.Format = table.Format
	}
	return &out
}

// inherit adds the tables that the server lacks. What they will hold is not known.
func (r *dryRun) inherit(ctx context.Context, tables []*hive.Table) error {
	for _, table := range tables {
		known, err := r.onServer(ctx, table.Name)
		if known == nil && err == nil && r.followsDDL() {
			database, _, _ := strings.Cut(table.Name, ".")
			err = r.createDatabase(ctx, database)
			r.tables[table.Name] = &scriptTable{own: table, emptied: true, loaded: true, inherited: true}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// created returns the tables that the session has made and leaves behind.
func (r *dryRun) created() (tables []*hive.Table) {
	for _, name := range slices.Sorted(maps.Keys(r.tables)) {
		if t := r.tables[name]; t != nil && t.own != nil && t.files == "" && !t.temporary {
			tables = append(tables, t.own)
		}
	}
	return tables
}
