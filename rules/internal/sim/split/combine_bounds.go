package split

import (
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// census sums up one pool's pieces. A piece counts as no longer than the
// maximum split, since it closes its task either way.
type census struct {
	pieces, bytes     int64
	closers           int64 // pieces that fill a task alone
	shortest, longest int64
	squares           float64 // sum of the squared sizes
	hasEmpty          bool
}

func (m *combiner) count(pool []int32) census {
	c := census{shortest: unlimited}
	note := func(count int64, f hive.File) {
		switch size := f.Bytes(); {
		case size == 0:
			c.hasEmpty = m.sizes.PlainHadoop
		case m.uncut(f):
			c.note(count, size, m.sizes.Max)
		default:
			c.noteBlocks(count*(size/m.blockBytes), m.blockBytes, m.sizes.Max)
			c.noteBlocks(count, size%m.blockBytes, m.sizes.Max)
		}
	}
	small := min(m.sizes.Max-1, m.blockBytes)
	for _, dir := range pool {
		d := &m.dirs[dir]
		if d.allSmall(small) {
			c.noteTotals(d.summed)
			continue
		}
		for list := d.List; len(list) > 0; {
			if list = list[c.noteSmallFiles(list, small):]; len(list) > 0 {
				note(1, list[0])
				list = list[1:]
			}
		}
		d.equalFiles(note)
		if m.hasStandIn(d) {
			note(1, standIn)
		}
	}
	return c
}

// noteSmallFiles notes files from the front of list while they hold from 1 to
// limit bytes, and returns how many.
func (c *census) noteSmallFiles(list []hive.File, limit int64) int {
	taken := slices.IndexFunc(list, func(f hive.File) bool { return f.Bytes() == 0 || f.Bytes() > limit })
	if taken < 0 {
		taken = len(list)
	}
	c.noteTotals(totalsOf(list[:taken]))
	return taken
}

func (c *census) noteTotals(t totals) {
	c.pieces, c.bytes, c.squares = plus(c.pieces, t.files), plus(c.bytes, t.bytes), c.squares+t.squares
	c.shortest, c.longest = min(c.shortest, t.shortest), max(c.longest, t.longest)
}

func (c *census) noteBlocks(count, bytes, maxBytes int64) {
	for _, r := range cutBlock(bytes, maxBytes) {
		c.note(count*r.count, r.size, maxBytes)
	}
}

func (c *census) note(count, size, maxBytes int64) {
	if count == 0 {
		return
	}
	if size >= maxBytes {
		size, c.closers = maxBytes, plus(c.closers, count)
	}
	c.pieces, c.bytes = plus(c.pieces, count), plus(c.bytes, count*size)
	c.shortest, c.longest = min(c.shortest, size), max(c.longest, size)
	c.squares += float64(count) * float64(size) * float64(size)
}

// bounds holds for every placement of the blocks.
func (c census) bounds(s CombineSizes, cl Cluster) bounds {
	var emptyTask int64
	if c.hasEmpty {
		emptyTask = 1
	}
	if c.pieces == 0 {
		return exactly(emptyTask)
	}
	byBytes := mostTasks(c.bytes, 1, s, cl, c.hasEmpty)
	byPieces := mostTasks(c.pieces, c.longest, s, cl, c.hasEmpty)
	return bounds{c.fewestTasks(s.Max), min(byBytes, byPieces)}
}

// fewestTasks rests on a task holding less than maxBytes before its last piece.
func (c census) fewestTasks(maxBytes int64) int64 {
	byPieces := ceilDiv(c.pieces, ceilDiv(maxBytes, c.shortest))
	byLongest := ceilDiv(c.bytes, plus(maxBytes-1, c.longest))
	// The last pieces of n tasks hold at most sqrt(n * squares) bytes, by the
	// Cauchy-Schwarz inequality. That leaves a quadratic in sqrt(n).
	bytes := float64(c.bytes)
	root := 2 * bytes / (math.Sqrt(c.squares) + math.Sqrt(c.squares+4*float64(maxBytes-1)*bytes))
	return max(c.closers, byPieces, byLongest, atLeast(root*root))
}

// mostTasks spends a supply of units, of at most unitBytes each, on the
// cheapest tasks first: one last task of any size, then an undersized one for
// each node and each rack, then full ones.
func mostTasks(units, unitBytes int64, s CombineSizes, cl Cluster, lastIsFree bool) int64 {
	tasks := int64(1)
	if !lastIsFree {
		units--
	}
	spend := func(bytes, atMost int64) {
		if bytes > 0 {
			price := ceilDiv(min(bytes, s.Max), unitBytes)
			n := min(atMost, units/price)
			tasks, units = plus(tasks, n), units-n*price
		}
	}
	spend(s.Node, cl.mostNodes())
	spend(s.Rack, cl.mostRacks())
	spend(s.Max, unlimited)
	return tasks
}

// likelyTaskBytes returns the size at which tasks must close on one node to be
// as many as on the cluster.
func (c census) likelyTaskBytes(s CombineSizes, cl Cluster) int64 {
	extra := extraTasks(c.pieces, c.bytes, s.Max, cl, func(l layout) [][]int32 { return l.combine(s) })
	if extra <= 0 {
		return s.Max
	}
	overshoot := c.bytes / c.pieces / 2
	tasks := plus(ceilDiv(c.bytes, plus(s.Max, overshoot)), extra)
	// The last task is left a little short, lest a few bytes spill into one more.
	const shortBy = 0.05
	return min(max(1, truncate(float64(c.bytes)/(float64(tasks)-shortBy))-overshoot), s.Max)
}
