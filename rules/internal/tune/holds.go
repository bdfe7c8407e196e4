package tune

import (
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/storage"
)

// holds says, for each key that is not known to keep a statement's rows, why.
// Such a key has the value that it would have without hiveset.
type holds map[*conf.Key]string

// add holds the keys, unless the reason is "". The first reason for a key stays.
func (h holds) add(reason string, keys ...*conf.Key) {
	for _, key := range keys {
		if reason != "" && h[key] == "" {
			h[key] = reason
		}
	}
}

// holdsOf returns what must stay as it is for a statement, given what later ones need of it.
func holdsOf(s *statement, later needs) holds {
	h := holds{}
	maps.Copy(h, s.Rerun.Held)
	h.addForFailedRuns(s)
	switch {
	case s.Unread.File != "":
		h.add("it may have been set by "+s.Unread.File+", which was not read", conf.Tunable...)
	case s.Job == nil:
		h.add("without a plan, what the statement reads and writes is not known", layoutKeys...)
	case s.Command.Kind == hql.Modify:
		h.add("only the limits are changed for a MERGE, UPDATE or DELETE, whose tasks follow the target's buckets", layoutKeys...)
	default:
		h.addForRows(s)
		h.addForReruns(s)
		h.addForGuards(s)
		h.addForLimits(s, later)
	}
	return h
}

// addForRows adds what the rows of a planned statement depend on, with today's tables.
func (h holds) addForRows(s *statement) {
	h.addForQuery(s)
	h.addForInputs(s)
	h.addForTargets(s)
	h.add(s.KeepsFiles, layoutKeys...)
}

// addForReruns adds what the rows could depend on, once a variable names another table.
func (h holds) addForReruns(s *statement) {
	const reason = "a variable names %s, and the next run's %s may be stored in any way"
	h.add(s.Rerun.KeepsLayout, layoutKeys...)
	if s.Rerun.Target != "" {
		h.add(sprintf(reason, s.Rerun.Target, "target"), layoutKeys...)
	}
	if s.Rerun.Source != "" {
		h.add(sprintf(reason, s.Rerun.Source, "source"), slices.Concat(formatKeys, splitKeys)...)
	}
}

// addForGuards holds a merge that a block could not guard.
func (h holds) addForGuards(s *statement) {
	for _, g := range guardsOf(s) {
		if s.Untuned.Bool(g.key) && s.cannotChange(g.key) {
			h.addForMerge(s, g.risk+" unless "+g.key.Name+" is off", g.own)
		}
	}
}

func (h holds) addForQuery(s *statement) {
	traits := s.Traits
	if traits.Sums && !s.Job.Plan.ExactSums {
		traits = traits.Relying(hql.OnSplits, "a sum that may be of floating-point numbers")
	}
	switch reason := "the rows may follow how the work is shared out, because of " + traits.Cause; {
	case traits.Reliance >= hql.OnTasks:
		h.add(reason, taskKeys...)
	case traits.Reliance == hql.OnSplits:
		h.add(reason, slices.Concat(formatKeys, splitKeys)...)
	}
	if traits.SortedByTask && len(s.Inserts) == 0 {
		h.add("the order of the result follows the reducers", reducerKeys...)
	}
}

func (h holds) addForInputs(s *statement) {
	if hasSpecialFormat(s) {
		h.add("the input format in force was chosen for the rows that it gives", slices.Concat(formatKeys, splitKeys)...)
	}
	for _, input := range s.Job.Inputs {
		if input.Table.Name == "" && input.Table.Storage == nil {
			continue // It was pruned away, or is read whole for a map join.
		}
		tolerance := storage.OfInput(input, s.Untuned)
		h.add(about(input.Table.Name, tolerance.NoCombine), formatKeys...)
		h.add(about(input.Table.Name, tolerance.NoSplit), slices.Concat(formatKeys, splitKeys)...)
	}
}

// about completes a reason of a hive.Tolerance.
func about(table, reason string) string {
	if reason == "" {
		return ""
	}
	return table + " " + reason
}

func (h holds) addForTargets(s *statement) {
	if s.targetUnknown() {
		h.add("a merge reads the files and writes them again, and no target is named", mergeKeys...)
	}
	if len(s.Inserts) == 0 {
		return
	}
	var noMerge string
	if s.Traits.Sorted {
		noMerge = "a merge or a sort by partition would undo the order that the statement asks for"
		h.add(noMerge, sortKeys...)
	}
	for i, insert := range s.Inserts {
		if insert.Table == nil && s.Index == hive.NoIndex {
			continue // The user has named no target.
		}
		if insert.Table != nil {
			h.add(about(insert.Table.Name, storage.OfTable(insert.Table, s.Untuned).NoRespread), layoutKeys...)
		}
		if insert.Table != nil && insert.Table.Buckets > 0 && s.major < 2 {
			h.add("Hive 1 may leave it to the script to fill the buckets of "+insert.Table.Name, layoutKeys...)
		}
		// Seen on Hive 3: under a fixed number of reducers, rows went into the wrong buckets.
		if insert.Table != nil && insert.Table.Buckets > 0 {
			h.add("the buckets of "+insert.Table.Name+" decide the reducers", conf.Reducers, conf.MaxReducers)
		}
		if noMerge == "" && (insert.Table == nil || storage.MergeObstacle(insert.Table) == "") {
			noMerge = mergeDoubt(s, i)
		}
	}
	h.addForMerge(s, noMerge, true)
}

