package count

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// history is what is known of the runs that wrote a target: from its partitions, or from watching them.
type history struct {
	// Runs holds the latest few, the oldest first.
	Runs []hive.PastRun
	// Units is how many such runs today's stands for, as a backfill of three days stands for three.
	Units int64
	// InputBytes is what today's run reads of the table that PastRun.InputBytes is of.
	InputBytes int64
	// Watched is true where Runs are the statement's own, and PlanChanged where they ran under another plan.
	Watched, PlanChanged bool
	// Others is true where Runs wrote under other names than today's, such as another country's, and may be of other data.
	Others bool
	// Named counts the partitions of the last few days, or whatever stands for days, where their files cannot be seen.
	Named []int64
	// Kill is the write of the last watched run, if a limit killed that.
	Kill *hive.RunWrite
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
func (h history) Partitions() (hive.Range, bool) {
	if h.Watched {
		return h.scaled(func(run hive.PastRun) int64 { return int64(len(run.Partitions)) }, partitionGrowth), true
	}
	counts := h.counts()
	if len(counts) < 2 || h.Others || slices.Max(counts) > countsAgree*slices.Min(counts)+1 {
		return hive.Range{}, false
	}
	each := around(counts)
	each.Low = max(each.Low, 1)
	return hive.Range{Low: each.Low * h.Units, Expected: each.Expected * h.Units, High: each.High * h.Units}, true
}

// roughPartitions is Partitions for one run, or for several that differ: as
// many as the greatest had, and as many fewer or more as a run that agrees with one of them may have.
func (h history) roughPartitions() (hive.Range, bool) {
	counts := h.counts()
	for _, count := range h.Named {
		counts = append(counts, float64(count))
	}
	if len(counts) == 0 {
		return hive.Range{}, false
	}
	least, most := max(math.Ceil((slices.Min(counts)-1)/countsAgree), 1), slices.Max(counts)
	return hive.Range{Low: int64(least) * h.Units, Expected: int64(most) * h.Units, High: int64(countsAgree*most+1) * h.Units}, true
}

// counts returns each run's partitions, or nil if today's input is far larger than theirs.
func (h history) counts() (counts []float64) {
	var mostInput int64
	for _, run := range h.Runs {
		counts, mostInput = append(counts, float64(len(run.Partitions))), max(mostInput, run.InputBytes)
	}
	if len(counts) > 0 && h.measuresInput() && h.InputBytes/h.Units > likeInput*mostInput {
		return nil
	}
	return counts
}

// Bytes returns how much today's run writes, or false unless the runs were watched, several agree, or the input of a lone one is known.
// With aggregates set, the output need not grow with the input.
func (h history) Bytes(aggregates bool) (hive.Range, bool) {
	switch scalable := h.Watched || len(h.Runs) == 1 && h.measuresInput(); {
	case scalable && aggregates:
		return h.scaled(hive.PastRun.Bytes, groupGrowth), true
	case scalable:
		return h.scaled(hive.PastRun.Bytes, rowGrowth), true
	}
	var same, scaled []float64
	for _, run := range h.Runs {
		same = append(same, float64(run.Bytes())*float64(h.Units))
		scaled = append(scaled, float64(run.Bytes())*float64(h.InputBytes)/float64(max(run.InputBytes, 1)))
	}
	switch {
	case len(h.Runs) < 2, h.Others && !h.measuresInput():
		return hive.Range{}, false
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
	return hive.Range{Low: min(likely.Low, other.Low), Expected: likely.Expected, High: max(likely.High, other.High)}, min(spread(same), spread(scaled)) <= sizesAgree
}

func (h history) measuresInput() bool {
	return h.InputBytes > 0 && !slices.ContainsFunc(h.Runs, func(run hive.PastRun) bool { return run.InputBytes == 0 })
}

func spread(figures []float64) float64 { return slices.Max(figures) / max(slices.Min(figures), 1) }

// around returns the median of some figures, in a range that their spread suggests.
func around(figures []float64) hive.Range {
	sorted := slices.Sorted(slices.Values(figures))
	least, most := sorted[0], sorted[len(sorted)-1]
	margin := max(most-least, leastMargin*most)
	if len(sorted) == 2 {
		margin *= 2 // Two runs show little of the spread.
	}
	whole := func(x float64) int64 { return int64(min(x, hive.MostBytes)) }
	return hive.Range{Low: whole(math.Ceil(max(least-margin, least/2))), Expected: whole(sorted[len(sorted)/2]), High: whole(math.Ceil(most + margin))}
}

// forRules returns what the simulation goes by.
func (h history) forRules() hive.History {
	agreed := func(bytes hive.Range, agree bool) *hive.Range {
		if !agree {
			return nil
		}
		return &bytes
	}
	return hive.History{Runs: h.Runs, Watched: h.Watched, Bytes: agreed(h.Bytes(false)), GroupedBytes: agreed(h.Bytes(true))}
}
