package split

import (
	"math"

	"github.com/hiveset/hiveset/hive"
)

// tally collects tasks as they are filled, one at a time.
type tally struct {
	tasks              int64 // closed so far
	files, bytes       int64 // of the open task
	maxFiles, maxBytes int64

	parts     []Part
	limit     int     // on len(parts)
	countOnly bool    // the limit was passed
	firstOpen int32   // index of the open task's first part
	newest    []int32 // by directory: one more than the index of its latest part
}

// newTally returns a tally that keeps its parts in buffer for as long as they fit.
func newTally(dirs []Dir, buffer []Part) *tally {
	limit := MaxParts
	for i := range dirs {
		limit += len(dirs[i].List)
	}
	return &tally{parts: buffer[:0], limit: min(limit, math.MaxInt32), newest: make([]int32, len(dirs))}
}

// add gives the open task some pieces of one directory.
func (t *tally) add(dir int32, files, bytes int64) {
	if files == 0 {
		return
	}
	t.files, t.bytes = plus(t.files, files), plus(t.bytes, bytes)
	switch newest := t.newest[dir]; {
	case t.countOnly:
	case newest > t.firstOpen:
		p := &t.parts[newest-1]
		p.Files, p.Bytes = plus(p.Files, files), plus(p.Bytes, bytes)
	case len(t.parts) == t.limit:
		t.stopListing()
	default:
		t.parts = append(t.parts, Part{int32(t.tasks), dir, files, bytes})
		t.newest[dir] = int32(len(t.parts))
	}
}

// closeTask ends the open task, if it has any piece.
func (t *tally) closeTask() {
	if t.files == 0 {
		return
	}
	t.maxFiles, t.maxBytes = max(t.maxFiles, t.files), max(t.maxBytes, t.bytes)
	t.tasks, t.files, t.bytes = plus(t.tasks, 1), 0, 0
	t.firstOpen = int32(len(t.parts))
}

// addTasks adds whole tasks, all alike. No task may be open.
func (t *tally) addTasks(count int64, dir int32, files, bytes int64) {
	if count == 0 {
		return
	}
	if count > int64(t.limit-len(t.parts)) {
		t.stopListing()
	}
	if !t.countOnly {
		for i := range count {
			t.parts = append(t.parts, Part{int32(t.tasks + i), dir, files, bytes})
		}
		t.firstOpen = int32(len(t.parts))
	}
	t.maxFiles, t.maxBytes = max(t.maxFiles, files), max(t.maxBytes, bytes)
	t.tasks = plus(t.tasks, count)
}

func (t *tally) stopListing() { t.parts, t.countOnly = nil, true }

// result returns the tasks so far as the expected case, inside the given bounds.
func (t *tally) result(b bounds) Result {
	return Result{
		Tasks:    hive.Range{Low: min(b.low, t.tasks), Expected: t.tasks, High: max(b.high, t.tasks)},
		Parts:    t.parts,
		MaxFiles: t.maxFiles, MaxBytes: t.maxBytes,
		Spread: 1, ExpectedSpread: 1,
	}
}

// bounds brackets a number of tasks.
type bounds struct{ low, high int64 }

// inHive allows for the one task that Hive 3 and later run on no input at all,
// to overwrite a table or to give an aggregate its row.
func (b bounds) inHive() bounds { return bounds{b.low, max(b.high, 1)} }

func exactly(n int64) bounds { return bounds{n, n} }

func (b bounds) plus(other bounds) bounds {
	return bounds{plus(b.low, other.low), plus(b.high, other.high)}
}
