package audit

import (
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	// archivePartBytes is the default of har.partfile.size.
	archivePartBytes = 2 << 30
	// archiveOverheadFiles are _index, _masterindex and _SUCCESS.
	archiveOverheadFiles = 3
)

// archiveOf returns what a HAR of so many bytes is on disk.
func archiveOf(bytes int64) hive.Contents {
	return hive.Contents{Files: archiveOverheadFiles + piecesOf(bytes, archivePartBytes), Bytes: bytes}
}

var archiveWishes = []wish{{archiveEnabled, "true"}}

func (a *auditor) archivable(table *warehouse.Table, d *auditedDirectory, age time.Duration) bool {
	cold := a.goals.ArchiveOlderThan > 0 && age >= a.goals.ArchiveOlderThan
	return cold && !table.External && len(table.PartitionColumns) > 0 && hive.OnHDFS(d.partition.Location) &&
		d.Files >= 2*archiveOf(d.Bytes).Files && a.firstRefused(archiveWishes) == ""
}

// alterStep returns the step of a remedy that takes one directory at a time.
func (a *auditor) alterStep(table *warehouse.Table, d *auditedDirectory) step {
	step, sql := a.newStep(table, d)
	switch d.Remedy {
	case report.Compact:
		step.add("", sql.Compact())
		step.Risks = []string{"none to readers or writers. It is only queued: SHOW COMPACTIONS tells whether a worker took it"}
		if table.Buckets == 0 {
			step.Risks = append(step.Risks, "more files stay if one insert wrote with several tasks")
		}
	case report.Archive:
		step.assertFiles(sql, d)
		step.add("To undo this, put UNARCHIVE for ARCHIVE", sql.Archive())
		step.Settings = a.granted(archiveWishes...)
		step.Risks = []string{
			"reads get slower, and inserts fail until UNARCHIVE. Only the NameNode gains: jobs still open every file",
			"Hive deletes a file that is written to the partition while it builds the archive",
		}
	case report.Optimize:
		step.add("", sql.Optimize())
		step.Risks = []string{"UNTESTED against a real server. It rewrites the whole table, and old files stay until their snapshots expire"}
	}
	return step
}
