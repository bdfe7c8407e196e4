package report

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// AuditReport is the result of `audit`.
type AuditReport struct {
	Format          int          `json:"format"`
	HiveVersion     hive.Version `json:"hive_version"`
	TargetFileBytes int64        `json:"target_file_bytes"`
	SmallFileBytes  int64        `json:"small_file_bytes"`
	Total           AuditFigures `json:"total"`
	// Tables are ordered by the files that could be saved, most first.
	Tables     []AuditTable           `json:"tables"`
	Unreadable []warehouse.Unreadable `json:"unreadable"`
	Repair     Repair                 `json:"repair"`
	// Histogram counts the files that were listed, by size.
	Histogram []Bucket `json:"histogram"`
}

// AuditFigures describe a partition, a table or all tables.
type AuditFigures struct {
	Files int64 `json:"files"`
	Bytes int64 `json:"bytes"`
	// MedianBytes and SmallShare are nil unless there are files, and all were listed.
	MedianBytes *int64   `json:"median_bytes"`
	SmallShare  *float64 `json:"small_share"`
	// SavableFiles would go if the data were in files of the target size.
	SavableFiles int64 `json:"savable_files"`
	// FilesAfter and HeapBytesAfter are what the repair script would leave.
	FilesAfter     int64 `json:"files_after"`
	HeapBytes      int64 `json:"heap_bytes"`
	HeapBytesAfter int64 `json:"heap_bytes_after"`
}

// AuditTable is the verdict on one table.
type AuditTable struct {
	Name       string      `json:"name"`
	FileFormat hive.Format `json:"file_format"`
	Partitions int64       `json:"partitions"`
	AuditFigures
	Origin          hive.Origin      `json:"origin"`
	Remedies        []Remedy         `json:"remedies"`
	Skipped         []Skipped        `json:"skipped"`
	WorstPartitions []AuditPartition `json:"worst_partitions"`
	// Chart holds the partitions with the most files, in the order of their names.
	Chart []AuditPartition `json:"-"`
}

// AuditPartition is the verdict on one partition.
type AuditPartition struct {
	Name string `json:"name"`
	AuditFigures
	// Remedy is empty where the script does nothing. Skipped then says why, if
	// there is something to save.
	Remedy  Remedy `json:"remedy,omitempty"`
	Skipped string `json:"skipped,omitempty"`
}

// Skipped counts the partitions of a table that the script leaves alone for one reason.
type Skipped struct {
	Reason       string `json:"reason"`
	Partitions   int64  `json:"partitions"`
	SavableFiles int64  `json:"savable_files"`
	// Example names the first such partition, and is empty for an unpartitioned table.
	Example string `json:"example,omitempty"`
}
