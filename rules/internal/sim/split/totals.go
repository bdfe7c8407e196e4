package split

import "github.com/hiveset/hiveset/hive"

// totals is what a directory's listing adds up to.
type totals struct {
	files, empties, bytes, shortest, longest int64
	squares                                  float64 // sum of the squared sizes
}

// Sum adds up the listing once, so that every later simulation can take a
// directory of small files whole. The listing must not change afterwards.
func (d *Dir) Sum() { d.summed = d.totals() }

func (d *Dir) totals() totals {
	if d.summed.files > 0 {
		return d.summed
	}
	if d.List == nil && d.Files > 0 {
		bytes := max(d.Bytes, 0)
		return totals{files: d.Files, empties: max(d.Files-bytes, 0), bytes: bytes, longest: ceilDiv(bytes, d.Files)}
	}
	return totalsOf(d.List)
}

func totalsOf(list []hive.File) totals {
	bytes, shortest, longest, empties, squares := int64(0), int64(unlimited), int64(0), int64(0), 0.0
	for _, f := range list {
		size := f.Bytes()
		bytes, shortest, longest = plus(bytes, size), min(shortest, size), max(longest, size)
		squares += float64(size) * float64(size)
		if size == 0 {
			empties++
		}
	}
	return totals{int64(len(list)), empties, bytes, shortest, longest, squares}
}

// allSmall reports whether Sum found listed files, all of 1 to limit bytes.
func (d *Dir) allSmall(limit int64) bool { return d.summed.shortest > 0 && d.summed.longest <= limit }
