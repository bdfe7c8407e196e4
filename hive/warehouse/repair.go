package warehouse

import "regexp"

// RepairDirectory and a step's ID name the directory inside the table's own that the step works in.
// It is hidden from readers, as Hive's own staging is, and on their file system, so that a move only renames.
const RepairDirectory = ".hiveset-repair-"

var repairTable = regexp.MustCompile(`\.hiveset_(lines|copy|originals)_\d{3}_\d{3}$`)

// IsRepairTable reports whether "database.table" is one that a stopped repair has left.
func IsRepairTable(name string) bool { return repairTable.MatchString(name) }
