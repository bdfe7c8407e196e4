package split

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// The weight of ORC whose footer Hive reads cannot be seen in a listing. The
// range assumes that it is within these factors of footerWeight, unless
// Grouping.RawRatioDoubt gives another.
const (
	doubtWithRawRatio    = 4
	doubtWithoutRawRatio = 100
)

// doubt is everything that the unknowns leave open about one vertex.
type doubt struct {
	finest, coarsest   []cutter // by directory
	lightest, heaviest float64  // what a byte of ORC may weigh
	lowLimit, topLimit int64    // what a task's weight may be limited to
	mostAimedAt        int64
	emptyWeight        float64

	fewest, most float64 // tasks that the pieces fill
	pieces       bounds
}

// bounds holds for every placement of the blocks, and for any number of slots
// if they are unknown.
func (v *Grouper) bounds(g Grouping, cl Cluster) bounds {
	d := v.newDoubt(g, cl)
	for i := range v.inputs {
		d.addDir(v.inputs[i], &d.finest[i], &d.coarsest[i])
	}
	b := bounds{max(atLeast(d.fewest), min(d.pieces.low, 1)), d.pieces.high}
	if v.order.manyPools {
		return b // each piece may be a batch of its own
	}
	// Beside the tasks that the pieces fill, each node and each rack may leave
	// one undersized task, and so may the empty files, which are on neither.
	undersized := int64(1)
	if !cl.oneNode() {
		undersized = plus(cl.mostNodes(), cl.mostRacks())
		if d.lightest < d.heaviest {
			undersized = plus(undersized, cl.mostNodes())
		}
	}
	if slices.ContainsFunc(v.inputs, func(in input) bool { return in.sums.empties > 0 }) {
		undersized = plus(undersized, 2)
	}
	// Tez leaves the pieces ungrouped when it aims at as many tasks.
	b.high = min(b.high, max(plus(atMost(d.most), undersized), d.mostAimedAt))
	return b
}

func (v *Grouper) newDoubt(g Grouping, cl Cluster) *doubt {
	d := &doubt{lightest: 1, heaviest: 1, emptyWeight: float64(g.emptyWeight())}
	if cl.Slots > 0 {
		d.finest = v.cutters(g.wantedPieces(cl.Slots), g, cl)
		d.coarsest = d.finest
	} else {
		d.finest, d.coarsest = v.cutters(unlimited, g, cl), v.cutters(0, g, cl)
	}
	if slices.ContainsFunc(d.finest, func(c cutter) bool { return c.byFooter }) {
		factor := float64(doubtWithoutRawRatio)
		if g.RawRatio > 0 {
			factor = doubtWithRawRatio
		}
		factor = positiveOr(g.RawRatioDoubt, factor)
		d.lightest, d.heaviest = min(1, g.footerWeight()/factor), max(1, g.footerWeight()*factor)
	}
	var light, heavy int64
	for i, in := range v.inputs {
		low, high := in.sums.bytes, in.sums.bytes
		if c := &d.finest[i]; !c.orc {
			low = plus(low, times(in.sums.empties, g.emptyWeight()))
			high = low
		} else if c.byFooter {
			low, high = truncate(float64(low)*d.lightest), truncate(float64(high)*d.heaviest)
		}
		light, heavy = plus(light, low), plus(heavy, high)
	}
	var wanted int64
	if cl.Slots > 0 && !v.order.manyPools {
		wanted = g.wantedTasks(cl.Slots, v.order.bytes, v.order.bytes)
	}
	d.findLimits(g, wanted, light, heavy)
	return d
}

// findLimits brackets Tez's limit on a task, for a total weight from light
// to heavy. wanted is the number of tasks that Hive wants, or 0 if unknown.
func (d *doubt) findLimits(g Grouping, wanted, light, heavy int64) {
	switch {
	case g.SplitCount > 0:
		d.mostAimedAt = g.SplitCount
		d.lowLimit, d.topLimit = light/g.SplitCount, heavy/g.SplitCount
	case wanted > 0 && light == heavy:
		d.mostAimedAt = g.tasksAimedAt(wanted, light)
		d.lowLimit, d.topLimit = light/d.mostAimedAt, light/d.mostAimedAt
	case g.waivesMin:
		d.mostAimedAt = max(positiveOr(wanted, unlimited), plus(heavy/g.MaxSize, 1))
		d.lowLimit, d.topLimit = light/d.mostAimedAt, min(heavy, g.MaxSize)
	default:
		d.mostAimedAt = plus(heavy/g.MinSize, 1)
		full := light / g.MinSize
		d.lowLimit, d.topLimit = light/plus(full, 1), min(heavy, g.MaxSize)
		if light < heavy {
			// The limit dips each time that the weight passes a multiple of MinSize.
			d.lowLimit = min(d.lowLimit, g.MinSize-ceilDiv(g.MinSize, plus(full, 2)))
		}
	}
}

func (d *doubt) addDir(in input, finest, coarsest *cutter) {
	lightest, heaviest := 1.0, 1.0
	if finest.byFooter {
		lightest, heaviest = d.lightest, d.heaviest
	}
	limit := float64(max(d.lowLimit, 1))
	// add notes files that make the given pieces, none of them over longest bytes.
	add := func(pieces bounds, bytes, longest float64) {
		d.pieces = d.pieces.plus(pieces)
		d.fewest += bytes * lightest / max(float64(d.topLimit), longest*lightest)
		// A task closes when the next piece does not fit, and that piece is no
		// longer than any in it. So a task is over half full, and lacks less than
		// its longest piece.
		d.most += min(float64(pieces.high), bytes*heaviest/max(limit/2, limit-longest*heaviest))
	}
	sums := in.sums
	if !finest.orc && sums.empties > 0 {
		add(exactly(sums.empties), float64(sums.empties)*d.emptyWeight, d.emptyWeight)
	}
	if sums.bytes == 0 {
		return
	}
	// Where all files are small beside a task, their totals say nearly as much.
	const small = 1.0 / 32
	uncut := finest.pieces(hive.NewFile(sums.longest, true)).high == 1
	if uncut && float64(sums.longest)*heaviest <= small*float64(d.lowLimit) {
		add(exactly(sums.files-sums.empties), float64(sums.bytes), float64(sums.longest))
		return
	}
	// Where each file is one piece that a task can hold, only the most tasks depend on the single sizes.
	if uncut && in.List != nil && float64(sums.longest)*lightest <= float64(d.topLimit) {
		d.pieces = d.pieces.plus(exactly(sums.files - sums.empties))
		d.fewest += float64(sums.bytes) * lightest / float64(d.topLimit)
		d.most += mostTasksOf(in.List, limit/heaviest)
		return
	}
	in.eachFile(func(count int64, f hive.File) {
		if f.Bytes() > 0 {
			pieces := bounds{times(count, coarsest.pieces(f).low), times(count, finest.pieces(f).high)}
			add(pieces, float64(count)*float64(f.Bytes()), float64(coarsest.longestPiece(f)))
		}
	})
}

// mostTasksOf is the hot loop. It sums what add would for each file, where a task takes so many bytes.
func mostTasksOf(list []hive.File, limit float64) (tasks float64) {
	half := truncate(math.Ceil(limit / 2))
	for _, f := range list {
		if size := f.Bytes(); size < half {
			tasks += float64(size) / (limit - float64(size))
		} else {
			tasks++
		}
	}
	return tasks
}
