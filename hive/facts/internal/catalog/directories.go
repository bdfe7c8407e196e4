package catalog

import (
	"context"
	"fmt"

	"github.com/hiveset/hiveset/hive"
)

// Directories returns what lies in each partition of a scan, from the best
// source that the server allows. Whole says that the scan is of every partition.
func (c *Catalog) Directories(ctx context.Context, scan hive.Scan, whole bool) ([]hive.Directory, error) {
	if len(c.unseen(scan.Partitions)) > 0 {
		defer c.claim(c.known.Directories, scan.Table.Name)()
	}
	wanted := c.unseen(scan.Partitions)
	if len(wanted) > 0 {
		if c.session == nil {
			return nil, unrecorded("the files of " + scan.Table.Name)
		}
		c.progress("reading the files of " + scan.Table.Name)
		if err := c.measure(ctx, scan.Table, wanted, whole && len(wanted) == len(scan.Partitions)); err != nil {
			return nil, fmt.Errorf("reading the files of %s: %w", scan.Table.Name, err)
		}
	}
	directories := make([]hive.Directory, len(scan.Partitions))
	for i, partition := range scan.Partitions {
		directories[i] = c.known.Directories[partition.Location]
	}
	return directories, nil
}

func (c *Catalog) unseen(partitions []hive.Partition) []hive.Partition {
	var unseen []hive.Partition
	for _, partition := range partitions {
		if _, ok := c.known.Directories[partition.Location]; !ok {
			unseen = append(unseen, partition)
		}
	}
	return unseen
}

func (c *Catalog) measure(ctx context.Context, table *hive.Table, wanted []hive.Partition, whole bool) error {
	if table.Format == hive.Iceberg {
		// Its directory also holds the files of old snapshots.
		described, err := c.Table(ctx, table.Name)
		if err == nil {
			c.share(wanted, totals{described.Recorded.Files, described.Recorded.Bytes}, hive.FromMetastore)
		}
		return err
	}
	if err := c.list(ctx, table, wanted, whole); err != nil {
		return err
	}
	if left := c.unseen(wanted); len(left) > 0 {
		return c.withoutListing(ctx, table, left, whole && len(left) == len(wanted))
	}
	return nil
}
