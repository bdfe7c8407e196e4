package hive

import (
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Script is all that is known of one script.
type Script struct {
	// Statements are those that may run a job.
	Statements []Statement
	// Omissions has an entry for each statement and command, those in hiveset's blocks apart.
	Omissions []Omission
	// Created holds the tables that it leaves behind, where the server has none or another.
	Created []*Table
}

// Omission says why a statement was not assessed in full.
type Omission string

// The reasons. ForActing is for a command, or a statement that could act while it is compiled.
const (
	NothingOmitted Omission = ""
	ForNoServer    Omission = "no-server"
	ForNoValue     Omission = "no-value"
	ForNoVerdict   Omission = "no-verdict"
	ForNoCount     Omission = "no-count"
	ForNoPlan      Omission = "no-plan"
	ForActing      Omission = "not-compiled"
)

// Fault is something wrong with a statement that runs no job, or with the text of any.
type Fault struct {
	Gap
	Position hql.Position
	Ignores  []string
	// Uncertain is true where the statement may yet run, as under another Beeline.
	Uncertain bool
	// ConcatenatesIn, unless "", names the included file in which the statement is a CONCATENATE. It then has no gap.
	ConcatenatesIn string
}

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

// Rerun says how a stored script may differ from one run to the next, while its blocks stay the same.
type Rerun struct {
	// Source and Target each name a table that is read or written today, and that a variable may replace; or are "".
	Source, Target string
	// Database is true where a variable gives a target's database, which may lie in any store.
	Database bool
	// Branches is true where a template's tags may leave statements out, or repeat them.
	Branches bool
	// KeepsLayout, unless "", says why one block could not lay out the tasks and files of every run.
	KeepsLayout string
	// Held says, of each key that no block may set, why.
	Held map[*conf.Key]string
	// InShell is true for SQL inside a shell script, where only its author can put a block.
	InShell bool
	// Unclosed is true for the last job of a script that has a block in front of a job, and none after this one.
	Unclosed bool
}
