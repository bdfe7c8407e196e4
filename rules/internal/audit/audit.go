// Package audit sums up files on disk, ranks tables by their small files, and plans their repair. It does no I/O.
package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/report"
)

// chartedPartitions is as many bars as can be told apart across a page.
const chartedPartitions = 120

// auditor holds what is common to the tables of one audit.
type auditor struct {
	server      hive.Server
	now         time.Time
	sizes       report.Goals
	goals       report.AuditGoals
	blockBytes  int64
	overlapping map[string]bool
	// ids are those that the script's steps have.
	ids       map[string]bool
	salt      string
	leftovers []report.Leftover
}

// auditedDirectory is a partition, or an unpartitioned table, under audit.
type auditedDirectory struct {
	report.AuditPartition
	partition *warehouse.Partition
	read      hive.Contents
	// wanted is the fewest files that hold its data at the target size.
	wanted int64
	// glob is what dfs finds it by, inside the table's directory.
	glob string
}

func newAuditor(w *warehouse.Warehouse, sizes report.Goals, goals report.AuditGoals) *auditor {
	goals.SkipNewerThan = cmp.Or(goals.SkipNewerThan, 24*time.Hour)
	goals.WorstPartitions = cmp.Or(goals.WorstPartitions, 3)
	goals.SkipNewerThan, goals.WorstPartitions = max(goals.SkipNewerThan, 0), max(goals.WorstPartitions, 0)
	return &auditor{
		server: w.Server, now: w.Now, sizes: sizes.WithDefaults(), goals: goals,
		blockBytes: w.Server.Settings.BlockBytes(conf.BlockSize), overlapping: overlappingLocations(w.Tables), ids: map[string]bool{},
	}
}

// Warehouse ranks its tables and plans their repair.
func Warehouse(w *warehouse.Warehouse, sizes report.Goals, goals report.AuditGoals) *report.AuditReport {
	a := newAuditor(w, sizes, goals)
	result := &report.AuditReport{
		Format: report.Format, HiveVersion: w.Server.Version, TargetFileBytes: a.sizes.TargetFileBytes, SmallFileBytes: report.SmallFileBytes,
		Tables: []report.AuditTable{}, Histogram: []report.Bucket{}, Unreadable: append([]warehouse.Unreadable{}, w.Unreadable...),
	}
	var all []*auditedDirectory
	steps := map[string][]step{}
	for _, table := range w.Tables {
		directories := a.directoriesOf(table)
		steps[table.Name] = a.repair(table, directories)
		result.Tables = append(result.Tables, a.verdict(table, directories))
		all = append(all, directories...)
	}
	slices.SortFunc(result.Tables, func(x, y report.AuditTable) int {
		return cmp.Or(cmp.Compare(y.SavableFiles, x.SavableFiles), cmp.Compare(y.Files, x.Files), cmp.Compare(x.Name, y.Name))
	})
	var ranked []step
	for i := range result.Tables {
		ranked = append(ranked, steps[result.Tables[i].Name]...)
	}
	result.Repair = a.script(ranked)
	result.Total = sumOf(all)
	listed := slices.DeleteFunc(all, func(d *auditedDirectory) bool { return d.MedianBytes == nil })
	if spread := sizesIn(listed...); spread != nil {
		result.Histogram = spread.Histogram
	}
	return result
}

func (a *auditor) directoriesOf(table *warehouse.Table) []*auditedDirectory {
	directories := make([]*auditedDirectory, len(table.Partitions))
	for i := range table.Partitions {
		p := &table.Partitions[i]
		d := &auditedDirectory{partition: p, read: p.Directory.Flattened().Contents}
		d.Name, d.Files, d.Bytes, d.FilesAfter = partitionName(table, p.Values), d.read.Files, d.read.Bytes, d.read.Files
		describe(&d.AuditFigures, sizesIn(d))
		d.wanted = cmp.Or(table.Buckets, piecesOf(d.Bytes, a.sizes.TargetFileBytes))
		// Copying all the data pays only if it at least halves the files.
		if d.Files >= 2*d.wanted && !archived(p) {
			d.SavableFiles = d.Files - d.wanted
		}
		d.HeapBytes = a.heap(p, d.read)
		if archived(p) {
			d.HeapBytes = a.heap(p, archiveOf(d.Bytes))
		}
		d.HeapBytesAfter = d.HeapBytes
		directories[i] = d
	}
	slices.SortFunc(directories, func(x, y *auditedDirectory) int { return cmp.Compare(x.Name, y.Name) })
	return directories
}

