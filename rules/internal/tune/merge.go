package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

var mergeFiles = &Rule{
	Name:    "merge",
	Summary: "merge small output files up to the target size",
	set:     setMerge,
	raise:   guardMerge,
}

// mergeSwitches names the writers whose files each switch merges.
var mergeSwitches = map[*conf.Key]string{conf.MergeMapFiles: "mappers", conf.MergeMapredFiles: "reducers", conf.MergeTezFiles: "Tez tasks", conf.MergeSparkFiles: "Spark tasks"}

func setMerge(p *setPass) {
	if !p.search.any((*statement).mayMerge) {
		return
	}
	for key := range mergeSwitches {
		p.propose(key, "true", func() string { return mergeReason(p, key) + storeCost(p) })
	}
	size := p.goals.TargetFileBytes
	p.propose(conf.MergeSize, intText(size), because("each merged file is filled to the target, %s", sizeText(size)))
	// Files that are left alone then number at most fileCountSlack times the ideal.
	below := int64(float64(slices.Min(append(p.search.pinnedSizes(conf.MergeSize), size))) / fileCountSlack)
	p.propose(conf.MergeAverageSize, intText(max(below, 1)), because("a partition is merged if its files average under %s", sizeText(below)))
}

func mergeReason(p *setPass, key *conf.Key) string {
	var created, left int64
	for _, f := range p.candidate.forecasts {
		for _, write := range f.writes {
			if write.MergeSwitch == key && write.MergeTasks > 0 {
				created, left = created+write.Created.Expected, left+write.Left.Expected
			}
		}
	}
	if created == 0 {
		return sprintf("if %s write small files, merge them to %s", mergeSwitches[key], sizeText(p.goals.TargetFileBytes))
	}
	return sprintf("merges the %s that %s write into %s", countText(created, "file"), mergeSwitches[key], countText(left, "file"))
}

// storeCost says what a merge costs on an object store, or returns "".
func storeCost(p *setPass) string {
	copies := func(in hive.Insert) bool { return in.Table != nil && hive.CopiesToRename(in.Table.Place()) }
	switch {
	case !p.search.any(func(s *statement) bool { return slices.ContainsFunc(s.Inserts, copies) }):
		return ""
	case p.search.basis.server.Version.OnEMR():
		return "; on S3 that copies the data once more, and turns EMR's optimized committer off"
	}
	return "; this store then copies the data once more"
}

// mergeGuard returns the key that must be off for a merge of a table's files, or
// nil. Hive 3's merge of ORC stripes and RCFile blocks keeps its first task's
// id in a container that Tez reuses, so two outputs get one name (HIVE-22373).
func mergeGuard(s *statement, table *hive.Table) *conf.Key {
	switch {
	case s.major != 3 || s.Untuned.Engine() != conf.Tez || table != nil && table.MergeObstacle() != "":
		return nil
	// A table that the script makes without naming a format may get ORC from a server that was not asked.
	case table == nil || table.Format == hive.ORC || table.Location == "" && table.InputFormat == "textfile":
		return conf.MergeStripes
	case table.Format == hive.RCFile:
		return conf.MergeBlocks
	}
	return nil
}

// guardMerge guards each merge that the block turns on, or gives other work.
func guardMerge(p *setPass) {
	for _, f := range p.candidate.forecasts {
		s := f.statement
		changed := slices.ContainsFunc(layoutKeys, func(key *conf.Key) bool { return f.settings.Text(key) != s.Untuned.Text(key) })
		if !changed || !s.mayMerge() || !f.settings.Bool(conf.MergeTezFiles) {
			continue
		}
		inserts := s.Inserts
		if len(inserts) == 0 {
			inserts = make([]hive.Insert, 1) // The user has named no target.
		}
		for _, insert := range inserts {
			if key := mergeGuard(s, insert.Table); key != nil {
				p.propose(key, "false", because("Hive 3 may fail a merge that copies stripes or blocks, in a container that Tez reuses (HIVE-22373)"))
			}
		}
	}
}
