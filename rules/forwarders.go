package rules

import (
	"cmp"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/audit"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// DefaultGoals returns the goals that hold where the user names none.
//
// Deprecated: The zero [report.Goals] means the same.
func DefaultGoals() report.Goals { return report.Goals{}.WithDefaults() }

// ParseSeverity reads a severity's name.
//
// Deprecated: Use [report.ParseSeverity].
func ParseSeverity(name string) (report.Severity, error) { return report.ParseSeverity(name) }

// Assess predicts each statement of one script as written, chooses a block of
// settings for it, and predicts it again under those.
//
// Deprecated: Use Checker.Check in rules/checker, which also gathers the facts.
func Assess(server hive.Server, statements []hive.Statement, goals report.Goals) []report.Statement {
	return tune.Assess(server, statements, goals)
}

// AssessTogether is Assess with one full block for all the statements.
//
// Deprecated: Use Checker.Suggest in rules/checker.
func AssessTogether(server hive.Server, statements []hive.Statement, goals report.Goals) ([]report.Statement, report.Block) {
	return tune.AssessTogether(server, statements, goals)
}

// Summarize sums up an input.
//
// Deprecated: Use Checker.Stats in rules/checker.
func Summarize(input *hive.Input) report.TableStats { return audit.Summarize(input) }

// SizesOf describes the files of some directories, or returns nil unless each
// file's size is known, and there is one.
func SizesOf(directories []hive.Directory) *report.Sizes { return audit.SizesOf(directories) }

// AuditGoals are what the user wants of an audit and its repair script.
//
// Deprecated: Use [report.AuditGoals], whose zeros are the defaults.
type AuditGoals struct {
	report.Goals
	// SkipNewerThan keeps the script away from partitions that may still be written.
	SkipNewerThan time.Duration
	// ArchiveOlderThan is the age from which a partition is archived; 0 is never.
	ArchiveOlderThan time.Duration
	// IncludeExternal allows rewriting tables whose files Hive does not own.
	IncludeExternal bool
	// WorstPartitions is how many partitions of each table are reported.
	WorstPartitions int
}

// Audit ranks a warehouse's tables, and plans their repair.
//
// Deprecated: Use Checker.Audit in rules/checker.
func Audit(w *warehouse.Warehouse, goals AuditGoals) *report.AuditReport {
	const none = -1 // Here 0 means none, and there the default.
	return audit.Warehouse(w, goals.Goals, report.AuditGoals{
		SkipNewerThan: cmp.Or(goals.SkipNewerThan, none), WorstPartitions: cmp.Or(goals.WorstPartitions, none),
		ArchiveOlderThan: goals.ArchiveOlderThan, IncludeExternal: goals.IncludeExternal,
	})
}

// PlainJob is a MapReduce job that reads a directory without Hive.
//
// Deprecated: Use SuggestPath in rules/checker.
type PlainJob struct {
	Path  string
	Input hive.Contents
	// Subdirectories is true where some of the input lies below Path.
	Subdirectories bool
	OnHDFS         bool
	// BlockBytes is 0 where it is not known.
	BlockBytes      int64
	ClientHeapBytes int64
	// Hadoop1 is true for a cluster with a JobTracker, and false for YARN.
	Hadoop1 bool
}

// TunePlain returns a plain job's settings, as the report of one statement.
//
// Deprecated: Use SuggestPath in rules/checker.
func TunePlain(job PlainJob, goals report.Goals) report.Report {
	return tune.Plain(tune.PlainJob(job), hive.Cluster{}, goals)
}
