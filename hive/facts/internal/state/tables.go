package state

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Tables are those that the script has created, changed or written, on top of the server's.
type Tables struct {
	catalog   *catalog.Catalog
	session   *Session
	databases *Databases
	doubts    *Doubts

	changed map[string]*Table
	// moved holds, by its name on the server, each table that the script has renamed or given other columns.
	moved   map[string]*Table
	inserts map[place]*hive.Insert
	// fills counts the predicted directories that have been given to later statements.
	fills int
}

// Own returns what the script has done to a table, or nil.
func (ts *Tables) Own(name string) *Table {
	if ts.changed[name] == nil && ts.databases.emptied(name) {
		return &Table{Dropped: true, Emptied: true}
	}
	return ts.changed[name]
}

// FilesOf is Own for the files that the server has under a name.
func (ts *Tables) FilesOf(name string) *Table { return cmp.Or(ts.moved[name], ts.Own(name)) }

func (ts *Tables) touched(name string) *Table {
	if ts.changed[name] = ts.Own(name); ts.changed[name] == nil {
		ts.changed[name] = &Table{}
	}
	return ts.changed[name]
}

// Get returns a table as it will be at this point of the script, or nil.
func (ts *Tables) Get(ctx context.Context, name string) (*hive.Table, error) {
	t := ts.Own(name)
	if t != nil && t.View != nil {
		return &hive.Table{Name: name, View: true}, nil
	}
	if t != nil && (t.Definition != nil || t.Dropped) {
		return t.current(t.Definition), nil
	}
	table, err := ts.catalog.Tables.Find(ctx, name)
	return t.current(table), err
}

// Absence returns the fault of using a table that cannot be had, where the script is the cause of that.
func (ts *Tables) Absence(name string) hive.Gap {
	switch t := ts.Own(name); {
	case t == nil || !t.Dropped || ts.doubts.Unfollowed():
		return hive.Gap{}
	case t.goneBy == "":
		return Invalid("%s does not exist: the script has not created it in its new database", name)
	default:
		return Invalid("%s does not exist: the script has %s", name, t.goneBy)
	}
}

// AbsenceIn is Absence for the first such table that a command reads or writes.
func (ts *Tables) AbsenceIn(command hql.Command) (gap hive.Gap) {
	for _, name := range slices.Concat(command.Reads, command.Targets()) {
		gap = cmp.Or(gap, ts.Absence(ts.session.Qualify(name)))
	}
	return gap
}

// Inherit adds the tables that the server lacks. What they will hold is not known.
func (ts *Tables) Inherit(ctx context.Context, tables []*hive.Table) error {
	for _, table := range tables {
		known, err := ts.catalog.Tables.Find(ctx, table.Name)
		if known == nil && err == nil {
			database, _, _ := strings.Cut(table.Name, ".")
			err = ts.databases.create(ctx, database)
			ts.changed[table.Name] = &Table{Definition: table, Emptied: true, Loaded: true, Inherited: true}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Created returns the tables that the session has made and leaves behind.
func (ts *Tables) Created() (tables []*hive.Table) {
	for _, name := range slices.Sorted(maps.Keys(ts.changed)) {
		if t := ts.changed[name]; t != nil && t.Definition != nil && t.Files == "" && !t.temporary {
			tables = append(tables, t.Definition)
		}
	}
	return tables
}
