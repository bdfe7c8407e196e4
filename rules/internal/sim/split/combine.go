package split

import "github.com/hiveset/hiveset/hive"

// CombineSizes holds mapreduce.input.fileinputformat.split.*, in bytes.
type CombineSizes struct {
	// Max is 0 for no maximum. Node and Rack are 0 for no undersized tasks there.
	Max, Node, Rack int64
	// Min is split.minsize, which Hive puts in the place of any zero above.
	Min int64
	// MapsHint is mapreduce.job.maps, for directories that are never combined.
	MapsHint int
	// ORCStrategy is as in FileSizes, and for those too.
	ORCStrategy string
	// PlainHadoop models CombineTextInputFormat without Hive: empty files are
	// kept, and Min and Format are ignored.
	PlainHadoop bool
}

// inForce returns the sizes that Hadoop works with.
func (c CombineSizes) inForce() CombineSizes {
	var fallback int64
	if !c.PlainHadoop {
		fallback = max(c.Min, 0)
	}
	c.Max = positiveOr(positiveOr(c.Max, fallback), unlimited)
	c.Node, c.Rack = positiveOr(c.Node, fallback), positiveOr(c.Rack, fallback)
	return c
}

// Combine predicts the tasks of CombineHiveInputFormat on MapReduce. The figure
// is exact on one node. With Nodes unknown, Expected is the figure for one node.
func Combine(dirs []Dir, c CombineSizes, cl Cluster) Result {
	pools, uncombined := sortIntoPools(dirs, c.PlainHadoop)
	t := newTally(dirs, make([]Part, 0, 2*len(dirs)))
	total := addPerFile(t, dirs, uncombined, FileSizes{c.Min, c.Max, c.MapsHint, c.ORCStrategy}, cl)

	m := combiner{tally: t, dirs: dirs, sizes: c.inForce(), blockBytes: cl.blockBytes()}
	if cl.SingleHost {
		m.blockBytes = unlimited
	}
	for _, pool := range pools {
		m.full = m.sizes.Max
		// On HDFS, where the empty files go depends on the name of the node's rack.
		if cl.SingleHost || cl.Nodes == 1 && (!c.PlainHadoop || !m.count(pool).hasEmpty) {
			total = total.plus(exactly(m.fill(pool)))
			continue
		}
		pieces := m.count(pool)
		total = total.plus(pieces.bounds(m.sizes, cl))
		if cl.manyNodes() && len(pools) <= mostSampledPools {
			m.full = pieces.likelyTaskBytes(m.sizes, cl)
		}
		m.fill(pool)
	}
	if !c.PlainHadoop {
		total = total.inHive()
	}
	r := t.result(cl.likely(total, t.tasks, dirs))
	if len(pools) > 0 {
		r.Spread, r.ExpectedSpread = cl.spread()
	}
	return r
}

// sortIntoPools returns indexes into dirs: those of each pool, and those that
// Hive keeps away from combining.
func sortIntoPools(dirs []Dir, plainHadoop bool) (pools [][]int32, uncombined []int32) {
	position := map[int]int{}
	for i := range dirs {
		d := &dirs[i]
		if !plainHadoop && (d.Format == ACID || d.Format == InsertOnly) {
			uncombined = append(uncombined, int32(i))
			continue
		}
		at, seen := position[d.Pool]
		if !seen {
			at, position[d.Pool] = len(pools), len(pools)
			pools = append(pools, nil)
		}
		pools[at] = append(pools[at], int32(i))
	}
	return pools, uncombined
}

// combiner fills tasks in listing order, as Hadoop does on one node.
type combiner struct {
	*tally
	dirs       []Dir
	sizes      CombineSizes
	blockBytes int64
	full       int64 // a task closes on reaching this many bytes
	dir        int32 // being read
}

// standIn is the file that Hive writes for an empty Container partition. Its
// true length, a few hundred bytes at most, depends on the columns.
var standIn = hive.NewFile(1, true)

func (m *combiner) hasStandIn(d *Dir) bool {
	return d.Format == Container && d.empty() && !m.sizes.PlainHadoop
}

// fill adds one pool's tasks and returns their number.
func (m *combiner) fill(pool []int32) int64 {
	before := m.tasks
	var empties []Part
	for _, m.dir = range pool {
		if n := m.addDir(&m.dirs[m.dir]); n > 0 && m.sizes.PlainHadoop {
			empties = append(empties, Part{Dir: m.dir, Files: n})
		}
	}
	// Empty files are on no node, so they join what the node leaves to its rack.
	if m.tasks == before && m.sizes.Node > 0 && m.bytes >= m.sizes.Node {
		m.closeTask()
	}
	for _, e := range empties {
		m.add(e.Dir, e.Files, 0)
	}
	m.closeTask()
	return m.tasks - before
}

