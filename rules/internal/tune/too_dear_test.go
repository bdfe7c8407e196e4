package tune_test

import (
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestAMergeThatRewritesMuchMustSpareManyFiles(t *testing.T) {
	for _, test := range []struct {
		megabytes, reducers int64
		merges              bool
	}{
		// Writing 1,024 MB again leaves four files, which must be over 20 fewer.
		{1024, 8, false}, {1024, 24, false}, {1024, 25, true},
		// Writing 8 MB again costs only its tasks.
		{8, 2, true},
	} {
		s := newSite("least")
		s.own = map[string]*hive.Input{"four": source("four", 0, 4, test.megabytes*mB/4)}
		verdict := s.last(t, fmt.Sprintf("SET mapred.reduce.tasks=%d; INSERT INTO t SELECT id, url FROM four DISTRIBUTE BY id", test.reducers))
		if merges := find(verdict.Settings, "hive.merge.mapredfiles").Value == "true"; merges != test.merges {
			t.Errorf("%d MB in %d files: merges is %t", test.megabytes, test.reducers, merges)
		}
	}
}

func TestAMergeIsPricedWithItsGuard(t *testing.T) {
	// Hive 4 copies the stripes of these eight files. Hive 3 would have to write their rows again.
	for version, want := range map[string]bool{"hive=4.0": true, "hive=3.1": false} {
		s := newSite("least", "tez", version)
		s.own = map[string]*hive.Input{"four": source("four", 0, 4, 100*mB)}
		verdict := s.last(t, "SET mapred.reduce.tasks=8; INSERT INTO narrow_orc SELECT id, url FROM four DISTRIBUTE BY id")
		if merges := find(verdict.Settings, "hive.merge.tezfiles").Value == "true"; merges != want {
			t.Errorf("%s: merges is %t", version, merges)
		}
	}
}

func TestASortInForceIsNotSwappedForAMerge(t *testing.T) {
	s := newSite("least", "tez", "hive=4.0", "hive.optimize.sort.dynamic.partition.threshold=1")
	s.own = map[string]*hive.Input{"landing": source("landing", 0, 6000, 180*kB)}
	s.cluster.Slots, s.goals.MaxSplitBytes = 5, 512*mB
	for _, setting := range s.last(t, "INSERT INTO narrow_orc PARTITION (country) SELECT id, url, country FROM landing").Settings {
		if setting.Changed() && (setting.Rule == "merge" || setting.Rule == "sorted-partitions") {
			t.Errorf("the block sets %s=%s", setting.Key, setting.Value)
		}
	}
}
