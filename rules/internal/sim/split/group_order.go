package split

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/hiveset/hiveset/hive"
)

// order holds a vertex's pieces as Hive sorts them: longest first, then by path. Hive 1 goes by path alone.
type order struct {
	cutAt     []int64 // by directory: the piece size that this order was made for
	manyPools bool
	byPath    bool
	keyFormat
	keys []uint64 // the pieces that come singly
	// running has, for each key, the bytes of its stretch up to and with it.
	// The sort borrows its memory.
	running   []uint64
	stretches []stretch
	batches   []batch
	bytes     int64
	// scale is what the stretches were weighed with, and weights the memory that they share.
	scale   []float64
	weights []uint64
}

// overflows reports that the sizes add up past an int64, so running tells nothing.
func (o *order) overflows() bool { return o.bytes == unlimited }

// equalPieces is a number of pieces of one size and directory.
type equalPieces struct {
	count, size int64
	dir         int32
}

// stretch is consecutive keys of one pool, or else some equal pieces. With
// keys, equal is empty and names the first key's directory.
type stretch struct {
	keys []uint64
	// weights is like running, for what Hive takes the keys to weigh. An empty piece adds nothing to either.
	running, weights runningSum
	equal            equalPieces
}

// runningSum has, for each of some figures, their sum up to and with it.
type runningSum []uint64

// of returns the sum of the figures [from:to].
func (r runningSum) of(from, to int) int64 {
	switch {
	case to == from:
		return 0
	case from == 0:
		return int64(r[to-1])
	}
	return int64(r[to-1] - r[from-1])
}

// batch is what Tez groups at a time. Hive starts a new one wherever the pool
// changes in the sorted order, so pools with like sizes make many small batches.
type batch struct {
	from, to               int // in stretches
	pieces, empties, bytes int64
}

// keyFormat packs a piece into eight bytes: its size, above its inverted
// directory index. Sorted downwards, keys are in Hive's order.
type keyFormat struct {
	dirBits int
	dirMask uint64
}

func newKeyFormat(dirs int) keyFormat {
	n := bits.Len(uint(dirs))
	return keyFormat{n, 1<<n - 1}
}

func (f keyFormat) fits(size int64) bool { return bits.Len64(uint64(size))+f.dirBits <= 64 }

func (f keyFormat) key(size int64, dir int32) uint64 {
	return uint64(size)<<f.dirBits | uint64(^dir)&f.dirMask
}

func (f keyFormat) piece(key uint64) (size int64, dir int32) {
	return int64(key >> (f.dirBits & 63)), int32(^key & f.dirMask)
}

// update sorts the pieces, unless the cutters leave them as they were.
func (o *order) update(inputs []input, cuts []cutter, byPath bool) {
	cutAt := make([]int64, len(inputs))
	for i, in := range inputs {
		cutAt[i] = min(cuts[i].size, in.sums.longest)
	}
	if slices.Equal(cutAt, o.cutAt) && byPath == o.byPath {
		return
	}
	o.cutAt, o.byPath, o.keyFormat = cutAt, byPath, newKeyFormat(len(inputs))
	repeated := o.cutFiles(inputs, cuts)
	if byPath {
		o.running = slices.Grow(o.running[:0], len(o.keys))[:len(o.keys)]
	} else {
		o.sortKeys()
		slices.SortFunc(repeated, func(a, b equalPieces) int { return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.dir, b.dir)) })
	}

	o.stretches, o.batches, o.bytes, o.scale = nil, nil, 0, nil
	keys, running := o.keys, o.running
	for _, equal := range repeated {
		n := sort.Search(len(keys), func(i int) bool {
			size, dir := o.piece(keys[i])
			return !byPath && size < equal.size || (byPath || size == equal.size) && dir >= equal.dir
		})
		o.appendKeys(inputs, keys[:n], running)
		keys, running = keys[n:], running[n:]
		sums := batch{pieces: equal.count, bytes: times(equal.count, equal.size)}
		if equal.size == 0 {
			sums.empties = equal.count
		}
		o.appendStretch(inputs, stretch{equal: equal}, sums)
	}
	o.appendKeys(inputs, keys, running)
}

