package split

import (
	"math"
	"slices"
)

// Grouping holds the tez.grouping.* settings and the split sizes that act
// before them. Zero means the default.
type Grouping struct {
	MinSize, MaxSize, SplitCount int64
	Waves                        float64
	// MinSplit and MaxSplit are mapreduce.input.fileinputformat.split.minsize and maxsize.
	MinSplit, MaxSplit int64
	// DFSBlockBytes is dfs.blocksize, for files that are not on HDFS.
	DFSBlockBytes int64
	// Hive1 is set for Hive 1, which gives Tez the pieces as they are listed, with their own sizes and hosts.
	Hive1 bool
	// Hive4 is set for Hive 4, which rounds Waves down when it cuts files.
	Hive4 bool
	// ORCStrategy is as in FileSizes.
	ORCStrategy string
	// ColumnShare is the share of an ORC file's raw data that the query reads; 0 means all.
	ColumnShare float64
	// RawRatio is an ORC table's rawDataSize over its totalSize; 0 means unknown.
	RawRatio float64
	// RawRatioDoubt is the factor by which the ratio may be out, either way.
	// 0 means 4, or 100 where RawRatio is unknown.
	RawRatioDoubt float64

	waivesMin bool
}

// TypicalSlots is the slot count behind Group's expected figure when Cluster
// gives none. It is a convention, not a measurement: a queue with 400 GB free
// for containers of 4 GB.
const TypicalSlots = 100

// Defaults of tez.grouping.*.
const (
	defaultMinGroup = 50 << 20
	defaultMaxGroup = 1 << 30
	defaultWaves    = 1.7
)

// emptyWeight returns what Hive tells Tez that an empty piece weighs.
func (g Grouping) emptyWeight() int64 {
	if g.Hive1 {
		return 1
	}
	return math.MaxInt32
}

func (g Grouping) inForce(cl Cluster) Grouping {
	g.MinSize = positiveOr(g.MinSize, defaultMinGroup)
	g.MaxSize = max(positiveOr(g.MaxSize, defaultMaxGroup), g.MinSize)
	g.Waves = positiveOr(g.Waves, defaultWaves)
	g.waivesMin = g.Hive1 && cl.SingleHost
	if g.MinSplit <= 1 {
		// Hive looks at dfs.blocksize here, wherever the files are.
		block := cl.blockBytes()
		if cl.SingleHost {
			block = positiveOr(g.DFSBlockBytes, hdfsBlockBytes)
		}
		g.MinSplit = min(block/2, g.MinSize)
	}
	return g
}

// wantedPieces returns the number of splits that Hive asks the input format for.
func (g Grouping) wantedPieces(slots int) int64 {
	if g.Hive4 {
		return times(int64(slots), truncate(g.Waves))
	}
	return truncate(float64(float32(slots) * float32(g.Waves)))
}

// wantedTasks returns a batch's share of the slots, in Java's single precision.
func (g Grouping) wantedTasks(slots int, bytes, allBytes int64) int64 {
	share := float32(slots) * float32(g.Waves) * float32(bytes) / float32(max(allBytes, 1))
	return min(max(1, truncate(float64(share))), math.MaxInt32)
}

// tasksAimedAt applies Tez's size limits to the number of tasks that Hive
// wants. Tez waives MinSize for pieces on "localhost", a location that
// only Hive 1 lets it see.
func (g Grouping) tasksAimedAt(wanted, weight int64) int64 {
	switch each := weight / wanted; {
	case g.SplitCount > 0:
		return g.SplitCount
	case each > g.MaxSize:
		return plus(weight/g.MaxSize, 1)
	case each < g.MinSize && !g.waivesMin:
		return plus(weight/g.MinSize, 1)
	}
	return wanted
}

// Group predicts the tasks of one map vertex on Tez. To try several settings on
// the same directories, use a Grouper.
func Group(dirs []Dir, g Grouping, cl Cluster) Result { return NewGrouper(dirs).Group(g, cl) }

// Grouper predicts the tasks of one map vertex on Tez. Hive sorts the pieces by
// size before it groups them, so one task reads from all over the listing; a
// Grouper keeps that order between calls. It is not safe for concurrent use.
type Grouper struct {
	dirs   []Dir
	inputs []input
	order  order
	spare  []Part
	allORC bool
	// cuts holds the cutters under cutUnder, by the number of pieces wanted. Few of the settings that are tried change them.
	cuts     map[int64][]cutter
	cutUnder cutting
}

// cutting is all else that decides the cutters.
type cutting struct {
	FileSizes
	blockBytes, orcPieceBytes int64
	singleHost                bool
}

// NewGrouper returns a Grouper for dirs, which must not change while it is in use.
func NewGrouper(dirs []Dir) *Grouper {
	v := &Grouper{dirs: dirs, inputs: make([]input, len(dirs)), allORC: true, cuts: map[int64][]cutter{}}
	for i := range dirs {
		v.inputs[i] = newInput(dirs, int32(i))
		v.allORC = v.allORC && dirs[i].Format.orc()
		v.order.manyPools = v.order.manyPools || dirs[i].Pool != dirs[0].Pool
	}
	return v
}

