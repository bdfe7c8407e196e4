package hive

import (
	"math"
	"slices"
)

// History is what is known of the runs that wrote a target: from its partitions, or from watching them.
type History struct {
	// Runs holds the latest few, the oldest first.
	Runs []PastRun
	// Units is how many such runs today's stands for, as a backfill of three days stands for three.
	Units int64
	// InputBytes is what today's run reads of the table that PastRun.InputBytes is of.
	InputBytes int64
	// Watched is true where Runs are the statement's own, and PlanChanged where they ran under another plan.
	Watched, PlanChanged bool
	// Kill is the write of the last watched run, if a limit killed that.
	Kill *RunWrite
}

// PastRun is the partitions that one run wrote.
type PastRun struct {
	// InputBytes is the size of the source partitions that it read; 0 is unknown.
	InputBytes int64 `json:"input_bytes,omitempty"`
	// Units is History.Units on its day; 0 is one.
	Units int64 `json:"units,omitempty"`
	// Partitions has totals alone, the largest first.
	Partitions []Contents `json:"partitions"`
}

// Bytes sums the run's output.
func (r PastRun) Bytes() (bytes int64) {
	for _, partition := range r.Partitions {
		bytes += partition.Bytes
	}
	return bytes
}

const (
	// Runs agree if the greatest figure is at most so many times the least.
	countsAgree, sizesAgree = 1.5, 2
	// Today's figure may lie outside theirs by their whole spread, or else by this fraction.
	leastMargin = 0.1
	// Today's input is like theirs up to so many times the largest.
	likeInput = 2
)

// Partitions returns how many partitions today's run writes, or false unless
// the runs were watched, or several agree and today's input is like theirs.
func (h History) Partitions() (Range, bool) {
	if h.Watched {
		return h.scaled(func(run PastRun) int64 { return int64(len(run.Partitions)) }, partitionGrowth), true
	}
	counts := h.counts()
	if len(counts) < 2 || slices.Max(counts) > countsAgree*slices.Min(counts)+1 {
		return Range{}, false
	}
	each := around(counts)
	each.Low = max(each.Low, 1)
	return Range{each.Low * h.Units, each.Expected * h.Units, each.High * h.Units}, true
}

// RoughPartitions is Partitions for one run, or for several that differ: as
// many as the greatest had, or as many more as runs that agree may have.
func (h History) RoughPartitions() (Range, bool) {
	counts := h.counts()
	if len(counts) == 0 {
		return Range{}, false
	}
	most := slices.Max(counts)
	return Range{1, int64(most) * h.Units, int64(countsAgree*most+1) * h.Units}, true
}

// counts returns each run's partitions, or nil if today's input is far larger than theirs.
func (h History) counts() (counts []float64) {
	var mostInput int64
	for _, run := range h.Runs {
		counts, mostInput = append(counts, float64(len(run.Partitions))), max(mostInput, run.InputBytes)
	}
	if len(counts) > 0 && h.measuresInput() && h.InputBytes/h.Units > likeInput*mostInput {
		return nil
	}
	return counts
}

// Bytes returns how much today's run writes, or false unless the runs were watched or several agree.
// With aggregates set, the output need not grow with the input.
func (h History) Bytes(aggregates bool) (Range, bool) {
	switch {
	case h.Watched && aggregates:
		return h.scaled(PastRun.Bytes, groupGrowth), true
	case h.Watched:
		return h.scaled(PastRun.Bytes, rowGrowth), true
	}
	var same, scaled []float64
	for _, run := range h.Runs {
		same = append(same, float64(run.Bytes())*float64(h.Units))
		scaled = append(scaled, float64(run.Bytes())*float64(h.InputBytes)/float64(max(run.InputBytes, 1)))
	}
	switch {
	case len(h.Runs) < 2:
		return Range{}, false
	case !h.measuresInput():
		return around(same), spread(same) <= sizesAgree
	case !aggregates:
		return around(scaled), spread(scaled) <= sizesAgree
	}
	// The groups may all be there already, or may keep pace with the rows.
	likely, other := around(scaled), around(same)
	if spread(same) < spread(scaled) {
		likely, other = other, likely
	}
	return Range{min(likely.Low, other.Low), likely.Expected, max(likely.High, other.High)}, min(spread(same), spread(scaled)) <= sizesAgree
}

func (h History) measuresInput() bool {
	return h.InputBytes > 0 && !slices.ContainsFunc(h.Runs, func(run PastRun) bool { return run.InputBytes == 0 })
}

func spread(figures []float64) float64 { return slices.Max(figures) / max(slices.Min(figures), 1) }

// around returns the median of some figures, in a range that their spread suggests.
func around(figures []float64) Range {
	sorted := slices.Sorted(slices.Values(figures))
	least, most := sorted[0], sorted[len(sorted)-1]
	margin := max(most-least, leastMargin*most)
	if len(sorted) == 2 {
		margin *= 2 // Two runs show little of the spread.
	}
	whole := func(x float64) int64 { return int64(min(x, MostBytes)) }
	return Range{whole(math.Ceil(max(least-margin, least/2))), whole(sorted[len(sorted)/2]), whole(math.Ceil(most + margin))}
}
