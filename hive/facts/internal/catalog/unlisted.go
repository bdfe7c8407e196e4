package catalog

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// sampledPartitions bounds the statements sent for one table when dfs is refused.
const sampledPartitions = 32

// withoutListing records partitions from SHOW TABLE EXTENDED, which is live but
// slow, and from the metastore's figures, which are quick but may be stale.
func (f *Files) withoutListing(ctx context.Context, table *hive.Table, partitions []hive.Partition, whole bool) error {
	origin, err := f.fillRecorded(ctx, table, partitions)
	if err != nil {
		return err
	}
	sampled, live, err := f.sample(ctx, table, partitions)
	rest := f.unseen(partitions)
	if err != nil || len(rest) == 0 {
		return err
	}
	// A store would be walked whole, in one statement.
	if whole && len(table.PartitionColumns) > 0 && !inStore(rest[0]) {
		all, ok, err := f.showExtended(ctx, table, nil)
		if err != nil {
			return err
		}
		if all = f.lessMarkers(table, all, int64(len(partitions))); ok && all.files >= live.files && all.bytes >= live.bytes {
			f.share(rest, totals{all.files - live.files, all.bytes - live.bytes}, hive.FromSample)
			return nil
		}
	}
	inSample, sampleKnown := recordedIn(sampled)
	inRest, restKnown := recordedIn(rest)
	switch {
	case len(sampled) == 0 || restKnown && live.bytes == inSample.bytes:
		for _, partition := range rest {
			if own, known := recordedIn([]hive.Partition{partition}); known {
				f.record(partition, own, origin)
			} else {
				f.record(partition, totals{}, hive.FromNowhere)
			}
		}
	case sampleKnown && restKnown: // The rest is taken to be as stale as the sample.
		f.share(rest, totals{scaled(live.files, inRest.files, inSample.files), scaled(live.bytes, inRest.bytes, inSample.bytes)}, hive.FromSample)
	default:
		n, of := int64(len(rest)), int64(len(sampled))
		f.share(rest, totals{scaled(live.files, n, of), scaled(live.bytes, n, of)}, hive.FromSample)
	}
	return nil
}

// sample records evenly spaced partitions, and returns them with their totals.
func (f *Files) sample(ctx context.Context, table *hive.Table, partitions []hive.Partition) (sampled []hive.Partition, live totals, err error) {
	n := min(len(partitions), sampledPartitions)
	for i := range n {
		partition := partitions[i*(len(partitions)-1)/max(n-1, 1)]
		found, ok, err := f.showExtended(ctx, table, partition.Values)
		if err != nil {
			return nil, totals{}, err
		}
		if found = f.lessMarkers(table, found, 1); ok {
			f.record(partition, found, hive.FromTableExtended)
			sampled, live = append(sampled, partition), totals{live.files + found.files, live.bytes + found.bytes}
		}
	}
	return sampled, live, nil
}

// recordedIn adds up the metastore's figures, and reports whether it has them
// for every partition. One without may have been filled behind its back.
func recordedIn(partitions []hive.Partition) (all totals, complete bool) {
	complete = true
	for _, p := range partitions {
		all = totals{all.files + p.Recorded.Files, all.bytes + p.Recorded.Bytes}
		complete = complete && p.Recorded.Files > 0 && p.Recorded.Bytes > 0
	}
	return all, complete
}

func scaled(n, by, of int64) int64 {
	return int64(min(math.Round(float64(n)*float64(by)/float64(of)), hive.MostBytes))
}

// fillRecorded completes the metastore's figures, which Hive 4 leaves out of
// its plans, and says where they are from. Zero counts as unknown.
func (f *Files) fillRecorded(ctx context.Context, table *hive.Table, partitions []hive.Partition) (hive.Origin, error) {
	known := func() bool {
		return slices.ContainsFunc(partitions, func(p hive.Partition) bool { return p.Recorded.Bytes > 0 })
	}
	if known() {
		return hive.FromMetastore, nil
	}
	if len(partitions) > sampledPartitions {
		if err := f.readSys(ctx, table, partitions); failed(err) {
			return "", err
		}
	}
	if known() {
		return hive.FromSys, nil
	}
	return hive.FromNowhere, nil
}

// share divides totals between partitions, in proportion to what the metastore
// has recorded if it knows them all, and otherwise evenly.
func (f *Files) share(partitions []hive.Partition, all totals, origin hive.Origin) {
	left, weighted := recordedIn(partitions)
	if !weighted {
		left = totals{int64(len(partitions)), int64(len(partitions))}
	}
	for _, partition := range partitions {
		w := totals{1, 1}
		if weighted {
			w = totals{partition.Recorded.Files, partition.Recorded.Bytes}
		}
		own := totals{scaled(all.files, w.files, left.files), scaled(all.bytes, w.bytes, left.bytes)}
		if own.bytes > 0 {
			own.files = max(own.files, 1)
		}
		f.record(partition, own, origin)
		all = totals{max(all.files-own.files, 0), all.bytes - own.bytes}
		left = totals{left.files - w.files, left.bytes - w.bytes}
	}
}

// showExtended returns the live totals of a partition or, without values, of a
// table. They include hidden files.
func (f *Files) showExtended(ctx context.Context, table *hive.Table, values []string) (totals, bool, error) {
	database, name, _ := strings.Cut(table.Name, ".")
	sql := build.ShowTotals(table.Name, table.PartitionColumns, values)
	// With a partition, Hive looks for the table in the current database.
	err := f.session.use(ctx, database)
	var lines []string
	if err == nil {
		lines, err = f.session.lines(ctx, sql)
	}
	if failed(err) {
		return totals{}, false, err
	}
	figures, ours := map[string]string{}, false
	for _, line := range lines {
		// Hive 4 takes each "_" in the name for any character.
		if key, value, _ := strings.Cut(line, ":"); key == "tableName" {
			ours = strings.EqualFold(value, name)
		} else if ours {
			figures[key] = value
		}
	}
	files := figures["totalNumberFiles"]
	found := totals{number(files), number(figures["totalFileSize"])}
	// Before Hive 3 it does not look into subdirectories, which hold all of an ACID table.
	blind := f.major() < 3 && table.Transactions != ""
	return found, files != "" && files != "unknown" && !blind, nil
}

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
