package count

import (
	"github.com/hiveset/hiveset/hive"
)

// aheadOf returns a write as it was known before the script began, or nil.
func (co *Counter) aheadOf(write int) *hive.Insert {
	if ahead := co.given.Ahead; ahead != nil && write < len(ahead.Inserts) {
		return &ahead.Inserts[write]
	}
	return nil
}

// probedAhead takes over a probe that was made before the script began, if it was of the same files.
func (co *Counter) probedAhead(s *hive.Statement, i int) bool {
	ahead := co.aheadOf(i)
	if ahead == nil || ahead.Evidence != hive.ByProbe {
		return false
	}
	_, then := co.given.Ahead.Measure(i)
	if _, now := s.Measure(i); now != then {
		return false
	}
	insert := &s.Inserts[i]
	insert.Partitions, insert.Evidence, insert.Pruned, insert.Probed = ahead.Partitions, ahead.Evidence, true, ahead.Probed
	return true
}

// countAsAhead falls back on the count from before the script began. That could follow
// the rows back through the script's tables, which have no statistics of their own.
func (co *Counter) countAsAhead(insert *hive.Insert, i int) {
	if ahead := co.aheadOf(i); ahead != nil && ahead.Counted() && ahead.Evidence != hive.ByProbe && (!insert.Counted() || insert.Rough && !ahead.Rough && !insert.History.Watched) {
		insert.Partitions, insert.Evidence, insert.Rough, insert.Pruned = ahead.Partitions, ahead.Evidence, ahead.Rough, ahead.Pruned
	}
}
