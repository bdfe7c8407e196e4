package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/storage"
)

// guard is a key that is turned off where a merge is on.
type guard struct {
	key  *conf.Key
	risk string
	// own is true where the statement's own writes are at risk, and not only those that follow it in the session.
	own bool
}

// guardsOf returns the guards without which a merge for the statement may do harm.
func guardsOf(s *statement) (guards []guard) {
	for _, key := range copyKeys {
		own := !s.Submission.OwnJVMs && !s.targetUnnamed() &&
			slices.ContainsFunc(s.Inserts, func(in hive.Insert) bool { return copyKeyOf(in.Table) == key })
		// Hive 3 names a merged file after the first task that its JVM ran, so two get one name (HIVE-22373).
		// Tez reuses containers, and MapReduce shares a JVM in local mode and in an uber task.
		if s.major == 3 && (own || s.basis.lasting) {
			guards = append(guards, guard{key, "Hive 3 may fail a merge whose tasks share a JVM (HIVE-22373)", own})
		}
	}
	own := false
	for write := range s.Inserts {
		own = own || shortcutLoses(s, write, s.Untuned) || s.Rerun.Database && shortcutWouldLose(s, write, s.Untuned)
	}
	if own || s.basis.lasting && shortcutIsFaulty(s, s.Untuned) {
		guards = append(guards, guard{conf.StoreShortcut, "a merge may leave a target in an object store empty", own})
	}
	return guards
}

// copyKeyOf returns the key under which a merge copies the parts of a table's files, or nil.
func copyKeyOf(table *hive.Table) *conf.Key {
	switch {
	case table != nil && storage.MergeObstacle(table) != "":
		return nil
	// A table that the script makes without naming a format may get ORC from a server that was not asked.
	case table == nil || table.Format == hive.ORC || table.Location == "" && table.InputFormat == "textfile":
		return conf.MergeStripes
	case table.Format == hive.RCFile:
		return conf.MergeBlocks
	}
	return nil
}
