package split

import "sort"

// usualRawRatio stands in for an unknown Grouping.RawRatio. It is a convention:
// ORC counts a string as a Java object, so the true ratio varies widely.
const usualRawRatio = 10

// footerWeight returns what Hive takes one byte of ORC to weigh once it has
// read the footer: the raw size of the columns that the query needs.
func (g Grouping) footerWeight() float64 {
	return min(positiveOr(g.ColumnShare, 1), 1) * positiveOr(g.RawRatio, usualRawRatio)
}

// footerScale returns what a byte weighs in each directory, or 0 where Hive reads no footer. It is nil if Hive reads none.
func footerScale(cuts []cutter, g Grouping) (scale []float64) {
	for i := range cuts {
		if cuts[i].byFooter {
			if scale == nil {
				scale = make([]float64, len(cuts))
			}
			scale[i] = g.footerWeight()
		}
	}
	return scale
}

// packer fills tasks in sorted order, as Tez does on one node.
type packer struct {
	*tally
	order       *order
	limit       int64 // on the weight of a task with more than one piece
	room        int64 // left in the open task
	emptyWeight int64
	// lumped gives each task's keys to one of their directories.
	lumped bool

	// Scratch space of addKeys.
	sums []dirSum
	seen []int32
}

type dirSum struct{ files, bytes int64 }

func newPacker(t *tally, o *order, cuts []cutter, g Grouping) *packer {
	o.weigh(footerScale(cuts, g))
	return &packer{
		tally: t, order: o, emptyWeight: g.emptyWeight(),
		sums: make([]dirSum, len(cuts)), seen: make([]int32, len(cuts)+1),
	}
}

func (p *packer) weight(size int64, dir int32) int64 {
	switch {
	case size == 0:
		return p.emptyWeight
	case p.order.scale == nil:
		return size
	}
	return scaled(size, p.order.scale[dir])
}

func (p *packer) weigh(b batch) int64 {
	total := times(b.empties, p.emptyWeight)
	for _, s := range p.order.stretches[b.from:b.to] {
		total = plus(total, s.weights.of(0, len(s.keys)))
		if s.equal.size > 0 {
			total = plus(total, times(s.equal.count, p.weight(s.equal.size, s.equal.dir)))
		}
	}
	return total
}

func (p *packer) pack(b batch) {
	p.room = 0
	for _, s := range p.order.stretches[b.from:b.to] {
		p.packEqual(s.equal)
		for from, to := 0, 0; from < len(s.keys); from = to {
			size, dir := p.order.piece(s.keys[from])
			if weight := p.weight(size, dir); weight > p.room {
				p.closeTask()
				p.room = max(p.limit, weight)
			}
			to = p.leap(&s, from)
			to += p.fitting(s.keys[to:])
			if p.lumped {
				p.add(dir, int64(to-from), s.running.of(from, to))
			} else {
				p.addKeys(s.keys[from:to])
			}
		}
	}
	p.closeTask()
}

// leap takes room for keys that fit and are not empty, without visiting
// each. It returns the index that it reached.
func (p *packer) leap(s *stretch, from int) int {
	if s.weights.of(0, len(s.keys)) == unlimited { // The sums have stopped at the largest int64.
		return from
	}
	beyond := func(i int) bool {
		size, _ := p.order.piece(s.keys[i])
		return size == 0 || s.weights.of(from, i+1) > p.room
	}
	// Doubling keeps the search near at hand, and short when tasks are.
	reach := 1
	for from+reach < len(s.keys) && !beyond(from+reach) {
		reach *= 2
	}
	to := from + sort.Search(min(reach, len(s.keys)-from), func(i int) bool { return beyond(from + i) })
	p.room -= s.weights.of(from, to)
	return to
}

// fitting takes room for keys while they fit, and returns how many.
func (p *packer) fitting(keys []uint64) int {
	room, taken := p.room, len(keys)
	for i, k := range keys {
		weight := p.weight(p.order.piece(k))
		if weight > room {
			taken = i
			break
		}
		room -= weight
	}
	p.room = room
	return taken
}

// addKeys is the hot loop. Whether a directory is new to the task cannot be
// foreseen, so it sums by directory without a branch on that.
func (p *packer) addKeys(keys []uint64) {
	format, sums, seen, dirs := p.order.keyFormat, p.sums, p.seen, 0
	for _, k := range keys {
		size, dir := format.piece(k)
		sum := &sums[dir]
		seen[dirs] = dir
		dirs += int(uint64(sum.files-1) >> 63)
		sum.files, sum.bytes = sum.files+1, plus(sum.bytes, size)
	}
	for _, dir := range seen[:dirs] {
		p.add(dir, sums[dir].files, sums[dir].bytes)
		sums[dir] = dirSum{}
	}
}

func (p *packer) packEqual(equal equalPieces) {
	weight := p.weight(equal.size, equal.dir)
	fitting := min(equal.count, max(p.room, 0)/weight)
	p.add(equal.dir, fitting, fitting*equal.size)
	p.room -= fitting * weight
	left := equal.count - fitting
	if left == 0 {
		return
	}
	p.closeTask()
	// The last task stays open even if full, since shorter pieces may yet fit.
	perTask := max(1, p.limit/weight)
	whole := (left - 1) / perTask
	p.addTasks(whole, equal.dir, perTask, times(perTask, equal.size))
	left -= whole * perTask
	p.add(equal.dir, left, times(left, equal.size))
	p.room = p.limit - left*weight
}
