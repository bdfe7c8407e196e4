package facts

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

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

func (r *dryRun) createDatabase(ctx context.Context, name string) error {
	if r.measuring || r.databases[name] == present {
		return nil
	}
	exists, err := r.hasDatabase(ctx, name)
	if r.databases[name] == untouched && (exists || !r.compiles()) {
		r.databases[name] = present
	} else {
		r.databases[name] = created
	}
	return err
}

// drop follows the DROP of a database or a function.
func (r *dryRun) drop(subject hql.Subject) {
	switch {
	case subject.Verb != "drop" || !r.followsDDL():
	case subject.Object == "function":
		delete(r.functions, subject.Name.String())
		delete(r.macros, subject.Name.String())
	case subject.Object == "database":
		r.databases[subject.Name.Name] = removed
		maps.DeleteFunc(r.tables, func(name string, _ *scriptTable) bool { return strings.HasPrefix(name, subject.Name.Name+".") })
	}
}

// homeOf returns the directory under which a new table goes, or "".
func (r *dryRun) homeOf(ctx context.Context, table string) (string, error) {
	database, _, _ := strings.Cut(table, ".")
	if r.catalog != nil && r.databases[database] < created {
		return r.catalog.DatabaseLocation(ctx, database)
	}
	home := cmp.Or(r.homes[database], r.setting(ctx, "hive.metastore.warehouse.dir"))
	if strings.HasPrefix(home, "/") {
		return r.setting(ctx, "fs.defaultFS"), nil
	}
	return home, nil
}
