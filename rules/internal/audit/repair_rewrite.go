package audit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/build"
	"github.com/hiveset/hiveset/rules/internal/storage"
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
		{conf.MergeMapredFiles, "false"}, {a.mergeSwitch(), "false"}, {trustBuckets, "false"},
		{warehouse.Vectorized, "false"}, {recursiveInput, "true"},
		{gatherColumnStatistics, "false"},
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
	needs := append(a.codecWishes(table, d.codec(table)),
		wish{warehouse.Vectorized, "false"}, wish{recursiveInput, "true"}, wish{outputExtension, ownTag})
	if table.Buckets > 0 {
		needs = append(needs, wish{conf.Reducers, "-1"}, wish{trustBuckets, "false"})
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
var namingDefault = []wish{{defaultPartitionName, "hiveset_unused"}, {checkPartitionTypes, "false"}}

// naming returns statements that have a PARTITION clause for the directory, with what those need around them.
func (a *auditor) naming(d *auditedDirectory, statements ...string) []string {
	if nameable(d.partition) {
		return statements
	}
	var restored []wish
	for _, w := range namingDefault {
		restored = append(restored, wish{w.key, a.server.Settings.Text(w.key)})
	}
	return slices.Concat(a.sets(namingDefault...), statements, a.sets(restored...))
}

// byLines reports whether a table is copied as lines, which keeps what its columns do not show. Buckets need the columns.
func byLines(table *warehouse.Table) bool { return table.Format == hive.Text && table.Buckets == 0 }

func rowDigest(table *warehouse.Table) (string, bool) {
	columns, types := table.Columns, table.ColumnTypes
	if byLines(table) {
		columns, types = []string{build.LineColumn}, "string"
	}
	return build.RowDigest(slices.Concat(columns, table.PartitionColumns), strings.Join(append([]string{types}, table.PartitionTypes...), ":"))
}

// rewrite is a step that copies, proves the copy, swaps it for the files by their names, and proves those where no writer reaches them.
type rewrite struct {
	step
	sql    build.Repair
	digest string
	// prepare makes its tables, and copy fills one.
	prepare, copy []string
}

func (a *auditor) newRewrite(table *warehouse.Table, batch []*auditedDirectory, staged bool) rewrite {
	s, sql := a.newStep(table, batch...)
	codec := batch[0].codec(table)
	if sql.Suffix, sql.Staged = copySuffix(table, codec, sql.ID), staged; byLines(table) {
		sql.Columns = []string{build.LineColumn}
	}
	s.Settings = a.granted(append(a.splitsFor(s), a.codecWishes(table, codec)...)...)
	s.Risks = []string{"the order of rows changes, and a query that runs during the moves may fail or read a row twice"}
	if codec == "" {
		s.Risks = append(s.Risks, "the files' codec could not be read, so they get the table's or the session's")
	}
	s.unproven = !byLines(table) && storage.OfTable(&table.Table, a.server.Settings).NoRewrite != "" || slices.ContainsFunc(batch, (*auditedDirectory).needsUTF8)
	spread, reducers := a.spreadOf(table, batch, s)
	digest, _ := rowDigest(table)
	return rewrite{
		step: s, sql: sql, digest: digest,
		prepare: slices.Concat([]string{sql.RemoveWork()}, sql.DropTables(), sql.CreateTables(copyProperties(table, codec)), a.naming(batch[0], sql.AddPartitions()...)),
		copy: slices.Concat(
			a.sets(wish{conf.Reducers, strconv.FormatInt(reducers, 10)}, wish{outputExtension, sql.Suffix}),
			[]string{sql.FillCopy(spread)},
			a.sets(wish{conf.Reducers, "-1"}, wish{outputExtension, a.server.Settings.Text(outputExtension)}),
		),
	}
}

// swap adds the moves, and the proof of what they have taken out.
func (r *rewrite) swap() {
	r.add("", r.sql.BeginSwap()...)
	var swaps []string
	for _, p := range r.sql.Partitions {
		swaps = append(swaps, r.sql.Swap(p)...)
	}
	r.add("Replace. If the script stops from here to the end of the next check, audit again: that script undoes the moves", swaps...)
	r.add("Fails unless the files that were moved out are those that were copied", r.sql.AssertOriginals(r.digest))
}

// cleanUp adds the removal of its tables and of what it has worked with.
func (r *rewrite) cleanUp(table *warehouse.Table, deletesOriginals bool) {
	if deletesOriginals {
		skipTrash := strings.EqualFold(table.Properties[warehouse.AutoPurge], "true")
		r.add("Delete the originals", append(r.sql.DropTables(), r.sql.DeleteOriginals(skipTrash)...)...)
		return
	}
	r.add("Clean up", append(r.sql.DropTables(), r.sql.RemoveWork())...)
	r.Kept, r.Remove = r.sql.Directory(), append(r.sql.RemoveOriginals(), r.sql.RemoveEmpty(""))
}

// rewriteStep rewrites whole directories.
func (a *auditor) rewriteStep(table *warehouse.Table, batch []*auditedDirectory) step {
	r := a.newRewrite(table, batch, false)
	r.add("Fails if the step has run before, or its files are gone: audit again then", r.sql.RequireFiles())
	r.add("Copy", slices.Concat(r.prepare, r.copy)...)
	r.add("Read the copy back", r.sql.SumCopy(r.digest))
	r.assertFiles(r.sql, batch...)
	r.add("Fails unless the table has the same count and checksum: its rows have changed, or do not survive being written again", r.sql.AssertRows(r.digest))
	r.swap()
	r.add("", r.sql.FinishSwap()...)
	r.add("Fails, and the originals stay, if the copy is no longer in the table or a line of it holds a zero byte", r.sql.AssertCopyInPlace(r.digest))
	if r.cleanUp(table, byLines(table)); r.Kept != "" {
		r.Undo = a.undoFinished(table, build.Undo{Repair: r.sql}, batch)
	}
	r.add("Bring the statistics up to date", a.recount(table, r.sql, batch)...)
	return r.step
}

// copySuffix gives the copy's files names that no writer takes again, and from which Hive still reads the bucket.
// An ORC table can be made transactional only while its files are named as an insert names them. With a
// codec's suffix after such a name, Hive 2 and 3 would take all the files for attempts at one.
func copySuffix(table *warehouse.Table, codec hive.Codec, id string) string {
	switch table.Format {
	case hive.ORC:
		return insertTag + digitsOf(id)
	case hive.Text:
		return ownTag + digitsOf(id) + codec.Suffix()
	}
	return ownTag + digitsOf(id)
}

const insertTag, ownTag = "_copy_", ".hiveset"

func digitsOf(id string) string { return strings.ReplaceAll(id, "_", "") }

// recount analyzes the directories whose sizes the metastore had right. A move leaves its counts of rows and its
// column statistics true. Where other programs write behind its back, a new count would soon be wrong and yet trusted.
func (a *auditor) recount(table *warehouse.Table, sql build.Repair, batch []*auditedDirectory) (statements []string) {
	for i, d := range batch {
		if table.Analyzed || d.partition.Recorded.Bytes == d.Bytes {
			statements = append(statements, a.naming(d, sql.Analyze(sql.Partitions[i]))...)
		}
	}
	return statements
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

// copyProperties gives the copy all that the table is read and written with, since LIKE leaves a table's properties behind.
func copyProperties(table *warehouse.Table, codec hive.Codec) map[string]string {
	properties := map[string]string{"transactional": "false", warehouse.Purge: "false"}
	if byLines(table) {
		return properties
	}
	maps.Copy(properties, table.Storage.Properties)
	delete(properties, "line.delim") // It is a line feed, which a plan cannot show.
	if version := table.Properties[warehouse.BucketingVersion]; table.Buckets > 0 {
		properties[warehouse.BucketingVersion] = max(version, "1")
	}
	if name := codecNames[table.Format][codec]; name != "" {
		properties[codecProperties[table.Format]] = name
	}
	return properties
}

// splitsFor fills every split but one, however the blocks lie on the nodes.
func (a *auditor) splitsFor(s step) []wish {
	if s.Files > a.sizes.MaxFilesPerSplit {
		size := strconv.FormatInt(tune.ClassicSplit(s.Files, s.Bytes, 1, a.sizes), 10)
		split := []wish{{conf.MaxSplit, size}, {conf.MinSplitPerNode, size}, {conf.MinSplitPerRack, size}}
		if a.firstRefused(split) == "" {
			return split
		}
	}
	return nil
}

// mostPartitionsPerRewrite keeps a filter short enough for the metastore to
// evaluate, and bounds what one failed step leaves undone.
const mostPartitionsPerRewrite = 25

// batches groups the partitions that need one file, or one for each bucket,
// within the server's limits. A larger partition has a step to itself.
func (a *auditor) batches(table *warehouse.Table, directories []*auditedDirectory) (batches [][]*auditedDirectory) {
	limits, filesEach := a.server.Settings, max(table.Buckets, 1)
	size := min(mostPartitionsPerRewrite, limits.Int(conf.MaxPartitions), limits.Int(conf.MaxPartitionsPerTask), limits.Int(conf.MaxCreatedFiles)/(2*filesEach))
	open := map[hive.Codec]int{}
	for _, d := range directories {
		// Hive 4 turns a longer filter into an IN, which may not match the default partition.
		if d.wanted > filesEach || !nameable(d.partition) {
			batches = append(batches, []*auditedDirectory{d})
			continue
		}
		at, isOpen := open[d.codec(table)]
		if !isOpen || int64(len(batches[at])) >= size {
			at, open[d.codec(table)], batches = len(batches), len(batches), append(batches, nil)
		}
		batches[at] = append(batches[at], d)
	}
	return batches
}
