package hive

import "github.com/hiveset/hiveset/hive/script/hql"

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
