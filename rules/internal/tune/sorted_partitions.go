package tune

import (
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive/script/hql"
)

var sortedPartitions = &Rule{
	Name:    "sorted-partitions",
	Summary: "send each partition to one writer when writers x partitions is too many",
	set:     setSorting,
}

// sortings returns the values of choice.sorted that are worth a search.
func sortings(search *search) []bool {
	if key, _, _ := search.basis.server.SortKey(); search.holds.fixed(key) != "" {
		return []bool{search.any((*statement).sortsAlready)}
	}
	sortable := false
	for _, s := range search.statements {
		sortable = sortable || s.simulator != nil && s.Sorted != nil
		// Without a count, nothing shows that a job can do without the sorting it has.
		if s.lacksCount() && s.sortsAlready() {
			return []bool{true}
		}
		if sortingMayCrash(s) {
			return []bool{false}
		}
	}
	if sortable {
		return []bool{false, true}
	}
	return []bool{false}
}

// sortingMayCrash reports a shuffle of the user's own, on top of which sorting can crash the compiler before Hive 4 (HIVE-18284).
func sortingMayCrash(s *statement) bool {
	distributes := slices.ContainsFunc(s.Command.Inserts, func(clause hql.Insert) bool { return clause.DistributeBy })
	return distributes && s.dynamic() && s.major < 4 && !s.Command.RandomDistribute && !s.sortsAlready()
}

func setSorting(p *setPass) {
	if !p.search.any(func(s *statement) bool { return s.simulator != nil && s.dynamic() }) {
		return
	}
	key, on, value := p.search.basis.server.SortKey()
	if p.candidate.choice.sorted {
		value = on
	} else if p.search.inSession(key) == on && p.search.any(sortingMayCrash) {
		p.insist(key, value, because("sorting on top of a DISTRIBUTE BY can crash Hive's compiler"))
		return
	}
	p.propose(key, value, func() string { return sortingReason(p.candidate) })
}

func sortingReason(c *candidate) string {
	sorted, opposite := c.choice.sorted, c.choice
	opposite.sorted = !sorted
	other := c.search.try(opposite)
	here, known := dynamicFiles(c)
	there, _ := dynamicFiles(other)
	switch {
	case !known && sorted:
		return "one writer for each partition, since their number is unknown"
	case !known:
		return "few enough writers to need no extra shuffle"
	case sorted && here >= there && other.score[outOfMemory]+other.score[mayBeKilled] > c.score[outOfMemory]+c.score[mayBeKilled]:
		return "a task then has one file open at a time, and not more than its memory holds"
	case sorted:
		return sprintf("one writer for each partition: %s instead of %s", countText(here, "file"), humanize.Comma(there))
	case other.score[wrongFileSizes] > c.score[wrongFileSizes] || other.score[exposedToSkew] > c.score[exposedToSkew]:
		return sprintf("sorting could put a whole large partition into one file; without it the job creates %s", countText(here, "file"))
	}
	return sprintf("%s created, which needs no extra shuffle", countText(here, "file"))
}

// dynamicFiles returns the files that dynamic inserts create, and whether all are counted.
func dynamicFiles(c *candidate) (files int64, known bool) {
	known = true
	for _, f := range c.forecasts {
		known = known && (!f.statement.dynamic() || f.allCounted())
		for i, write := range f.writes {
			if f.statement.Inserts[i].Dynamic() {
				files += write.Created.Expected
			}
		}
	}
	return files, known
}
