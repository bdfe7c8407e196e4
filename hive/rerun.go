package hive

import "github.com/hiveset/hiveset/hive/conf"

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
	// Unclosed is true for the last job of a script that has a block in front of a job, and none after this one.
	Unclosed bool
}
