package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/hiveset/hiveset/hive"
)

// Files asks what lies in partitions' directories.
type Files struct {
	asker
	tables *Tables
	// listLimit is mostListedFiles, except in tests.
	listLimit int64
	// storeTime bounds the listing of one table in an object store.
	storeTime time.Duration
	// forRepair is true once listings must serve a repair too.
	forRepair bool
}

// Directories returns what lies in each partition of a scan, from the best
// source that the server allows. Whole says that the scan is of every partition.
func (f *Files) Directories(ctx context.Context, scan hive.Scan, whole bool) ([]hive.Directory, error) {
	if len(f.unseen(scan.Partitions)) > 0 {
		defer f.claim(f.known.Directories, scan.Table.Name)()
	}
	wanted := f.unseen(scan.Partitions)
	if len(wanted) > 0 {
		if f.session == nil {
			return nil, unrecorded("the files of " + scan.Table.Name)
		}
		f.progress("reading the files of " + scan.Table.Name)
		if err := f.measure(ctx, scan.Table, wanted, whole && len(wanted) == len(scan.Partitions)); err != nil {
			return nil, fmt.Errorf("reading the files of %s: %w", scan.Table.Name, err)
		}
	}
	directories := make([]hive.Directory, len(scan.Partitions))
	for i, partition := range scan.Partitions {
		directories[i] = f.known.Directories[partition.Location]
	}
	return directories, nil
}

func (f *Files) unseen(partitions []hive.Partition) []hive.Partition {
	var unseen []hive.Partition
	for _, partition := range partitions {
		if _, ok := f.known.Directories[partition.Location]; !ok {
			unseen = append(unseen, partition)
		}
	}
	return unseen
}

func (f *Files) measure(ctx context.Context, table *hive.Table, wanted []hive.Partition, whole bool) error {
	if table.Format == hive.Iceberg {
		// Its directory also holds the files of old snapshots.
		described, err := f.tables.Describe(ctx, table.Name)
		if err == nil {
			f.share(wanted, totals{described.Recorded.Files, described.Recorded.Bytes}, hive.FromMetastore)
		}
		return err
	}
	if err := f.list(ctx, table, wanted, whole); err != nil {
		return err
	}
	if left := f.unseen(wanted); len(left) > 0 {
		return f.withoutListing(ctx, table, left, whole && len(left) == len(wanted))
	}
	return nil
}
