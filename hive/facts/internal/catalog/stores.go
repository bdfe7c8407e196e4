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
