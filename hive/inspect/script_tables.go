package inspect

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/catalog"
	"github.com/hiveset/hiveset/hive/hql"
)

// scriptTable is what the script has done to a table so far.
type scriptTable struct {
	// own is the script's definition, where the server has none or another.
	own *hive.Table
	// viewOf lists the tables under a view that the script creates.
	viewOf []string
	traits hql.Traits
	// redefined is true where the server's storage no longer holds. That in storage does, unless it is nil.
	redefined bool
	storage   *hive.Storage
	dropped   bool
	// emptied is true once the files now on the server are gone.
	emptied bool
	// loaded is true after a change whose size cannot be known, such as LOAD DATA.
	loaded bool
	// extended is true after ADD PARTITION or MSCK, which may find nothing new.
	extended bool
	writes   []write
}

type write struct {
	statement, insert int
	overwrite         bool
}

func (t *scriptTable) unknownToServer() bool { return t != nil && (t.own != nil || t.viewOf != nil) }

// gains reports whether the script adds rows to the table.
func (t *scriptTable) gains() bool { return t != nil && (len(t.writes) > 0 || t.loaded || t.extended) }

// current returns a table with the storage that the script has given it.
func (t *scriptTable) current(table *hive.Table) *hive.Table {
	if t == nil || !t.redefined || table == nil {
		return table
	}
	changed := *table
	changed.Storage = t.storage
	return &changed
}

func (r *dryRun) touched(name string) *scriptTable {
	if r.tables[name] == nil {
		r.tables[name] = &scriptTable{}
	}
	return r.tables[name]
}

// table returns a table as it will be at this point of the script, or nil.
func (r *dryRun) table(ctx context.Context, name string) (*hive.Table, error) {
	t := r.tables[name]
	if t != nil && (t.own != nil || t.dropped) {
		return t.current(t.own), nil
	}
	table, err := r.onServer(ctx, name)
	return t.current(table), err
}

func (r *dryRun) onServer(ctx context.Context, name string) (*hive.Table, error) {
	if r.catalog == nil || hql.CheckName(name) != nil {
		return nil, nil //nolint:nilerr // Such a name is not sent.
	}
	table, err := r.catalog.Table(ctx, name)
	if catalog.Rejection(err) != nil {
		return nil, nil //nolint:nilerr // EXPLAIN reports why the table cannot be had.
	}
	return table, err
}

// create follows a CREATE TABLE, and reports whether it makes a table.
func (r *dryRun) create(ctx context.Context, command hql.Command) (bool, error) {
	name, definition := r.qualify(command.Table), command.Definition
	existing, err := r.table(ctx, name)
	if err != nil || existing != nil && definition.IfNotExists {
		return false, err
	}
	table := hive.DefinedTable(name, definition)
	if definition.AsSelect {
		columns := slices.Clone(command.Inserts[0].Selected)
		if star := slices.Index(columns, "*"); star >= 0 && len(command.Reads) == 1 {
			source, err := r.table(ctx, r.qualify(command.Reads[0]))
			if err != nil {
				return false, err
			}
			if source != nil {
				columns = slices.Replace(columns, star, star+1, slices.Concat(source.Columns, source.PartitionColumns)...)
			}
		}
		table.Columns = slices.DeleteFunc(columns, table.IsPartitionColumn)
	}
	if definition.Like != nil {
		model, err := r.table(ctx, r.qualify(*definition.Like))
		if model == nil {
			return true, err
		}
		table.Columns, table.PartitionColumns, table.Buckets, table.Sorted = model.Columns, model.PartitionColumns, model.Buckets, model.Sorted
		if definition.StoredAs == "" {
			table.Format, table.InputFormat, table.Storage = model.Format, model.InputFormat, model.Storage.Redefined(definition)
		} else {
			table.Storage.NestedOrBinary = model.Storage == nil || model.Storage.NestedOrBinary
		}
	}
	// An external table may be laid over files that are there already.
	made := &scriptTable{own: table, emptied: true, loaded: definition.External && len(table.PartitionColumns) == 0}
	old, err := r.onServer(ctx, name)
	if old != nil && sameLayout(old, table) {
		made.own, made.emptied, made.loaded = nil, !definition.External, false
		made.redefined, made.storage = true, table.Storage
	}
	r.tables[name] = made
	return true, err
}

