package catalog

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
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

func (f *Files) unseen(partitions []hive.Partition) (unseen []hive.Partition) {
	for _, partition := range partitions {
		if !hasKey(f.known.Directories, partition.Location) {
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

const (
	firstStoreBatch = 8
	// A batch aims at this part of the deadline, which leaves room for one far slower than those before it.
	batchesPerDeadline = 20
	// deadlinesPerTable bounds the time spent on listing one table in a store.
	deadlinesPerTable = 4
)

// listStore lists partitions in an object store, which takes several requests for each
// directory. What would take too long is left for other sources.
func (f *Files) listStore(ctx context.Context, table *hive.Table, partitions []hive.Partition) error {
	start, size := time.Now(), firstStoreBatch
	for done := 0; done < len(partitions) && !f.session.dfsRefused && (done == 0 || time.Since(start) < f.storeTime); {
		f.progress(fmt.Sprintf("listing an object store: %d of %d directories", done, len(partitions)))
		chunk, began := partitions[done:min(done+size, len(partitions))], time.Now()
		if err := f.listBatches(ctx, table, chunk, false); err != nil {
			return err
		}
		done, size = done+len(chunk), nextBatch(len(chunk), time.Since(began), f.session.deadline/batchesPerDeadline)
	}
	return nil
}

// nextBatch returns how many directories should take the wanted time, growing no more than fourfold.
func nextBatch(size int, took, wanted time.Duration) int {
	fits := float64(size) * float64(wanted) / float64(max(took, 1))
	return int(max(min(fits, float64(4*size), pathsPerCommand), 1))
}

func inStore(p hive.Partition) bool { return conf.StoreBlockSize(p.Location) != nil }

// siblingGlobs joins the paths that share a parent into one pattern. For that
// Hadoop lists the parent once, where it would ask the store about each path.
func siblingGlobs(paths []string) (patterns []string) {
	names := map[string][]string{}
	for _, p := range paths {
		parent, name := path.Split(p)
		names[parent] = append(names[parent], name)
	}
	for _, parent := range slices.Sorted(maps.Keys(names)) {
		// A store gives a thousand names in one answer, and the parent may hold many more.
		if own := names[parent]; len(own) >= firstStoreBatch {
			patterns = append(patterns, parent+"{"+strings.Join(own, ",")+"}")
			continue
		}
		for _, name := range names[parent] {
			patterns = append(patterns, parent+name)
		}
	}
	return patterns
}
