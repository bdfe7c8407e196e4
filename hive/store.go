package hive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
)

// storeBlockSizes gives, by scheme, the key for the block size that an object store's connector makes up.
var storeBlockSizes = map[string]*conf.Key{
	"s3a": conf.S3BlockSize, "s3": conf.EMRBlockSize, "s3n": conf.EMRBlockSize, "gs": conf.GCSBlockSize,
	"abfs": conf.ABFSBlockSize, "abfss": conf.ABFSBlockSize, "wasb": conf.WASBBlockSize, "wasbs": conf.WASBBlockSize,
}

// StoreBlockSize returns the key that gives the block size at a location in an object store, and nil elsewhere.
func StoreBlockSize(location string) *conf.Key {
	scheme, _, _ := strings.Cut(location, ":")
	return storeBlockSizes[scheme]
}

// CopiesToRename reports a store on which moving a file into its partition copies its bytes.
func CopiesToRename(location string) bool {
	key := StoreBlockSize(location)
	return key != nil && key != conf.ABFSBlockSize
}

// Place returns a location on the table's file system, or "".
func (t *Table) Place() string { return cmp.Or(t.Location, t.Home) }

// InBlobStore reports whether Hive, under the settings, takes a location to be in an object store.
func InBlobStore(location string, settings conf.Values) bool {
	scheme, _, found := strings.Cut(location, ":")
	return found && slices.Contains(strings.Fields(strings.ReplaceAll(settings.Text(conf.StoreSchemes), ",", " ")), scheme)
}