func sameLayout(a, b *hive.Table) bool {
	return slices.Equal(a.Columns, b.Columns) && slices.Equal(a.PartitionColumns, b.PartitionColumns) &&
		a.Format == b.Format && a.Buckets == b.Buckets && a.Transactions == b.Transactions
}

var (
	addsPartitions  = regexp.MustCompile(`^msck | add (if not exists )?partition `)
	namesPartitions = regexp.MustCompile(` partition \(`)
)

// alter follows the statements that change a table without running a job.
func (r *dryRun) alter(command hql.Command, text string) {
	name := r.qualify(command.Table)
	switch command.Kind {
	case hql.CreateView:
		view := &scriptTable{viewOf: []string{}, traits: r.ownTraits(command)}
		for _, read := range command.Reads {
			view.viewOf = append(view.viewOf, r.qualify(read))
		}
		r.tables[name] = view
	case hql.Drop:
		r.tables[name] = &scriptTable{dropped: true, emptied: true}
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
		if command.ChangesStorage {
			t := r.touched(name)
			t.redefined, t.storage = true, nil
		}
		if command.RenameTo != nil {
			r.tables[r.qualify(*command.RenameTo)] = &scriptTable{viewOf: []string{name}}
		}
	}
}

// noteWrites records a statement's inserts, for later statements that read them.
func (r *dryRun) noteWrites(s *hive.Statement) {
	for i, insert := range s.Inserts {
		at, spelled := s.Clause(i)
		if !spelled || s.Command.Inserts[at].Directory {
			continue
		}
		clause := s.Command.Inserts[at]
		target, overwrite := r.touched(r.qualify(clause.Target)), clause.Overwrite
		if table := insert.Table; overwrite && table != nil && len(table.PartitionColumns) == 0 {
			target.emptied, target.loaded, target.writes = true, false, nil
		}
		target.writes = append(target.writes, write{len(r.statements), i, overwrite})
	}
}

// mostFills keeps memory linear for a script that writes and reads one table
// thousands of times. Past it, what the script has written is of unknown size.
const mostFills = 200_000

// applyWrites changes an input to what it will be once the earlier statements have run.
func (r *dryRun) applyWrites(input *hive.Input) {
	t := r.tables[input.Table.Name]
	if t == nil {
		return
	}
	input.Table = t.current(input.Table)
	if r.fills += len(t.writes); r.fills > mostFills && len(t.writes) > 0 {
		t.loaded, t.writes = true, nil
	}
	if t.emptied {
		input.Partitions, input.Directories = nil, nil
	}
	add := func(values []string, origin hive.Origin) int {
		padded := make([]string, len(input.Table.PartitionColumns))
		copy(padded, values)
		input.Partitions = append(slices.Clip(input.Partitions), hive.Partition{Values: padded, Location: input.Table.Location})
		input.Directories = append(input.Directories, hive.Directory{Origin: origin})
		return len(input.Directories) - 1
	}
	if t.loaded || t.extended && len(input.Partitions) == 0 {
		add(nil, hive.FromNowhere)
	}
	for _, w := range t.writes {
		insert := r.statements[w.statement].Inserts[w.insert]
		at := slices.IndexFunc(input.Partitions, func(p hive.Partition) bool { return slices.Equal(p.Values, insert.Static) })
		if at >= 0 && w.overwrite && !insert.Dynamic() {
			input.Directories[at] = hive.Directory{Origin: hive.FromPrediction}
			input.Fills = slices.DeleteFunc(input.Fills, func(f hive.Fill) bool { return f.Directory == at })
		} else {
			at = add(insert.Static, hive.FromPrediction)
		}
		input.Fills = append(input.Fills, hive.Fill{Statement: w.statement, Insert: w.insert, Directory: at, Dynamic: insert.Dynamic()})
	}
}
