package sim

import "github.com/hiveset/hiveset/hive"

// The origins of a size, from the most trustworthy to the least.
const (
	FromInput      hive.SizeOrigin = "the input"
	FromHistory    hive.SizeOrigin = "history"
	FromProbe      hive.SizeOrigin = "--probe"
	FromStatistics hive.SizeOrigin = "statistics"
)

// sizeOf returns a write's bytes from the best evidence, given those that fixed ratios make of its input.
func (s *simulation) sizeOf(t *target, byRatios span) (span, hive.SizeOrigin) {
	if byRatios.exact() {
		return byRatios, FromInput
	}
	if past := t.pastBytes(); past != nil {
		return spanOf(*past), FromHistory
	}
	var probed float64
	for _, partition := range t.Probed {
		probed += float64(partition.Rows)
	}
	var size span
	origin := FromStatistics
	for _, rows := range t.Rows {
		count, counted := s.assumed.rowCount(rows)
		if t.Evidence == hive.ByProbe && len(t.Rows) == 1 {
			count, counted, origin = exactly(probed), true, FromProbe
		}
		width, described := s.assumed.rowBytes(rows.Columns, s.encodingOfTarget(t), t.Table, count.expected)
		// A few groups are few bytes, however wide.
		if !counted || !described && count.high*width.high >= byRatios.expected {
			return byRatios, hive.SizeAssumed
		}
		size = size.plus(count.times(width))
	}
	if len(t.Rows) == 0 {
		return byRatios, hive.SizeAssumed
	}
	return size, origin
}

// rowCount returns how many rows a feed brings, or false if statistics do not tell.
func (a *Assumptions) rowCount(rows hive.Rows) (count span, ok bool) {
	count = exactly(float64(rows.Scanned))
	if rows.Filtered {
		count = count.scaled(rows.Kept).times(a.FilterEstimate.span()).atMost(count)
	}
	if rows.Joined {
		count = count.times(a.LookupMatches.span())
	}
	if rows.Multiplied {
		count = count.times(a.JoinGrowth.span())
		count.low = 0
	}
	switch groups := spanOf(rows.Groups); {
	case !rows.Grouped:
		ok = rows.Scanned > 0
	case rows.Scanned == 0:
		count, ok = span{0, groups.expected, groups.high}, groups.high > 0
	default:
		// The keys may go together, as a city and its country do, and then the largest decides.
		count = span{min(groups.low, count.low), occupied(groups.expected, count.expected), min(groups.high, count.high)}
		ok = groups.high > 0
	}
	if limit := float64(rows.Limit); limit > 0 && ok {
		count = count.atMost(exactly(limit))
	}
	return count, ok
}
