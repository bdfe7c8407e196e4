package catalog

import (
	"context"
	"math"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// readSys fills in the partitions' recorded sizes from the sys database, where
// it is installed. It reads one table at a time, because a join would start a job.
func (f *Files) readSys(ctx context.Context, table *hive.Table, partitions []hive.Partition) error {
	withoutJob := Scope{}.With(conf.FetchConversion.Name, "more").With("hive.fetch.task.conversion.threshold", "-1")
	if err := f.session.enter(ctx, withoutJob); err != nil {
		return err
	}
	if f.session.valueOf(conf.FetchConversion.Name) != "more" {
		return nil // The server would run a job for each query.
	}
	database, name, _ := strings.Cut(table.Name, ".")
	ids, err := f.session.lines(ctx, build.SysDatabaseID(database))
	if err != nil || len(ids) != 1 {
		return err
	}
	ids, err = f.session.lines(ctx, build.SysTableID(number(ids[0]), name))
	if err != nil || len(ids) != 1 {
		return err
	}
	byValues, byID := map[string]*hive.Recorded{}, map[string]*hive.Recorded{}
	for i := range partitions {
		byValues[strings.Join(partitions[i].Values, "\x00")] = &partitions[i].Recorded
	}
	first, last := int64(math.MaxInt64), int64(0)
	err = f.session.Query(ctx, build.SysPartitions(number(ids[0])), func(row []string) error {
		if recorded := byValues[strings.Join(valuesInName(row[1]), "\x00")]; recorded != nil {
			byID[row[0]] = recorded
			first, last = min(first, number(row[0])), max(last, number(row[0]))
		}
		return nil
	})
	if err != nil || len(byID) == 0 {
		return err
	}
	return f.session.Query(ctx, build.SysSizes(first, last), func(row []string) error {
		if recorded := byID[row[0]]; recorded != nil && row[1] == "numFiles" {
			recorded.Files = number(row[2])
		} else if recorded != nil {
			recorded.Bytes = number(row[2])
		}
		return nil
	})
}
