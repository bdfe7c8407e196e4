package catalog

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// A directory of an ACID table: its kind, and the range of write ids in it.
var transactionalName = regexp.MustCompile(`^(base|delta|delete_delta)_(\d+)(?:_(\d+))?(_\d+)?`)

// current returns the files of an ACID partition that make tasks: the newest
// base, or else the files from before the table was transactional, and the
// deltas that no compaction has replaced. The rest await the cleaner.
func current(originals hive.Contents, directories map[string]*hive.Contents) hive.Contents {
	type delta struct {
		name        string
		first, last int64
		// ofStatement is true for one statement's part of a transaction.
		ofStatement bool
	}
	var deltas []delta
	files, covered := originals, int64(-1)
	for _, name := range slices.Sorted(maps.Keys(directories)) {
		switch match := transactionalName.FindStringSubmatch(name); match[1] {
		case "base":
			if id := number(match[2]); id >= covered {
				files, covered = *directories[name], id
			}
		case "delta":
			deltas = append(deltas, delta{name, number(match[2]), number(match[3]), match[4] != ""})
		}
	}
	slices.SortStableFunc(deltas, func(a, b delta) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.last, a.last))
	})
	files.List = slices.Clone(files.List)
	var previous delta
	for _, d := range deltas {
		sibling := d.ofStatement && previous.ofStatement && d.first == previous.first && d.last == previous.last
		if d.last > covered || sibling {
			covered, previous = d.last, d
			for _, file := range directories[d.name].List {
				files.Add(file)
			}
		}
	}
	return files
}

// lessMarkers takes from a count of all files the hidden ones that so many compacted
// partitions hold: a note of the compaction and, before Hive 4, one of the format's version.
func (f *Files) lessMarkers(table *hive.Table, all totals, partitions int64) totals {
	if table.Transactions == "" || f.major() < 3 {
		return all
	}
	markers := int64(1)
	if f.major() == 3 || strings.EqualFold(f.session.fresh["hive.txn.write.acid.version.file"], "true") {
		markers++
	}
	all.files = max(all.files-markers*partitions, min(all.files, partitions))
	return all
}
