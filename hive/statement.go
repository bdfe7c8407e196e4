package hive

import (
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Statement is a statement that may run a job, with all that is known of it.
type Statement struct {
	File     string
	Position hql.Position
	// Index is the place among the script's statements. It is NoIndex for the
	// entry that carries SETs after the last job, and where there is no script.
	Index   int
	Command hql.Command
	Ignores []string

	// Settings are in force at the statement when the script runs as it stands.
	Settings conf.Values
	// Untuned is the same without hiveset's own earlier blocks.
	Untuned conf.Values
	// Fixed holds, by Key.Name, the script's own SETs of known keys that are in
	// force. Statements share these three maps where they can: do not change them.
	Fixed map[string]Assignment
	// Assignments are the script's own SETs since the statement before.
	Assignments []Assignment
	// Faults are those of the statements since the one before, and of this one's text.
	Faults []Fault
	// Reassigned holds the keys that SET or RESET has given a value since the
	// statement before, also in the files that the script runs.
	Reassigned []*conf.Key
	// Unread names a file that has run by now, this statement included, and
	// could not be read. Settings are then known only as they were before it.
	Unread Unread
	// Traits are those of the command and of the views that it reads.
	Traits     hql.Traits
	Submission Submission
	Resources  Resources
	// Secrets must be masked in whatever is shown of the statement.
	Secrets *conf.Secrets
	// Identity is zero without a server or a snapshot.
	Identity Identity
	// Provisional is true where the facts rest on what earlier statements have yet to do.
	Provisional bool
	// KeepsFiles is why a statement that is assessed alone must leave the files that it would as written, or "".
	KeepsFiles string
	// Rerun is zero for a statement whose settings serve one run alone.
	Rerun Rerun

	// Inserts lists the writes, which need not match Command.Inserts one to one: see Clause.
	Inserts []Insert
	// Job is nil where Gap says why. Sorted and Unsorted are the same job with
	// sorted dynamic partitioning on and off, for a dynamic insert.
	Job, Sorted, Unsorted *Job
	Gap                   Gap
	// Brief is true where the facts leave out what only a closer look needs: Sorted and Unsorted are both Job.
	Brief bool
	// NeedsPartitionFilter is true where the server's strict checks reject the
	// statement for reading all of a table's partitions.
	NeedsPartitionFilter bool
	// ClientVariables were found only in our own environment, not the server's.
	ClientVariables []string
	// Rewritten holds, by write, the DISTRIBUTE BY keys that were added.
	Rewritten map[int]string
}

// Clause returns the place in Command.Inserts of the clause that spells out a
// write, or false if none does. The writes that have one are in the clauses' order.
func (s *Statement) Clause(write int) (at int, ok bool) {
	if len(s.Inserts) == len(s.Command.Inserts) { // Then they match, and counting would make a multi-insert quadratic.
		return write, !s.Inserts[write].Implied
	}
	for _, earlier := range s.Inserts[:write] {
		if !earlier.Implied {
			at++
		}
	}
	return at, !s.Inserts[write].Implied && at < len(s.Command.Inserts)
}

// NoIndex is Statement.Index for an entry that is no statement of a script.
const NoIndex = -1

// Unread is a file whose statements are not known. The zero value is none.
type Unread struct {
	// File is the name that the script or the command line gives it.
	File, Reason string
	// First is true for the first statement that is reported after or for the file.
	First bool
}

// Assignment is one of a script's SET statements.
type Assignment struct {
	conf.Pair
	// From names the file that holds the statement, if the script does not.
	// Position is then where the script runs that file, or zero for an init file.
	From     string
	Position hql.Position
	Ignores  []string
	// Bare is true for a `key=value` line that lacks the word SET.
	Bare bool
	// Unresolved is true where the value holds a variable that has none.
	Unresolved bool
	// Rejection is the server's error, if it refused the statement.
	Rejection string
	// MeantKey and MeantValue are the real key and class that the statement misses by a letter or two, if it does.
	MeantKey, MeantValue string
}

// Gap says what kept a statement from being planned by Hive.
type Gap struct {
	Kind   GapKind
	Detail string
	// Remedy is set where one fits this statement better than the usual one.
	Remedy string
}

// GapKind is a reason for a missing or sketched plan.
type GapKind int

// The reasons. With NeedsFunction and ReadsScriptTable, the job is sketched from
// the statement's text or planned over stand-ins, if its tables are known.
const (
	NoGap GapKind = iota
	Offline
	UnresolvedVariable
	Rejected
	NotModelled
	NeedsFunction
	ReadsScriptTable
	// Undecided is for a refusal that may not be the statement's fault, and Rejected for one that is.
	Undecided
)

// Job is a plan with the files that it reads.
type Job struct {
	Plan *Plan
	// Inputs has one entry for each scan.
	Inputs []*Input
	// Values holds, by Expr.Text, an expression's value in each partition of
	// its scan, for those that depend on partition columns alone.
	Values map[string][]string
	// ORCStrategy is hive.exec.orc.split.strategy in upper case, or "" if no ORC is read.
	ORCStrategy string
	// Spreads holds, by stage, what is known of the keys of large shuffles.
	Spreads map[int]Spread
	// Sketched is true where the plan was guessed from the statement's text.
	Sketched bool
}

// Insert is one write of a statement: a stream of rows into a table or directory.
type Insert struct {
	// Implied is true for a write that no INSERT clause spells out, as those of a MERGE.
	Implied bool
	// Action is what an implied write does to its rows.
	Action hql.Action
	// Split is true for an update that is written as a deletion and an insert, each with files of its own.
	Split bool
	// Target is as written, with known variables substituted.
	Target string
	// Table is nil where the target is a directory or is not known.
	Table          *Table
	DynamicColumns []string
	// UnknownSpec is true where a placeholder may hide a PARTITION clause.
	UnknownSpec bool
	// Static holds the values of the static partition columns.
	Static []string
	// Partitions is how many partitions are written, unless Evidence is
	// NoEvidence.
	Partitions Range
	Evidence   Evidence
	// Rough is true where the count may well be anywhere up to its high end.
	Rough bool
	// Pruned is true where the count has taken the filters into account, though the job is sketched.
	Pruned bool
	// Probed holds each partition's share, after a probe.
	Probed  []ProbedPartition
	History History
	// Rows has one entry for each feed, or is nil where statistics say nothing of some.
	Rows []Rows
}

// Dynamic reports whether the rows decide which partitions are written.
func (in Insert) Dynamic() bool { return len(in.DynamicColumns) > 0 }

// Counted reports whether Partitions rests on more than a hint.
func (in Insert) Counted() bool { return in.Evidence != NoEvidence && !in.Evidence.Hint() }

// ProbedPartition is one target partition that a probe found rows for.
type ProbedPartition struct {
	Values []string `json:"values"`
	Rows   int64    `json:"rows"`
	// Files counts the source files that hold its rows; 0 is unknown.
	Files int64 `json:"files,omitempty"`
}

// Evidence says how the number of partitions written is known.
type Evidence string

// The kinds of evidence. The last two are hints, not counts.
const (
	NoEvidence      Evidence = ""
	ByConstants     Evidence = "constants"
	BySource        Evidence = "source partitions"
	ByStatistics    Evidence = "column statistics"
	ByFormula       Evidence = "the column's formula"
	ByRows          Evidence = "the number of rows"
	ByFilter        Evidence = "the statement's filter"
	ByComment       Evidence = "hiveset:partitions"
	ByProject       Evidence = "the project file"
	ByFlag          Evidence = "--partitions"
	ByProbe         Evidence = "--probe"
	ByHistory       Evidence = "history"
	ByOldStatistics Evidence = "hint: stale column statistics"
	ByTarget        Evidence = "hint: the target's present partitions"
)

// Hint reports whether the evidence only suggests a count.
func (e Evidence) Hint() bool { return e == ByOldStatistics || e == ByTarget }
