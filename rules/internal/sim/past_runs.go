package sim

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// pastShares returns the mean share of the largest partition, of the second, and so on for n.
func pastShares(runs []hive.PastRun, n int) []float64 {
	shares, total := make([]float64, n), 0.0
	for _, run := range runs {
		bytes := float64(max(run.Bytes(), 1))
		for rank := range shares {
			// A run of several units has that many partitions of each rank.
			share := float64(run.Partitions[min(rank*int(max(run.Units, 1)), len(run.Partitions)-1)].Bytes) / bytes
			shares[rank], total = shares[rank]+share, total+share
		}
	}
	for rank := range shares {
		shares[rank] /= total
	}
	return shares
}

// wereScattered reports whether the latest run's writers each saw most partitions. They
// did if it left about as many files in each, and more than the smallest one's size explains.
func wereScattered(runs []hive.PastRun) bool {
	const severalWriters, mostPartitions = 3, 0.8
	if len(runs) == 0 {
		return false
	}
	partitions := runs[len(runs)-1].Partitions
	var files, most int64
	for _, partition := range partitions {
		files, most = files+partition.Files, max(most, partition.Files)
	}
	largest, smallest := partitions[0], partitions[len(partitions)-1]
	// A merge gives a smaller partition fewer files, and leaves none small.
	unmerged := largest.Bytes >= 2*smallest.Bytes || largest.Bytes/max(largest.Files, 1) < conf.Values{}.Int(conf.MergeAverageSize)
	return most >= severalWriters && unmerged && float64(files) >= mostPartitions*float64(most)*float64(len(partitions))
}

// pastBytes returns how much the earlier runs say is written, or nil.
func (t *target) pastBytes() *hive.Range {
	if t.aggregates {
		return t.History.GroupedBytes
	}
	return t.History.Bytes
}
