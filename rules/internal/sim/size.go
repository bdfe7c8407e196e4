package sim

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// The origins of a size, from the most trustworthy to the least.
const (
	FromInput   hive.SizeOrigin = "the input"
	FromHistory hive.SizeOrigin = "history"
	FromProbe   hive.SizeOrigin = "--probe"
	// FromProbedText is for rows whose text a probe has measured, in a format that packs them by an assumed ratio.
	FromProbedText hive.SizeOrigin = "--probe and an assumed compression"
	FromStatistics hive.SizeOrigin = "statistics"
)

// sizeOf returns a write's bytes from the best evidence, given those that fixed ratios make of its input.
func (s *simulation) sizeOf(t *target, byRatios span) (span, hive.SizeOrigin) {
	if byRatios.exact() {
		return byRatios, FromInput
	}
	var probed float64
	for _, partition := range t.Probed.Partitions {
		probed += float64(partition.Rows)
	}
	to, past := s.encodingOfTarget(t), t.pastBytes()
	if t.Probed.Columns != nil {
		width := s.assumed.probedRow(t.Probed, to, t.Table)
		switch asInSource, copied := s.copiedRow(t, probed); {
		case width.firm():
			return width.all.scaled(probed), FromProbe
		case past != nil: // It shows how well the rows compress.
		case copied:
			return asInSource.scaled(probed), FromProbedText
		default:
			return width.all.scaled(probed), FromProbedText
		}
	}
	if past != nil {
		return spanOf(*past), FromHistory
	}
	var feeds []hive.Feed
	for _, sink := range t.sinks {
		feeds = append(feeds, sink.Feeds...)
	}
	if len(t.Rows) == 0 || len(t.Rows) > len(feeds) {
		return byRatios, hive.SizeAssumed
	}
	var size rowWidth
	for i, rows := range t.Rows {
		count, counted := s.assumed.rowCount(rows)
		if t.Evidence == hive.ByProbe && len(t.Rows) == 1 && (counted || rows.Scanned > 0) {
			count, counted = exactly(probed), true
		}
		if !counted {
			return byRatios, hive.SizeAssumed
		}
		width := s.describedRow(rows, feeds[i], t, count.expected)
		if asInSource, copied := s.copiedRow(t, 0); copied {
			width.all = asInSource
		}
		size = rowWidth{size.all.plus(count.times(width.all)), size.assumed + count.expected*width.assumed}
	}
	if !size.firm() {
		return size.all, hive.SizeAssumed
	}
	return size.all, FromStatistics
}

// packedFileBytes is the size, for each column, from which a file's header, index and footer count for little.
const packedFileBytes = 4 << 10

// copiedRow returns the size of a source's row, for a write that copies whole rows within one compressed format.
// Nothing else tells how well they compress. A probe has counted so many, or 0.
func (s *simulation) copiedRow(t *target, probed float64) (span, bool) {
	if len(t.sinks) != 1 || len(t.sinks[0].Feeds) != 1 {
		return span{}, false
	}
	feed, to := t.sinks[0].Feeds[0], s.encodingOfTarget(t)
	if len(feed.Scans) != 1 || feed.Lineage == nil || feed.Lineage.Grouped || to.format != hive.ORC && !to.compressed {
		return span{}, false
	}
	input := s.job.Inputs[feed.Scans[0]]
	var rows float64
	if len(t.Rows) == 1 {
		rows = float64(t.Rows[0].Scanned)
	}
	if probed > 0 && !feed.Shrinks && !feed.Grows {
		rows = probed
	}
	kept := func(name string) bool {
		column := hive.Column{Scan: feed.Scans[0], Name: name}
		return slices.Contains(feed.Lineage.Stored, column) ||
			slices.ContainsFunc(feed.Columns, func(value hive.Expr) bool { return value.Text == column.Expr().Text })
	}
	dropsOne := slices.ContainsFunc(input.Table.Columns, func(name string) bool { return !kept(name) })
	files, bytes, _ := input.Totals()
	if rows == 0 || encodingOf(input) != to || dropsOne || slices.Contains(feed.Lineage.Stored, hive.Column{}) ||
		bytes < files*int64(len(input.Table.Columns))*packedFileBytes {
		return span{}, false
	}
	return s.shape.scanBytes[feed.Scans[0]].scaled(1 / rows).times(s.assumed.CopiedRow.span()), true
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
