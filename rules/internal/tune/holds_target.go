package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/storage"
)

func (h holds) addForTargets(s *statement) {
	if s.targetUnknown() {
		h.fix(nil, "a merge reads the files and writes them again, and no target is named", mergeKeys...)
	}
	if s.Command.Kind == hql.Modify {
		h.fix(ofBuckets, "the reducers of a MERGE, UPDATE or DELETE follow the target's buckets", slices.Concat(reducerKeys, sortKeys)...)
	}
	if len(s.Inserts) > 0 && s.sortsItsFiles() {
		const why = "a merge or a sort by partition would undo the order that the statement asks for"
		h.fix(ofSorting, why, sortKeys...)
		h.addForMerge(s, ofSorting, why, true)
	}
	for i, insert := range s.Inserts {
		if insert.Table != nil {
			h.addForTable(s, insert.Table)
		}
		unnamed := insert.Table == nil && s.Index == hive.NoIndex
		if !unnamed && (insert.Table == nil || storage.MergeObstacle(insert.Table) == "") {
			against, why := mergeDoubt(s, i)
			h.addForMerge(s, against, why, true)
		}
	}
}

// sortsItsFiles reports whether an order that the query asks for may reach a target. That of a subquery ends at an aggregate.
func (s *statement) sortsItsFiles() bool {
	return s.Traits.Sorted && (len(s.Command.Inserts) == 0 || slices.ContainsFunc(s.Command.Inserts, func(in hql.Insert) bool {
		return !in.GroupBy || in.Union || in.OrderBy || in.SortBy || in.DistributeBy
	}))
}

func (h holds) addForTable(s *statement, table *hive.Table) {
	tolerance := storage.OfTable(table, s.Untuned)
	why := about(table.Name, tolerance.NoRespread)
	switch harmOfReading(table, s.Untuned) {
	case ofUnknown:
		h.fix(ofUnknown, why, layoutKeys...)
	case ofLines:
		h.fix(ofTarget, why, layoutKeys...)
	}
	// Here that merge is known to change rows, so that sparing it would change them too.
	if tolerance.Damages && why == "" && storage.MergeObstacle(table) == "" && s.mergesUnder(s.Untuned) {
		h.fix(ofRewrite, "the merge that is on changes the rows of "+table.Name+", and other writers could set it off or spare it", taskKeys...)
	}
	if table.Buckets == 0 {
		return
	}
	if s.major < 2 {
		h.fix(ofBuckets, "Hive 1 may leave it to the script to fill the buckets of "+table.Name, slices.Concat(reducerKeys, sortKeys)...)
	}
	if s.major == 3 {
		h.fix(ofBuckets, "Hive 3 puts rows into the wrong buckets of "+table.Name+" where it sorts by partition", sortKeys...)
	}
	h.fix(ofBuckets, "the buckets of "+table.Name+" decide the reducers", conf.Reducers, conf.MaxReducers)
}

// addForGuards holds a merge that a block could not guard.
func (h holds) addForGuards(s *statement) {
	for _, g := range guardsOf(s) {
		if s.Untuned.Bool(g.key) && s.cannotChange(g.key) {
			h.addForMerge(s, ofMerge, g.risk+" unless "+g.key.Name+" is off", g.own)
		}
	}
}

// addForMerge holds the merge keys and, if the statement's own merge is the danger, what could set that off.
func (h holds) addForMerge(s *statement, against *harm, why string, own bool) {
	h.fix(against, why, mergeKeys...)
	if why == "" || !own || !s.mayMerge() {
		return
	}
	onForMappers := s.Untuned.Engine() == conf.MR && s.Untuned.Bool(conf.MergeMapFiles)
	if on := s.mergesUnder(s.Untuned); on || onForMappers && s.sortsAlready() {
		why += ", and more writers could set off the one that is on"
		if s.sortsAlready() {
			h.fix(against, why, sortKeys...)
		}
		if on {
			h.noSmallerSplits(against, why, s, s.under(s.Untuned).largestTask(anyTasks))
			h.noMoreReducers(against, why, s.Untuned)
		}
	}
}

// mergeDoubt says why a merge of an insert's files is not known to keep its rows, or returns "".
func mergeDoubt(s *statement, insert int) (against *harm, why string) {
	table := s.Inserts[insert].Table
	if table == nil {
		return ofRewrite, "a merge reads the files and writes them again, which " + s.Inserts[insert].Target + " is not known to survive"
	}
	if reason := storage.OfTable(table, s.Untuned).NoMerge; reason != "" {
		return ofRewrite, "a merge reads the files and writes them again, and " + about(table.Name, reason)
	}
	// On both engines the merge task fails in ProjectionPusher.
	if table.Format == hive.Parquet && s.major == 2 {
		return ofMerge, "Hive 2 fails where it merges Parquet files, as those of " + table.Name
	}
	return nil, ""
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
