package sim

import (
	"cmp"
	"math"

	"github.com/hiveset/hiveset/hive"
)

// target is the partitions that an insert writes, sorted into groups by the
// source partitions that feed them.
type target struct {
	hive.Insert
	buckets float64
	sinks   []fileSink
	groups  []group
	// partitions is 1 for a static insert.
	partitions span
	// shrinks is true where any row may be dropped on the way.
	shrinks bool
	// aggregates is true where a GROUP BY makes the rows.
	aggregates bool
	// recurs is true where past runs agree on what it writes.
	recurs bool
	// scattered is true where the last run spread each partition's rows over its writers.
	scattered bool
}

// group is the partitions that share their fixed columns.
type group struct {
	// partitions counts them, and classes describes them.
	partitions span
	classes    []class
}

// class is some partitions of a group that are taken to be alike.
type class struct {
	count span
	// share is the fraction of the group's rows that each has.
	share float64
	// measured is true where share is, by a probe or in past runs.
	measured bool
	// probed is nil unless a probe counted the partition's rows.
	probed *hive.ProbedPartition
}

func newTarget(job *hive.Job, index int, insert hive.Insert) *target {
	t := &target{Insert: insert, partitions: exactly(1)}
	if insert.Table != nil {
		t.buckets = float64(insert.Table.Buckets)
	}
	groups := job.Groups(index, len(insert.DynamicColumns))
	members := groups.Members
	for at, stage := range job.Plan.Stages {
		for _, sink := range stage.Sinks {
			if sink.Insert != index {
				continue
			}
			t.sinks, members = append(t.sinks, fileSink{Sink: sink, stage: at, members: members[:len(sink.Feeds)]}), members[len(sink.Feeds):]
			for _, feed := range sink.Feeds {
				t.shrinks, t.aggregates = t.shrinks || feed.Shrinks, t.aggregates || feed.Lineage != nil && feed.Lineage.Grouped
			}
		}
	}
	t.groups = make([]group, groups.Count())
	if insert.Dynamic() {
		t.partitions, t.scattered = spanOf(insert.Partitions), wereScattered(insert.History.Runs)
	}
	t.recurs = t.pastBytes() != nil
	switch {
	case insert.Evidence == hive.ByProbe && t.placeProbed(groups):
	case (insert.Evidence == hive.ByHistory || insert.Evidence.Hint()) && len(insert.History.Runs) > 0:
		t.spreadAsBefore()
	default:
		t.spreadEvenly()
	}
	return t
}

func (t *target) spreadEvenly() {
	each := t.partitions.scaled(1 / float64(max(len(t.groups), 1)))
	classes := []class{{count: each, share: 1 / max(each.expected, 1)}}
	for i := range t.groups {
		t.groups[i] = group{each, classes}
	}
}

// mostRanks bounds the classes of one write.
const mostRanks = 10_000

// spreadAsBefore gives each group's partitions the shares that past runs gave theirs.
func (t *target) spreadAsBefore() {
	each := t.partitions.scaled(1 / float64(len(t.groups)))
	if t.partitions.expected > mostRanks || each.expected < 1 {
		t.spreadEvenly()
		return
	}
	var classes []class
	for rank, share := range pastShares(t.History.Runs, int(math.Round(each.expected))) {
		classes = append(classes, class{count: span{min(max(each.low-float64(rank), 0), 1), 1, 1}, share: share, measured: true})
	}
	// Any that the past has not seen are taken to be small.
	classes[len(classes)-1].count.high += max(each.high-float64(len(classes)), 0)
	for i := range t.groups {
		t.groups[i] = group{each, classes}
	}
}

// mostGroups returns the most rows that aggregates let through, or 0 for no bound.
func (t *target) mostGroups() (groups float64) {
	for _, rows := range t.Rows {
		if rows.Groups.High == 0 {
			return 0
		}
		groups += float64(rows.Groups.High)
	}
	return groups
}

// placeProbed gives each probed partition a class of its own, and reports
// whether each one's group was found.
func (t *target) placeProbed(groups *hive.Groups) bool {
	// A partition's share follows its bytes, where the probe has measured those.
	weight := func(probed *hive.ProbedPartition) float64 { return float64(cmp.Or(probed.Bytes, probed.Rows)) }
	weights := make([]float64, len(t.groups))
	for i := range t.Probed.Partitions {
		probed := &t.Probed.Partitions[i]
		if len(probed.Values) != len(groups.Fixed) {
			return false
		}
		at, ok := groups.Find(probed.Values)
		if !ok {
			return false
		}
		g := &t.groups[at]
		g.partitions, g.classes = g.partitions.plus(exactly(1)), append(g.classes, class{count: exactly(1), measured: true, probed: probed})
		weights[at] += weight(probed)
	}
	for at, g := range t.groups {
		for i := range g.classes {
			g.classes[i].share = weight(g.classes[i].probed) / max(weights[at], 1)
		}
	}
	return len(t.Probed.Partitions) > 0 || t.Partitions.High == 0
}
