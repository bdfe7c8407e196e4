package report

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
)

// Remedy is a way to turn many files into few.
type Remedy string

// The remedies. CONCATENATE is none, since it replaces files that nothing has read back.
const (
	Rewrite  Remedy = "rewrite"
	Compact  Remedy = "compact"
	Archive  Remedy = "archive"
	Optimize Remedy = "optimize"
	// Undo takes back the moves of a rewrite that was stopped.
	Undo Remedy = "undo"
)

// Repair is a script that hiveset prints and never runs.
type Repair struct {
	// Settings come before the first step.
	Settings []conf.Pair  `json:"settings"`
	Steps    []RepairStep `json:"steps"`
	// Leftovers are what earlier repairs have left. The script does not touch them.
	Leftovers []Leftover `json:"leftovers"`
}

// KeepsFiles reports whether a step or a leftover has statements that remove hidden files.
func (r Repair) KeepsFiles() bool {
	return slices.ContainsFunc(r.Steps, func(s RepairStep) bool { return len(s.Remove) > 0 }) ||
		slices.ContainsFunc(r.Leftovers, func(l Leftover) bool { return len(l.Remove) > 0 })
}

// Leftover is a hidden directory of an earlier repair.
type Leftover struct {
	Table    string `json:"table"`
	Location string `json:"location"`
	Files    int64  `json:"files"`
	Bytes    int64  `json:"bytes"`
	// Note says what the files are.
	Note string `json:"note"`
	// Remove holds the statements that delete it, and is empty where a person must look first.
	Remove []string `json:"remove,omitempty"`
	// PutBack holds those that add the files to the table, where they may belong in it.
	PutBack []string `json:"put_back,omitempty"`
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
	// Kept is where the step keeps the files that it replaces, or "" if it keeps none.
	Kept string `json:"kept,omitempty"`
	// Undo holds the statements that put those back, and Remove those that delete them. Each is one line.
	Undo   []string `json:"undo,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// RepairStatement is one statement of a step. A step must stop at the first that fails.
type RepairStatement struct {
	Comment string `json:"comment,omitempty"`
	SQL     string `json:"sql"`
}
