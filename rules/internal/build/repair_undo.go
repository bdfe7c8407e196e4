package build

import "github.com/hiveset/hiveset/hive"

// Undo writes the statements that take a step's moves back.
type Undo struct{ Repair }

// ReopenSwap marks a finished swap as one to undo, so that an audit takes up an undo that is stopped.
func (u Undo) ReopenSwap() []string {
	return []string{move(u.in(FinishedDirectory, SwapMarker), u.Directory()), u.RemoveEmpty(FinishedDirectory)}
}

// MoveBack returns a partition's originals to it, and fails on a name that is taken.
func (u Undo) MoveBack(p RepairPartition) string {
	return move(u.originals(p)+"/*", p.under(u.Location))
}

// RenameOriginal gives one another name where it has been set aside. Neither name may need an escape.
func (u Undo) RenameOriginal(p RepairPartition, name, to string) string {
	return "dfs -mv " + u.originals(p) + "/" + name + " " + u.originals(p) + "/" + to
}

// LoadBack returns them under other names where theirs are taken, at the cost of the statistics.
func (u Undo) LoadBack(p RepairPartition) string {
	return "LOAD DATA INPATH '" + u.originals(p) + "' INTO TABLE " + hive.QuoteTable(u.Table) + u.clause(p)
}

// Withdraw moves a partition's copy out of it, and deletes nothing.
func (u Undo) Withdraw(p RepairPartition) []string {
	withdrawn := WithdrawnDirectory + "/" + p.Key()
	return []string{u.MakeDirectory(withdrawn), move(u.copyUnder(u.Location, p), u.in(withdrawn))}
}
