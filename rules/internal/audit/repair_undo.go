package audit

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/build"
	"github.com/hiveset/hiveset/rules/internal/storage"
	"github.com/hiveset/hiveset/rules/report"
)

// undoFinished returns the statements that put a step's kept originals back in the place of its copy.
func (a *auditor) undoFinished(table *warehouse.Table, sql build.Undo, batch []*auditedDirectory) []string {
	statements := append([]string{sql.RequireCopy()}, sql.ReopenSwap()...)
	for _, p := range sql.Partitions {
		statements = append(statements, sql.MoveBack(p), sql.RemoveEmpty(filesOf(p), slotOf(p)))
		statements = append(statements, sql.Withdraw(p)...)
	}
	return slices.Concat(statements, []string{sql.RemoveEmpty(build.SwapMarker)}, a.recount(table, sql.Repair, batch))
}

func slotOf(p build.RepairPartition) string  { return build.OriginalsDirectory + "/" + p.Key() }
func filesOf(p build.RepairPartition) string { return slotOf(p) + "/" + build.FilesDirectory }

// stoppedSwap is a step that moved files, and did not come to prove them.
type stoppedSwap struct {
	warehouse.Leftover
	table *warehouse.Table
	// copyName matches the end of the name of a file of its copy.
	copyName *regexp.Regexp
	// besideWriters is true for a compaction, whose partitions are being appended to.
	besideWriters bool
}

// undoStopped returns the steps that take each directory which holds the copy of a stopped swap back to its own files.
// Until then some of its rows may be there twice, and another rewrite would make that last.
func (a *auditor) undoStopped(table *warehouse.Table, directories []*auditedDirectory) (steps []step) {
	for _, left := range table.Leftovers {
		switch {
		case !isSwapping(left):
			a.noteLeftover(table, left)
		case table.Unselected != nil: // Its copy may lie in a partition that was not listed.
			note := "A repair is between its moves, or was stopped there: audit the whole table"
			a.addLeftover(table, repairOf(table, left.ID).Directory(), report.Leftover{Note: note}, slices.Concat(slices.Collect(maps.Values(left.Directories))...))
		default:
			if s := a.undoSwap(stoppedSwap{left, table, copyName(left.ID), false}, directories); len(s.Statements) > 0 {
				steps = append(steps, s)
			}
		}
	}
	return steps
}

func isSwapping(left warehouse.Leftover) bool { return hasDirectory(left, build.SwapMarker) }

// copyName matches the end of the name of a file that a step has written.
func copyName(id string) *regexp.Regexp {
	digits := digitsOf(id)
	return regexp.MustCompile("(?:" + regexp.QuoteMeta(insertTag+digits) + "|" + regexp.QuoteMeta(ownTag+digits) + `)(?:\.\w+)?$`)
}

// loading has a LOAD only move files. With the first check on, Hive 3 would turn it into a job that writes the rows once more.
var loading = []wish{{checkBucketedLoads, "false"}, {checkFileFormat, "false"}}

func (a *auditor) undoSwap(swap stoppedSwap, directories []*auditedDirectory) step {
	s, sql := step{RepairStep: newRepairStep(swap.table, report.Undo)}, build.Undo{Repair: repairOf(swap.table, swap.ID)}
	undecided := swap.holdingOriginals()
	// Without its work directory a step that is still running moves no more.
	s.add("A repair was stopped between its moves. This takes them back, and deletes no file of the table's: audit again afterwards", sql.RemoveWork())
	s.Settings = a.granted(loading...)
	known := true
	for _, d := range directories {
		p := d.target()
		originals := swap.Directories[filesOf(p)]
		copies := slices.DeleteFunc(slices.Clone(d.partition.Directory.Names), func(name string) bool { return !swap.copyName.MatchString(name) })
		unlisted := hasDirectory(swap.Leftover, slotOf(p)) && d.partition.Directory.Origin != hive.FromListing
		switch {
		case unlisted || len(copies) > 0 && d.Remedy != "":
			d.Skipped, known = "an earlier repair was stopped in it, and cannot be undone yet", false
			delete(undecided, filesOf(p))
		case len(copies) > 0 && swap.mayHoldTwice(d, originals):
			d.Skipped, known = "an earlier repair was stopped while it moved a file in the store", false
			undecided[filesOf(p)] = report.Leftover{Note: "One has the name and size of a file in " + d.partition.Location +
				", or is here under two names. If the two are the same, remove this one; if not, rename it. Then audit again"}
		case len(copies) > 0:
			sql.Partitions, sql.Suffix = []build.RepairPartition{p}, swap.copyName.FindString(copies[0])
			s.add("", a.undoMoves(swap, sql, d)...)
			d.Remedy, d.FilesAfter = report.Undo, d.Files-int64(len(copies)-len(originals))
			s.count(swap.table, d)
			delete(undecided, filesOf(p))
		case len(originals) > 0:
			undecided[filesOf(p)] = report.Leftover{
				Note: "They were moved out of " + d.partition.Location + ", which has been overwritten. If the overwrite came while the repair ran, " +
					"they are its rows: put them back. If it came later, remove them",
				PutBack: slices.Concat(a.sets(loading...), a.naming(d, sql.LoadBack(p))),
			}
		}
	}
	for _, directory := range slices.Sorted(maps.Keys(undecided)) {
		a.addLeftover(swap.table, sql.Directory()+"/"+directory, undecided[directory], swap.Directories[directory])
	}
	if known && len(undecided) == 0 {
		s.add("", slices.Concat(sql.DropTables(), []string{sql.RemoveEmpty(build.SwapMarker)})...)
	} else if s.Files == 0 {
		return step{}
	}
	return s
}