// addForMerge holds the merge keys and, if the statement's own merge is the danger, those that could set it off.
func (h holds) addForMerge(s *statement, noMerge string, own bool) {
	h.add(noMerge, mergeKeys...)
	switch {
	case noMerge == "" || !own || !s.mayMerge():
	case s.mergesUnder(s.Untuned):
		// Other writers could set that merge off, or spare it, and so change the rows.
		h.add(noMerge+", and one is on already", taskKeys...)
	case s.Untuned.Engine() == conf.MR && s.Untuned.Bool(conf.MergeMapFiles) && s.sortsAlready():
		h.add(noMerge+", and one is on for mappers", sortKeys...)
	}
}

// mergeDoubt says why a merge of an insert's files is not known to keep its rows, or returns "".
func mergeDoubt(s *statement, insert int) string {
	table := s.Inserts[insert].Table
	if table == nil {
		return "a merge reads the files and writes them again, which " + s.Inserts[insert].Target + " is not known to survive"
	}
	if reason := storage.OfTable(table, s.Untuned).NoRewrite; reason != "" {
		return "a merge reads the files and writes them again, and " + about(table.Name, reason)
	}
	// Seen on 2.3.9, on both engines: the merge task fails in ProjectionPusher.
	if table.Format == hive.Parquet && s.major == 2 {
		return "Hive 2 fails where it merges Parquet files, as those of " + table.Name
	}
	subdirectories := s.jobUnder(s.Untuned).Plan.HasSink(func(sink hive.Sink) bool { return sink.Insert == insert && sink.Subdirectory }) ||
		s.Job.Sketched && s.Command.HasUnionAll && s.Untuned.Engine() == conf.Tez
	// Such a merge has left a text table empty. Only that of Hive 4's dynamic partitions is known to work.
	if subdirectories && (s.major < 4 || !s.Inserts[insert].Dynamic()) {
		return "a merge of the subdirectories that Tez writes for a UNION ALL is not known to keep them all"
	}
	return ""
}

// mergesUnder reports whether the settings switch a merge on for any task that may write the targets.
func (s *statement) mergesUnder(settings conf.Values) bool {
	switch settings.Engine() {
	case conf.Tez:
		return settings.Bool(conf.MergeTezFiles)
	case conf.Spark:
		return settings.Bool(conf.MergeSparkFiles)
	}
	inMappers := slices.ContainsFunc(s.jobUnder(settings).Plan.Stages, func(stage hive.Stage) bool {
		return writesTarget(stage) && (stage.Shuffle == nil || stage.Shuffle.Optional || s.Job.Sketched || s.Command.HasUnionAll)
	})
	return settings.Bool(conf.MergeMapredFiles) || inMappers && settings.Bool(conf.MergeMapFiles)
}

func (h holds) addForLimits(s *statement, later needs) {
	if s.mayPassTaskLimit(s.Untuned) && s.cannotChange(conf.MaxPartitionsPerTask) {
		h.add("with no count of the partitions, other tasks could break the limit for each, which cannot be raised", taskKeys...)
	}
	// The mode is never set back, and under strict mode a sort that is switched on does not act.
	key, _, off := s.basis.server.SortKey()
	if later.dynamic && s.Untuned.StrictPartitions() && s.Untuned.Text(key) != off && !slices.ContainsFunc(s.Inserts, allDynamic) {
		h.add("later inserts would be sorted too", conf.DynamicMode)
	}
}

// needs is what the later statements of a script ask of an earlier one.
type needs struct {
	// files is why it must leave the files that it leaves as written, or "".
	files string
	// dynamic is true where a dynamic insert follows.
	dynamic bool
}

// NoteNeeds sets each statement's KeepsFiles, so that it can be assessed without the others.
func NoteNeeds(statements []hive.Statement) {
	for i, later := range needsOf(statements) {
		statements[i].KeepsFiles = later.files
	}
}

// needsOf returns the needs for each statement.
func needsOf(statements []hive.Statement) []needs {
	all := make([]needs, len(statements))
	for at := len(statements) - 1; at >= 0; at-- {
		s := &statements[at]
		if at > 0 {
			all[at-1].dynamic = all[at].dynamic || slices.ContainsFunc(s.Inserts, hive.Insert.Dynamic)
		}
		reason := all[at].files
		// A query that only shows the names of files is there to see the change.
		if s.Traits.Reliance == hql.OnFiles && (len(s.Inserts) > 0 || s.Traits.Cause != "INPUT__FILE__NAME") {
			reason = sprintf("the rows of line %d follow the files written here, because of %s", s.Position.Line, s.Traits.Cause)
		}
		if reason == "" || s.Job == nil {
			continue
		}
		for _, input := range s.Job.Inputs {
			for _, fill := range input.Fills {
				all[fill.Statement].files = reason
			}
		}
	}
	return all
}