// weigh brings the stretches' weights up to date with a packer's scale, which seldom changes.
func (o *order) weigh(scale []float64) {
	if slices.Equal(scale, o.scale) {
		return
	}
	if o.scale = scale; scale != nil {
		o.weights = slices.Grow(o.weights[:0], len(o.keys))[:len(o.keys)]
	}
	free := o.weights
	for i := range o.stretches {
		s := &o.stretches[i]
		if s.weights = s.running; scale == nil {
			continue
		}
		s.weights, free = free[:len(s.keys)], free[len(s.keys):]
		var sum int64
		for at, k := range s.keys {
			if size, dir := o.piece(k); size > 0 {
				sum = plus(sum, scaled(size, scale[dir]))
			}
			s.weights[at] = uint64(sum)
		}
	}
}

// scaled returns the weight of a piece that is not empty. A scale of 0 leaves its length.
func scaled(size int64, scale float64) int64 {
	if scale == 0 {
		return size
	}
	return max(1, truncate(float64(size)*scale))
}

// cutFiles fills keys, and returns the pieces that are repeated or fit no key.
func (o *order) cutFiles(inputs []input, cuts []cutter) (repeated []equalPieces) {
	listed := 0
	for _, in := range inputs {
		listed += len(in.List)
	}
	o.keys = slices.Grow(o.keys[:0], listed)
	for i, in := range inputs {
		c := &cuts[i]
		if in.allSmall(c.size) && o.fits(in.sums.longest) {
			for _, f := range in.List {
				o.keys = append(o.keys, o.key(f.Bytes(), in.index))
			}
			continue
		}
		fullPieces := equalPieces{size: c.size, dir: in.index}
		in.eachFile(func(count int64, f hive.File) {
			if c.drops(f) {
				return
			}
			full, last := c.cut(f)
			fullPieces.count = plus(fullPieces.count, count*full)
			if count == 1 && o.fits(last) {
				o.keys = append(o.keys, o.key(last, in.index))
			} else {
				repeated = append(repeated, equalPieces{count, last, in.index})
			}
		})
		if fullPieces.count > 0 {
			repeated = append(repeated, fullPieces)
		}
	}
	return repeated
}

// sortKeys is a radix sort, downwards, on the sizes alone: it is stable, and
// the keys start out in directory order.
func (o *order) sortKeys() {
	const digitBits, digits = 11, 1 << 11
	var used uint64
	for _, k := range o.keys {
		used |= k
	}
	from, to := o.keys, slices.Grow(o.running[:0], len(o.keys))[:len(o.keys)]
	for shift := o.dirBits; shift < bits.Len64(used); shift += digitBits {
		var next [digits]int
		for _, k := range from {
			next[k>>(shift&63)%digits]++
		}
		for digit, at := digits-1, 0; digit >= 0; digit-- {
			next[digit], at = at, at+next[digit]
		}
		for _, k := range from {
			at := &next[k>>(shift&63)%digits]
			to[*at] = k
			*at++
		}
		from, to = to, from
	}
	o.keys, o.running = from, to
}

// appendKeys appends one stretch for each change of pool.
func (o *order) appendKeys(inputs []input, keys, running []uint64) {
	for len(keys) > 0 {
		var sums batch
		_, first := o.piece(keys[0])
		pool := inputs[first].pool
		for i, k := range keys {
			size, dir := o.piece(k)
			if o.manyPools && inputs[dir].pool != pool {
				break
			}
			sums.pieces, sums.bytes = sums.pieces+1, plus(sums.bytes, size)
			running[i] = uint64(sums.bytes)
			if size == 0 {
				sums.empties++
			}
		}
		o.appendStretch(inputs, stretch{keys[:sums.pieces], running[:sums.pieces], running[:sums.pieces], equalPieces{dir: first}}, sums)
		keys, running = keys[sums.pieces:], running[sums.pieces:]
	}
}

func (o *order) appendStretch(inputs []input, s stretch, sums batch) {
	n := len(o.stretches)
	if n == 0 || inputs[o.stretches[n-1].equal.dir].pool != inputs[s.equal.dir].pool {
		o.batches = append(o.batches, batch{from: n})
	}
	o.stretches = append(o.stretches, s)
	b := &o.batches[len(o.batches)-1]
	*b = batch{b.from, n + 1, plus(b.pieces, sums.pieces), plus(b.empties, sums.empties), plus(b.bytes, sums.bytes)}
	o.bytes = plus(o.bytes, sums.bytes)
}
