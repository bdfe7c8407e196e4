package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
)

var splitMinimums = &Rule{
	Name:    "split-minimums",
	Summary: "keep nodes and racks from making undersized splits of their own",
	set:     setSplitMinimums,
}

func setSplitMinimums(p *setPass) {
	if !p.search.predicts() {
		return
	}
	size := maxSplit(p.candidate, conf.MinSplitPerNode, conf.MinSplitPerRack)
	node, rack := minimumUnder(p.search, size, conf.MaxSplit, conf.MinSplitPerRack), minimumUnder(p.search, size, conf.MaxSplit)
	p.propose(conf.MinSplitPerNode, intText(node), because("a node with under %s passes its files on to its rack", sizeText(node)))
	p.propose(conf.MinSplitPerRack, intText(rack), because("a rack with under %s shares a split with other racks", sizeText(rack)))
	group := minimumUnder(p.search, maxSplit(p.candidate, conf.GroupMinSize), conf.GroupMaxSize)
	p.propose(conf.GroupMinSize, intText(group), because("groups of %s, however many slots are free", sizeText(group)))
}

// minimumUnder returns the largest minimum, up to size, that no pinned key above it forbids.
func minimumUnder(search *search, size int64, above ...*conf.Key) int64 {
	if pinned := search.pinnedSizes(above[0]); len(pinned) > 0 && !search.free(above[0]) {
		size = slices.Min(pinned)
	}
	return slices.Min(append(search.pinnedSizes(above...), size))
}
