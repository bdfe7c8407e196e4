package sim

import (
	"slices"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestSharesGoByRank(t *testing.T) {
	got := pastShares([]hive.PastRun{
		{Partitions: []hive.Contents{{Bytes: 6}, {Bytes: 1}, {Bytes: 1}}},
		{Partitions: []hive.Contents{{Bytes: 20}, {Bytes: 10}, {Bytes: 10}}},
	}, 3)
	if want := []float64{0.625, 0.1875, 0.1875}; !slices.Equal(got, want) {
		t.Errorf("shares %v, want %v", got, want)
	}
}

func TestFileCountsShowScatteredRows(t *testing.T) {
	const small = 1000
	for _, test := range []struct {
		files []int64
		want  bool
	}{{[]int64{8, 8, 7}, true}, {[]int64{8, 2, 1}, false}, {[]int64{1, 1, 1}, false}} {
		var run hive.PastRun
		for _, files := range test.files {
			run.Partitions = append(run.Partitions, hive.Contents{Files: files, Bytes: files * small})
		}
		if got := wereScattered([]hive.PastRun{run}); got != test.want {
			t.Errorf("files %v: scattered is %t", test.files, got)
		}
	}
}
