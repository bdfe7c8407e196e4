package audit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hql"
	"github.com/hiveset/hiveset/hive/hql/build"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/tune"
)

// partitionsPerReducer bounds the writers, each with its buffer, that a task has open.
const partitionsPerReducer = 5

// rewriteSession leaves the shuffle alone to decide the number of files, and has
// every query read all of a directory, row by row.
func (a *auditor) rewriteSession() []wish {
	sortKey, _, unsorted := a.server.SortKey()
	return []wish{
		{conf.DynamicPartition, "true"}, {conf.DynamicMode, "nonstrict"}, {sortKey, unsorted},
		{conf.MergeMapredFiles, "false"}, {a.mergeSwitch(), "false"}, {warehouse.TrustBuckets, "false"},
		{warehouse.Vectorized, "false"}, {warehouse.RecursiveInput, "true"},
		{warehouse.CheckBucketedLoads, "false"}, {warehouse.CheckFileFormat, "false"}, {warehouse.GatherColumnStatistics, "false"},
	}
}

func (a *auditor) mergeSwitch() *conf.Key {
	if a.server.Settings.Engine() == conf.Spark {
		return conf.MergeSparkFiles
	}
	return conf.MergeTezFiles
}

// rewriteNeeds lists the settings without which a rewrite would fail, miss its
// count, miss rows or, if Hive took each file for a whole bucket, misplace them.
func (a *auditor) rewriteNeeds(table *warehouse.Table, d *auditedDirectory) []wish {
	needs := append(a.codecWishes(table, d.codec(table)), wish{warehouse.Vectorized, "false"}, wish{warehouse.RecursiveInput, "true"})
	if table.Buckets > 0 {
		// With the check on, Hive 3 would turn the LOAD into a job that writes the rows once more.
		needs = append(needs, wish{conf.Reducers, "-1"}, wish{warehouse.TrustBuckets, "false"}, wish{warehouse.CheckBucketedLoads, "false"})
	} else {
		needs = append(needs, wish{conf.Reducers, "1"})
	}
	if len(table.PartitionColumns) > 0 {
		needs = append(needs, wish{conf.DynamicPartition, "true"}, wish{conf.DynamicMode, "nonstrict"})
	}
	if !nameable(d.partition) {
		needs = append(needs, namingDefault...)
	}
	return needs
}

// namingDefault lets a PARTITION clause name the partition of NULL.
var namingDefault = []wish{{warehouse.DefaultPartitionName, "hiveset_unused"}, {warehouse.CheckPartitionTypes, "false"}}

func rowDigest(table *warehouse.Table) (string, bool) {
	types := strings.Join(append([]string{table.ColumnTypes}, table.PartitionTypes...), ":")
	return hql.RowDigest(slices.Concat(table.Columns, table.PartitionColumns), types)
}

// rewriteStep copies, proves the copy, and moves it into place.
func (a *auditor) rewriteStep(table *warehouse.Table, batch []*auditedDirectory) step {
	s, sql := newStep(table, batch...)
	codec := batch[0].codec(table)
	s.Settings = a.granted(append(a.splitsFor(s), a.codecWishes(table, codec)...)...)
	s.Risks, s.unproven = rewriteRisks(table, codec), table.Tolerance(a.server.Settings).NoRewrite != ""
	spread, reducers := a.spreadOf(table, batch, s)
	digest, _ := rowDigest(table)

	s.assertFiles(sql, batch...)
	s.add("Copy", slices.Concat(
		[]string{sql.RemoveDirectory()}, sql.CreateCopy(copyProperties(table, codec)),
		a.sets(wish{conf.Reducers, strconv.FormatInt(reducers, 10)}), []string{sql.FillCopy(spread)}, a.sets(wish{conf.Reducers, "-1"}),
	)...)
	s.add("Read the copy back", sql.SumCopy(digest))
	s.add("Fails unless the table has the same count and checksum: its rows have changed, or do not survive being written again", sql.AssertRows(digest))
	s.add("", sql.ReleaseCopy()...)
	a.addLoads(&s, sql, batch)
	s.add("Clean up", sql.RemoveDirectory())
	return s
}

func (a *auditor) spreadOf(table *warehouse.Table, batch []*auditedDirectory, s step) (spread build.Spread, reducers int64) {
	switch {
	case table.Buckets > 0:
		return build.ByBucket, -1 // Hive runs one for each bucket.
	case len(batch) > 1:
		return build.ByPartition, max(piecesOf(s.Bytes, a.sizes.TargetFileBytes), piecesOf(s.Partitions, partitionsPerReducer))
	}
	return build.ByHash, batch[0].wanted
}

func (a *auditor) addLoads(s *step, sql build.Repair, batch []*auditedDirectory) {
	comment := "Replace. If a LOAD is cut off, its copy stays at that path: run it again, without OVERWRITE if any file has left the path"
	for _, d := range batch {
		var before, after []wish
		if !nameable(d.partition) {
			for _, w := range namingDefault {
				before, after = append(before, w), append(after, wish{w.key, a.server.Settings.Text(w.key)})
			}
		}
		s.add("", a.sets(before...)...)
		s.add(comment, sql.Load(d.Name, d.partition.Values))
		s.add("", a.sets(after...)...)
		comment = ""
	}
}

// copyProperties gives the copy all that the table is read and written with, since LIKE leaves a table's properties behind.
func copyProperties(table *warehouse.Table, codec hive.Codec) map[string]string {
	properties := map[string]string{"transactional": "false", warehouse.Purge: "false"}
	maps.Copy(properties, table.Storage.Properties)
	delete(properties, "line.delim") // It is a line feed, which a plan cannot show.
	if version := table.Properties[warehouse.BucketingVersion]; table.Buckets > 0 {
		properties[warehouse.BucketingVersion] = max(version, "1")
	}
	if key, value := codecProperty(table.Format, codec); value != "" {
		properties[key] = value
	}
	return properties
}

func (a *auditor) splitsFor(s step) []wish {
	if s.Files > a.sizes.MaxFilesPerSplit {
		if split := splitWishes(tune.ClassicSplit(s.Files, s.Bytes, 1, a.sizes)); a.firstRefused(split) == "" {
			return split
		}
	}
	return nil
}

// splitWishes fills every split but one, however the blocks lie on the nodes.
func splitWishes(bytes int64) []wish {
	size := strconv.FormatInt(bytes, 10)
	return []wish{{conf.MaxSplit, size}, {conf.MinSplitPerNode, size}, {conf.MinSplitPerRack, size}}
}

func rewriteRisks(table *warehouse.Table, codec hive.Codec) []string {
	risks := []string{
		"rows written between the checksum and the LOAD are lost, and queries running during the LOAD may fail",
		"the order of rows changes, and row counts and column statistics are gone until the next ANALYZE",
	}
	if !table.Format.Columnar() {
		risks = append(risks, "files keep only what the table's columns read")
	}
	if codec == "" {
		risks = append(risks, "the files' codec could not be read, so they get the table's or the session's")
	}
	if table.Format == hive.Parquet {
		risks = append(risks, "timestamps are stored in Hive's way, which other engines may read in another zone")
	}
	if !hive.OnHDFS(table.Location) {
		risks = append(risks, "outside HDFS the old files may be gone before the new ones are all in place")
	}
	if strings.EqualFold(table.Properties[warehouse.AutoPurge], "true") {
		risks = append(risks, "auto.purge is on, so the old files skip the trash")
	}
	return risks
}
