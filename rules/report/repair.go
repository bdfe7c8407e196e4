package report

import "github.com/hiveset/hiveset/hive/conf"

// Remedy is a way to turn many files into few.
type Remedy string

// The remedies.
const (
	Rewrite Remedy = "rewrite"
	// Concatenate is never chosen: it replaces files that nothing has read back.
	Concatenate Remedy = "concatenate"
	Compact     Remedy = "compact"
	Archive     Remedy = "archive"
	Optimize    Remedy = "optimize"
)

// Repair is a script that hiveset prints and never runs.
type Repair struct {
	// Settings come before the first step.
	Settings []conf.Pair  `json:"settings"`
	Steps    []RepairStep `json:"steps"`
}

// RepairStep repairs some directories of one table, with the settings that it needs beyond the script's.
type RepairStep struct {
	Table      string `json:"table"`
	Remedy     Remedy `json:"remedy"`
	Partitions int64  `json:"partitions"`
	Files      int64  `json:"files"`
	Bytes      int64  `json:"bytes"`
	// FilesAfter counts the files on disk, which for an archive are not those that Hive reads.
	FilesAfter int64       `json:"files_after"`
	Risks      []string    `json:"risks"`
	Settings   []conf.Pair `json:"settings"`
	// Statement is the SQL of all of Statements, with a semicolon between each two.
	Statement  string            `json:"statement"`
	Statements []RepairStatement `json:"statements"`
}

// RepairStatement is one statement of a step. A step must stop at the first that fails.
type RepairStatement struct {
	Comment string `json:"comment,omitempty"`
	SQL     string `json:"sql"`
}
