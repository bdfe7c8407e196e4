package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// scriptTable is what the script has done to a table so far.
type scriptTable struct {
	// own is the script's definition, where the server has none or another.
	own *hive.Table
	// files names the table on the server whose files own has, if the script has only renamed or altered that.
	files string
	// hides is what a temporary table stands in front of.
	temporary bool
	hides     *scriptTable
	view      *viewText
	// inherited is true for a table that an earlier session may have created.
	inherited bool
	// viewOf lists the tables under a view that the script creates.
	viewOf []string
	traits hql.Traits
	// redefined is true where the server's storage no longer holds. That in storage does, unless it is nil.
	redefined bool
	storage   *hive.Storage
	// goneBy says how a table was dropped, where it was ever there.
	dropped bool
	goneBy  string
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
	rows              trace
}

func (t *scriptTable) unknownToServer() bool { return t != nil && (t.own != nil || t.viewOf != nil) }

func (t *scriptTable) isTemporary() bool { return t != nil && t.temporary }

func (t *scriptTable) isEmptied() bool { return t != nil && t.emptied }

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

// own returns what the script has done to a table, or nil.
func (r *dryRun) own(name string) *scriptTable {
	if database, _, _ := strings.Cut(name, "."); r.tables[name] == nil && r.databases[database] >= created {
		return &scriptTable{dropped: true, emptied: true}
	}
	return r.tables[name]
}

// filesOf is own for the files that the server has under a name.
func (r *dryRun) filesOf(name string) *scriptTable { return cmp.Or(r.moved[name], r.own(name)) }

func (r *dryRun) touched(name string) *scriptTable {
	if r.tables[name] = r.own(name); r.tables[name] == nil {
		r.tables[name] = &scriptTable{}
	}
	return r.tables[name]
}

// table returns a table as it will be at this point of the script, or nil.
func (r *dryRun) table(ctx context.Context, name string) (*hive.Table, error) {
	t := r.own(name)
	if t != nil && t.view != nil && r.followsDDL() {
		return &hive.Table{Name: name, View: true}, nil
	}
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

// noteWrites records a statement's inserts, for later statements that read them.
func (r *dryRun) noteWrites(s *hive.Statement) {
	// Each branch reads the tables as they were before any branch wrote.
	rows := make([]trace, len(s.Inserts))
	for i := range s.Inserts {
		rows[i] = r.traceWrite(s, i)
	}
	for i, clause := range s.Command.Inserts {
		if clause.Directory {
			r.movesFiles, r.unsettled = true, true
			continue
		}
		target := r.touched(r.qualify(clause.Target))
		if table := s.Inserts[i].Table; clause.Overwrite && table != nil && len(table.PartitionColumns) == 0 {
			target.emptied, target.loaded, target.writes = true, false, nil
		}
		target.writes = append(target.writes, write{len(r.statements), i, clause.Overwrite, rows[i]})
	}
}

// mostFills keeps memory linear for a script that writes and reads one table
// thousands of times. Past it, what the script has written is of unknown size.
const mostFills = 200_000

// applyWrites changes an input to what it will be once the earlier statements have run.
func (r *dryRun) applyWrites(input *hive.Input) {
	t := r.filesOf(input.Table.Name)
	if input.Table.Location == "" {
		t = r.own(input.Table.Name)
	}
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
	// A partition that the script adds and then fills holds only that, unless others own its files.
	if t.loaded || t.extended && len(input.Partitions) == 0 && (len(t.writes) == 0 || input.Table.External) {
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