// Recycle lets the next call of Group overwrite r.Parts, which can take 24
// bytes for each file.
func (v *Grouper) Recycle(r Result) {
	if cap(r.Parts) > cap(v.spare) {
		v.spare = r.Parts
	}
}

// Group predicts the tasks under the given settings. The figure is exact on a
// single host whose Slots are given, but for ORC files whose footers Hive
// reads. It does not foresee what a filter or dynamic pruning rules out.
func (v *Grouper) Group(g Grouping, cl Cluster) Result { return v.group(g, cl, false) }

// Lump is Group for a caller that does not tell the directories apart: a Part
// may name any of its task's directories. It spares a walk of every file.
func (v *Grouper) Lump(g Grouping, cl Cluster) Result { return v.group(g, cl, true) }

func (v *Grouper) group(g Grouping, cl Cluster, lumped bool) Result {
	g = g.inForce(cl)
	slots := positiveOr(cl.Slots, positiveOr(cl.SlotsExpected, TypicalSlots))
	cuts := v.cutters(g.wantedPieces(slots), g, cl)
	v.order.update(v.inputs, cuts, g.Hive1)

	if !lumped && cap(v.spare) < len(v.order.keys) {
		v.spare = make([]Part, 0, len(v.order.keys)+len(v.dirs))
	}
	p := newPacker(newTally(v.dirs, v.spare), &v.order, cuts, g)
	v.spare, p.lumped = nil, lumped && !v.order.overflows()
	for _, b := range v.order.batches {
		weight := p.weigh(b)
		tasks := g.tasksAimedAt(g.wantedTasks(slots, b.bytes, v.order.bytes), weight)
		p.limit = 0
		if tasks < b.pieces {
			p.limit = weight / tasks
			if cl.manyNodes() && len(v.order.batches) <= mostSampledPools {
				p.limit = likelyLimit(b.pieces, weight, p.limit, cl)
			}
		}
		p.pack(b)
	}

	known := exactly(p.tasks)
	if !v.certain(cl) {
		known = v.bounds(g, cl)
	}
	weightInDoubt := (g.RawRatio == 0 || g.RawRatioDoubt > doubtWithRawRatio) && slices.ContainsFunc(cuts, func(c cutter) bool { return c.byFooter })
	if cl.Slots > 0 && !weightInDoubt {
		known = cl.likely(known, p.tasks, v.dirs)
	}
	if cl.IdleSlots > cl.Slots {
		idle := cl
		idle.Slots = cl.IdleSlots
		other := v.bounds(g, idle)
		known = bounds{min(known.low, other.low), max(known.high, other.high)}
	}
	r := p.result(known.inHive())
	r.Spread, r.ExpectedSpread = v.spread(r, cl, lumped)
	return r
}

func (v *Grouper) cutters(wanted int64, g Grouping, cl Cluster) []cutter {
	under := cutting{FileSizes{Min: g.MinSplit, Max: g.MaxSplit, ORCStrategy: g.ORCStrategy}, cl.blockBytes(), cl.ORCPieceBytes, cl.SingleHost}
	if v.allORC {
		under.Min = max(under.Min, under.blockBytes) // ORC heeds no minimum below a block.
	}
	if under != v.cutUnder {
		clear(v.cuts)
		v.cutUnder = under
	}
	if v.cuts[wanted] == nil {
		v.cuts[wanted] = cutters(v.inputs, wanted, under.FileSizes, cl)
	}
	return v.cuts[wanted]
}

// certain reports whether the expected case is the only one.
func (v *Grouper) certain(cl Cluster) bool {
	return cl.oneNode() && cl.Slots > 0 && !slices.ContainsFunc(v.inputs, func(in input) bool {
		// On HDFS an empty file is on no node, so it is grouped apart.
		return in.Format.orc() || !cl.SingleHost && in.sums.empties > 0
	})
}

func (v *Grouper) spread(r Result, cl Cluster, lumped bool) (worst, expected float64) {
	if r.MaxFiles > 1 && slices.ContainsFunc(v.dirs, func(d Dir) bool { return d.List == nil && d.Files > 1 }) {
		// Real files differ in size, so the sort shuffles them.
		return math.Inf(1), float64(r.Tasks.Expected)
	}
	worst, expected = cl.spread()
	if lumped || int64(len(r.Parts)) > 2*(int64(len(v.dirs))+r.Tasks.Expected) {
		expected = 1 // Parts has no order left to lose
	}
	return worst, expected
}

// likelyLimit returns the weight at which tasks must close on one node to be
// as many as on the cluster.
func likelyLimit(pieces, weight, limit int64, cl Cluster) int64 {
	extra := extraTasks(pieces, weight, limit, cl, func(l layout) [][]int32 { return l.group(limit) })
	if extra <= 0 {
		return limit
	}
	shortfall := min(weight/pieces, limit) / 2
	tasks := plus(ceilDiv(weight, limit-shortfall), extra)
	return min(plus(ceilDiv(weight, tasks), shortfall), limit)
}