// holdingOriginals returns the directories with files that were moved out, each with what to say if no partition claims it.
func (s stoppedSwap) holdingOriginals() map[string]report.Leftover {
	found := map[string]report.Leftover{}
	for directory, files := range s.Directories {
		if strings.HasPrefix(directory, build.OriginalsDirectory+"/") && len(files) > 0 {
			found[directory] = report.Leftover{Note: "They were moved out of a partition that has been dropped"}
		}
	}
	return found
}

// mayHoldTwice reports an original that may still be in the table too, or be there under two names: a store moves a file by a copy and a delete.
func (s stoppedSwap) mayHoldTwice(d *auditedDirectory, originals []warehouse.LeftFile) bool {
	sizes := d.partition.Directory.Sizes()
	return storage.CopiesToRename(s.table.Location) && slices.ContainsFunc(originals, func(file warehouse.LeftFile) bool {
		bytes, taken := sizes[file.Name]
		spare := warehouse.LeftFile{Name: spareName(file.Name, s.ID), Bytes: file.Bytes}
		return taken && bytes == file.Bytes || spare != file && slices.Contains(originals, spare)
	})
}

// undoMoves puts the originals back before it takes the copy away. Removing their
// directory in between fails if it holds more than it did at the audit.
func (a *auditor) undoMoves(swap stoppedSwap, sql build.Undo, d *auditedDirectory) []string {
	p, sizes := sql.Partitions[0], d.partition.Directory.Sizes()
	statements, originals, anyTaken := []string{sql.RequireCopy()}, swap.Directories[filesOf(p)], false
	for _, file := range originals {
		if spare := spareName(file.Name, swap.ID); swap.besideWriters && spare != file.Name {
			statements, file.Name = append(statements, sql.RenameOriginal(p, file.Name, spare)), spare
		}
		_, taken := sizes[file.Name]
		anyTaken = anyTaken || taken
	}
	switch {
	case anyTaken:
		statements = append(statements, a.naming(d, sql.LoadBack(p))...)
		// Hive 4 may remove what it has loaded from.
		statements = append(statements, sql.MakeDirectory(filesOf(p)))
	case len(originals) > 0:
		statements = append(statements, sql.MoveBack(p))
	}
	if emptied := slices.DeleteFunc([]string{filesOf(p), slotOf(p)}, func(name string) bool { return !hasDirectory(swap.Leftover, name) }); len(emptied) > 0 {
		statements = append(statements, sql.RemoveEmpty(emptied...))
	}
	return append(statements, sql.Withdraw(p)...)
}

// noteLeftover reports the directory of a step that has no moves to undo, and how to remove it.
func (a *auditor) noteLeftover(table *warehouse.Table, left warehouse.Leftover) {
	sql := repairOf(table, left.ID)
	note, remove := "A repair that was stopped or undone left them. The table needs none", append(sql.DropTables(), sql.RemoveWork())
	removed := []string{build.WorkDirectory}
	if hasDirectory(left, build.WithdrawnDirectory) {
		remove, removed = append(remove, sql.RemoveWithdrawn()), append(removed, build.WithdrawnDirectory)
	}
	if keepsOriginals(left) {
		note = "They are the originals of a repair, kept as they may hold more than the table shows"
		remove, removed = append(remove, sql.RemoveOriginals()...), append(removed, build.FinishedDirectory, build.OriginalsDirectory)
	}
	var files []warehouse.LeftFile
	var empty []string
	foreign := false
	for _, directory := range slices.Backward(slices.Sorted(maps.Keys(left.Directories))) {
		files = append(files, left.Directories[directory]...)
		if top, _, _ := strings.Cut(directory, "/"); !slices.Contains(removed, top) {
			empty, foreign = append(empty, directory), foreign || len(left.Directories[directory]) > 0
		}
	}
	if remove = append(remove, sql.RemoveEmpty(empty...)); foreign {
		note, remove = "hiveset cannot tell whether the table has their rows: look before you remove them", nil
	}
	a.addLeftover(table, sql.Directory(), report.Leftover{Note: note, Remove: remove}, files)
}

func (a *auditor) addLeftover(table *warehouse.Table, location string, left report.Leftover, files []warehouse.LeftFile) {
	left.Table, left.Location, left.Files = table.Name, location, int64(len(files))
	for _, file := range files {
		left.Bytes += file.Bytes
	}
	a.leftovers = append(a.leftovers, left)
}

func keepsOriginals(left warehouse.Leftover) bool {
	return hasDirectory(left, build.FinishedDirectory+"/"+build.SwapMarker) && hasDirectory(left, build.OriginalsDirectory)
}

func hasDirectory(l warehouse.Leftover, directory string) bool {
	_, has := l.Directories[directory]
	return has
}
