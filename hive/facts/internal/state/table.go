package state

import (
	"cmp"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Table is what the script has done to a table so far. The nil Table is one that it has left alone.
type Table struct {
	// Definition is the script's, where the server has none or another.
	Definition *hive.Table
	// Files names the table on the server whose files this one has, if the script has only renamed or altered that.
	Files string
	// View is not nil for a view that the script creates.
	View *View
	// Inherited is true for a table that an earlier session may have created.
	Inherited bool
	temporary bool
	// hides is what a temporary table stands in front of.
	hides *Table
	// Redefined is true where the server's storage no longer holds. That in storage does, unless it is nil.
	Redefined bool
	storage   *hive.Storage
	Dropped   bool
	// goneBy says how a table was dropped, where it was ever there.
	goneBy string
	// Emptied is true once the files now on the server are gone.
	Emptied bool
	// Loaded is true after a change whose size cannot be known, such as LOAD DATA.
	Loaded bool
	// extended is true after ADD PARTITION or MSCK, which may find nothing new.
	extended bool
	Writes   []Write
}

// View is one that the script creates. Its Reads are qualified.
type View struct {
	schema.View
	Text Text
}

// MaxViewDepth stops a cycle of views and renamed tables.
const MaxViewDepth = 20

// Text is a query, with the database in which it was written.
type Text struct {
	Query    hql.Command
	Database string
	// Columns replace the query's names, unless they are nil.
	Columns []string
}

// Qualify returns "database.table".
func (t Text) Qualify(name hql.TableName) string {
	return cmp.Or(name.Database, t.Database) + "." + name.Name
}

// Reads returns the qualified names of what the query reads.
func (t Text) Reads() (names []string) {
	for _, read := range t.Query.Reads {
		names = append(names, t.Qualify(read))
	}
	return names
}

// UnknownToServer reports a table or view that the server cannot compile a statement over.
func (t *Table) UnknownToServer() bool { return t != nil && (t.Definition != nil || t.View != nil) }

// IsTemporary reports a table that ends with the session.
func (t *Table) IsTemporary() bool { return t != nil && t.temporary }

// IsEmptied is Emptied, for a table that may be nil.
func (t *Table) IsEmptied() bool { return t != nil && t.Emptied }

// IsDropped is Dropped, for a table that may be nil.
func (t *Table) IsDropped() bool { return t != nil && t.Dropped }

// Gains reports whether the script adds rows to the table.
func (t *Table) Gains() bool { return t != nil && (len(t.Writes) > 0 || t.Loaded || t.extended) }

// current returns a table with the storage that the script has given it.
func (t *Table) current(table *hive.Table) *hive.Table {
	if t == nil || !t.Redefined || table == nil {
		return table
	}
	changed := *table
	changed.Storage = t.storage
	return &changed
}

// HasColumns reports whether every column of a table is known by name.
func HasColumns(table *hive.Table) bool {
	return len(table.Columns) > 0 && !slices.Contains(table.Columns, "") && !slices.Contains(table.Columns, "*")
}
