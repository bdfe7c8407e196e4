package facts

import (
	"regexp"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// provisional reports whether the statements before one may, by running, change what is known of it.
func (r *dryRun) provisional(s *hive.Statement) bool {
	changed := func(name string) bool { return r.filesOf(name) != nil }
	return r.blind || r.unsettled || r.unread.File != "" ||
		slices.Contains([]hive.GapKind{hive.NeedsFunction, hive.ReadsScriptTable, hive.Undecided}, s.Gap.Kind) ||
		slices.ContainsFunc(s.Command.Reads, func(read hql.TableName) bool { return changed(r.qualify(read)) }) ||
		s.Job != nil && slices.ContainsFunc(s.Job.Inputs, func(input *hive.Input) bool { return input.Table.Name != "" && changed(input.Table.Name) })
}

var readingDFS = regexp.MustCompile(`^-(ls|lsr|count|du|dus|df|cat|text|head|tail|stat|test|find|checksum|getfacl)\b`)

// changesFiles reports whether a dfs or Beeline command may change what a table holds.
func changesFiles(command hql.Command) bool {
	if command.Kind == hql.Dfs {
		return !readingDFS.MatchString(command.Value)
	}
	return command.Name == "sh"
}

// probesNow reports whether a statement may be probed, and will not be once the earlier ones have run.
func (r *dryRun) probesNow(s *hive.Statement) bool {
	return r.options.Probe && (!r.options.ProbeLater || !s.Provisional)
}

// aheadOf returns a write as it was known before the script began, or nil.
func (r *dryRun) aheadOf(write int) *hive.Insert {
	if ahead := r.request.Ahead; ahead != nil && write < len(ahead.Inserts) {
		return &ahead.Inserts[write]
	}
	return nil
}

// probedAhead takes over a probe that was made before the script began, if it was of the same files.
func (r *dryRun) probedAhead(s *hive.Statement, i int) bool {
	ahead := r.aheadOf(i)
	if ahead == nil || ahead.Evidence != hive.ByProbe {
		return false
	}
	_, then := r.request.Ahead.Measure(i)
	if _, now := s.Measure(i); now != then {
		return false
	}
	insert := &s.Inserts[i]
	insert.Partitions, insert.Evidence, insert.Pruned, insert.Probed = ahead.Partitions, ahead.Evidence, true, ahead.Probed
	return true
}

// countAsAhead falls back on the count from before the script began. That could follow
// the rows back through the script's tables, which have no statistics of their own.
func (r *dryRun) countAsAhead(insert *hive.Insert, i int) {
	if ahead := r.aheadOf(i); ahead != nil && ahead.Counted() && ahead.Evidence != hive.ByProbe && (!insert.Counted() || insert.Rough && !ahead.Rough && !insert.History.Watched) {
		insert.Partitions, insert.Evidence, insert.Rough, insert.Pruned = ahead.Partitions, ahead.Evidence, ahead.Rough, ahead.Pruned
	}
}
