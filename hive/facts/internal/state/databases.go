package state

import (
	"cmp"
	"context"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
)

// Databases are those that the script has created or dropped.
type Databases struct {
	catalog *catalog.Catalog
	session *Session
	states  map[string]databaseState
	// homes holds the LOCATION of each that the script creates with one.
	homes map[string]string
}

// databaseState is what the script has done to a database.
type databaseState int

const (
	untouched databaseState = iota
	// present is for one that it creates if need be, and that the server has.
	present
	// created is for one that holds nothing but the script's own tables.
	created
	removed
)

func (d *Databases) create(ctx context.Context, name string) error {
	switch d.states[name] {
	case removed:
		d.states[name] = created
	case untouched:
		exists, known, err := d.catalog.Plans.HasDatabase(ctx, name)
		if d.states[name] = created; exists || !known {
			d.states[name] = present
		}
		return err
	}
	return nil
}

// Has reports whether a database is known to exist.
func (d *Databases) Has(ctx context.Context, name string) (bool, error) {
	if d.Touched(name) {
		return !d.Dropped(name), nil
	}
	exists, _, err := d.catalog.Plans.HasDatabase(ctx, name)
	return exists, err
}

// Touched reports a database that the script has created or dropped.
func (d *Databases) Touched(name string) bool { return d.states[name] != untouched }

// Dropped reports one that is gone.
func (d *Databases) Dropped(name string) bool { return d.states[name] == removed }

// emptied reports whether the database of a table holds nothing of the server's.
func (d *Databases) emptied(table string) bool {
	database, _, _ := strings.Cut(table, ".")
	return d.states[database] >= created
}

// Anywhere returns the scope without its database, if the server does not have that as the script leaves it.
func (d *Databases) Anywhere(scope catalog.Scope) catalog.Scope {
	if d.states[scope.Database] >= created {
		scope.Database = ""
	}
	return scope
}

// homeOf returns the directory under which a new table goes, or "".
func (d *Databases) homeOf(ctx context.Context, table string) (string, error) {
	database, _, _ := strings.Cut(table, ".")
	if !d.catalog.IsOffline() && !d.emptied(table) {
		return d.catalog.Tables.DatabaseLocation(ctx, database)
	}
	home := cmp.Or(d.homes[database], d.session.Value(ctx, conf.WarehouseDir))
	if strings.HasPrefix(home, "/") {
		return d.session.Value(ctx, "fs.defaultFS"), nil
	}
	return home, nil
}
