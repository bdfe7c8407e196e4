package tune

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/storage"
	"github.com/hiveset/hiveset/rules/report"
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
	copies := func(in hive.Insert) bool { return in.Table != nil && storage.CopiesToRename(storage.Place(in.Table)) }
	switch {
	case !p.search.any(func(s *statement) bool { return slices.ContainsFunc(s.Inserts, copies) }):
		return ""
	case strings.Contains(string(p.search.basis.server.Version), "-amzn"): // EMR
		return "; on S3 that copies the data once more, and turns EMR's optimized committer off"
	}
	return "; this store then copies the data once more"
}

// guardMerge guards each merge that the block turns on, or gives other work.
func guardMerge(p *setPass) {
	for _, f := range p.candidate.forecasts {
		s := f.statement
		if !p.setsForGood(s, mergeKeys) && (s.Job == nil || !f.retuned() || !s.mergesUnder(f.settings)) {
			continue
		}
		for _, g := range guardsOf(s) {
			if g.key != conf.StoreShortcut {
				p.propose(g.key, "false", because("with this on, %s", g.risk))
			}
		}
	}
}

// setsForGood reports a block that lasts, and has one of the keys for the statement.
func (p *setPass) setsForGood(s *statement, keys []*conf.Key) bool {
	return s.basis.lasting && slices.ContainsFunc(keys, func(key *conf.Key) bool {
		_, proposed := p.candidate.proposals[key]
		return proposed && s.uses(key) && !p.search.pinned(s, key)
	})
}

// withholdMerge returns a block for an unknown target, given the one for a plain target.
func withholdMerge(block, merging report.Block) report.Block {
	ofMerge := func(setting report.Setting) bool {
		return setting.Rule == mergeFiles.Name || setting.Rule == storeMerge.Name
	}
	for _, setting := range merging.Settings {
		if ofMerge(setting) && !lists(block.Settings, setting.Key) {
			block.Withheld = append(block.Withheld, setting)
		}
	}
	block.Kept = slices.DeleteFunc(block.Kept, func(kept report.Setting) bool {
		return ofMerge(kept) && !lists(merging.Kept, kept.Key)
	})
	return block
}

func lists(settings []report.Setting, spelling string) bool {
	return slices.ContainsFunc(settings, func(setting report.Setting) bool { return setting.Key == spelling })
}