// addDir adds a directory's files, but for the empty ones, which it counts.
func (m *combiner) addDir(d *Dir) (empties int64) {
	if d.allSmall(m.blockBytes) && d.summed.bytes < m.full-m.bytes {
		m.add(m.dir, d.summed.files, d.summed.bytes)
		return 0
	}
	add := func(count int64, f hive.File) {
		if f.Bytes() == 0 {
			empties += count
		} else {
			m.addFiles(count, f)
		}
	}
	for list := d.List; len(list) > 0; {
		if list = list[m.addSmallFiles(list):]; len(list) > 0 {
			add(1, list[0])
			list = list[1:]
		}
	}
	d.equalFiles(add)
	if m.hasStandIn(d) {
		add(1, standIn)
	}
	return empties
}

// addSmallFiles is the hot loop. It takes files from the front of list while
// they are neither empty, nor cut, nor the last of a task, and returns how many.
func (m *combiner) addSmallFiles(list []hive.File) int {
	room := m.full - m.bytes
	left, taken := room, 0
	for _, f := range list {
		size := f.Bytes()
		if size == 0 || size >= left || size > m.blockBytes {
			break
		}
		left -= size
		taken++
	}
	m.add(m.dir, int64(taken), room-left)
	return taken
}

func (m *combiner) uncut(f hive.File) bool {
	return !f.Splittable() || f.Bytes() <= min(m.sizes.Max, m.blockBytes)
}

func (m *combiner) addFiles(count int64, f hive.File) {
	size := f.Bytes()
	if m.uncut(f) {
		m.addPieces(count, size)
		return
	}
	blocks := size / m.blockBytes
	whole, last := cutBlock(m.blockBytes, m.sizes.Max), cutBlock(size%m.blockBytes, m.sizes.Max)
	m.repeat(count, blocks*whole.pieces()+last.pieces(), size, func() {
		m.repeat(blocks, whole.pieces(), m.blockBytes, func() { m.addBlock(whole) })
		m.addBlock(last)
	})
}

func (m *combiner) addBlock(b blockCut) {
	for _, r := range b {
		m.addPieces(r.count, r.size)
	}
}

func (m *combiner) addPieces(count, size int64) {
	if count == 0 {
		return
	}
	if needed := ceilDiv(m.full-m.bytes, size); count >= needed {
		m.add(m.dir, needed, needed*size)
		m.closeTask()
		perTask := ceilDiv(m.full, size)
		m.addTasks((count-needed)/perTask, m.dir, perTask, times(perTask, size))
		count = (count - needed) % perTask
	}
	m.add(m.dir, count, count*size)
}

// repeat has the effect of calling addOne count times, where each call adds
// the given pieces and bytes. It leaps over calls that close no task and, once
// parts are no longer listed, over whole cycles (found by Brent's method).
func (m *combiner) repeat(count, pieces, bytes int64, addOne func()) {
	var mark struct{ count, tasks, bytes int64 }
	for step := 1; count > 0; {
		quiet := min(count, (m.full-m.bytes-1)/bytes)
		m.add(m.dir, quiet*pieces, quiet*bytes)
		if count -= quiet; count == 0 {
			return
		}
		addOne()
		count--
		if !m.countOnly {
			continue
		}
		if period := mark.count - count; period > 0 && mark.bytes == m.bytes {
			m.tasks = plus(m.tasks, times(count/period, m.tasks-mark.tasks))
			count %= period
			mark.count = 0
		} else if step&(step-1) == 0 {
			mark.count, mark.tasks, mark.bytes = count, m.tasks, m.bytes
		}
		step++
	}
}

// blockCut is the pieces of one block, in order, as counts of one size.
type blockCut [3]struct{ count, size int64 }

// cutBlock cuts pieces of maxBytes, and halves what is left once that is
// between one and two of them.
func cutBlock(bytes, maxBytes int64) blockCut {
	whole, over := bytes/maxBytes, bytes%maxBytes
	switch {
	case over == 0:
		return blockCut{{whole, maxBytes}}
	case whole == 0:
		return blockCut{{1, over}}
	}
	left := maxBytes + over
	return blockCut{{whole - 1, maxBytes}, {1, left / 2}, {1, left - left/2}}
}

func (b blockCut) pieces() int64 { return b[0].count + b[1].count + b[2].count }
