package storage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// MergeObstacle names what keeps hive.merge.* from acting on the table's new
// files, or returns "".
func MergeObstacle(t *hive.Table) string {
	switch {
	case t.Format == hive.Iceberg:
		return "an Iceberg table"
	case t.Transactions == hive.FullACID:
		return "an ACID table"
	case t.Buckets > 0:
		return "a bucketed table"
	case t.Sorted:
		return "a sorted table"
	}
	return ""
}

// Place returns a location on the table's file system, or "".
func Place(t *hive.Table) string { return cmp.Or(t.Location, t.Home) }

// CopiesToRename reports a store on which moving a file into its partition copies its bytes.
func CopiesToRename(location string) bool {
	return conf.StoreBlockSize(location) != nil && !strings.HasPrefix(location, "abfs")
}

// InBlobStore reports whether Hive, under the settings, takes a location to be in an object store.
func InBlobStore(location string, settings conf.Values) bool {
	scheme, _, found := strings.Cut(location, ":")
	return found && slices.Contains(strings.Fields(strings.ReplaceAll(settings.Text(conf.StoreSchemes), ",", " ")), scheme)
}