// piecesOf returns how many pieces of a size hold a total, and at least one.
func piecesOf(total, size int64) int64 { return max(total-1, 0)/size + 1 }

// heap returns what a NameNode spends on a directory, its files and their blocks.
func (a *auditor) heap(p *warehouse.Partition, c hive.Contents) int64 {
	if !hive.OnHDFS(p.Location) {
		return 0
	}
	var blocks int64
	for _, file := range c.List {
		if file.Bytes() > 0 {
			blocks += piecesOf(file.Bytes(), a.blockBytes)
		}
	}
	if c.List == nil && c.Files > 0 && c.Bytes > 0 {
		blocks = c.Files * piecesOf(c.Bytes/c.Files, a.blockBytes)
	}
	return (1 + c.Files + blocks) * hive.NameNodeObjectBytes
}

func sumOf(directories []*auditedDirectory) (total report.AuditFigures) {
	for _, d := range directories {
		total.Files += d.Files
		total.Bytes += d.Bytes
		total.SavableFiles += d.SavableFiles
		total.FilesAfter += d.FilesAfter
		total.HeapBytes += d.HeapBytes
		total.HeapBytesAfter += d.HeapBytesAfter
	}
	describe(&total, sizesIn(directories...))
	return total
}

func sizesIn(directories ...*auditedDirectory) *report.Sizes {
	read := make([]hive.Directory, len(directories))
	for i, d := range directories {
		read[i] = hive.Directory{Contents: d.read, Origin: d.partition.Directory.Origin}
	}
	return SizesOf(read)
}

func describe(f *report.AuditFigures, sizes *report.Sizes) {
	if sizes != nil {
		f.MedianBytes, f.SmallShare = new(sizes.Median), new(float64(sizes.SmallFiles)/float64(f.Files))
	}
}

func (a *auditor) verdict(table *warehouse.Table, directories []*auditedDirectory) report.AuditTable {
	t := report.AuditTable{
		Name: table.Name, FileFormat: table.Format, AuditFigures: sumOf(directories), Origin: hive.FromListing,
		Remedies: []report.Remedy{}, Skipped: []report.Skipped{}, WorstPartitions: []report.AuditPartition{},
	}
	var partitions []report.AuditPartition
	for _, d := range directories {
		t.Origin = t.Origin.Weaker(d.partition.Directory.Origin)
		if d.Remedy != "" && !slices.Contains(t.Remedies, d.Remedy) {
			t.Remedies = append(t.Remedies, d.Remedy)
		}
		if d.Skipped != "" {
			noteSkipped(&t, d)
		}
		if len(table.PartitionColumns) > 0 {
			partitions = append(partitions, d.AuditPartition)
		}
	}
	t.Partitions = int64(len(partitions))
	slices.SortStableFunc(partitions, func(x, y report.AuditPartition) int {
		return cmp.Or(cmp.Compare(y.SavableFiles, x.SavableFiles), cmp.Compare(y.Files, x.Files))
	})
	for _, p := range partitions[:min(len(partitions), a.goals.WorstPartitions)] {
		if p.SavableFiles > 0 {
			t.WorstPartitions = append(t.WorstPartitions, p)
		}
	}
	t.Chart = slices.Clone(partitions[:min(len(partitions), chartedPartitions)])
	slices.SortFunc(t.Chart, func(x, y report.AuditPartition) int { return cmp.Compare(x.Name, y.Name) })
	return t
}

func noteSkipped(t *report.AuditTable, d *auditedDirectory) {
	at := slices.IndexFunc(t.Skipped, func(s report.Skipped) bool { return s.Reason == d.Skipped })
	if at < 0 {
		at, t.Skipped = len(t.Skipped), append(t.Skipped, report.Skipped{Reason: d.Skipped, Example: d.Name})
	}
	t.Skipped[at].Partitions++
	t.Skipped[at].SavableFiles += d.SavableFiles
}
