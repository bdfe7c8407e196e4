package split

import "github.com/hiveset/hiveset/hive"

// PerFile predicts the tasks of HiveInputFormat on MapReduce: one for each
// piece of each file. Placement plays no part, so the figure is exact, but for
// ORC files long enough to be cut along their stripes. It does not foresee ORC
// stripes that a filter rules out.
func PerFile(dirs []Dir, s FileSizes, cl Cluster) Result {
	all := make([]int32, len(dirs))
	files := len(dirs)
	for i := range dirs {
		all[i] = int32(i)
		files += len(dirs[i].List)
	}
	t := newTally(dirs, make([]Part, 0, files))
	return t.result(addPerFile(t, dirs, all, s, cl).inHive())
}

// addPerFile adds the tasks of the chosen directories, and brackets their number.
func addPerFile(t *tally, dirs []Dir, chosen []int32, s FileSizes, cl Cluster) bounds {
	inputs := make([]input, len(chosen))
	for i, dir := range chosen {
		inputs[i] = newInput(dirs, dir)
	}
	var total bounds
	for i, c := range cutters(inputs, int64(positiveOr(s.MapsHint, defaultMapsHint)), s, cl) {
		in := inputs[i]
		add := func(count int64, f hive.File) {
			if c.drops(f) {
				return
			}
			full, last := c.cut(f)
			t.addTasks(count*full, in.index, 1, c.size)
			t.addTasks(count, in.index, 1, last)
			each := c.pieces(f)
			total = total.plus(bounds{times(count, each.low), times(count, each.high)})
		}
		in.eachFile(add)
		// Hive writes a file with no rows for an empty partition. A transactional
		// table does not read it.
		if in.empty() && in.Format != InsertOnly {
			add(1, hive.NewFile(0, true))
		}
	}
	return total
}
