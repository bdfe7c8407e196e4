package accuracy

import (
	"maps"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestPartitionOf(t *testing.T) {
	for path, want := range map[string]string{
		"t/000000_0":                       "t",
		"t/HIVE_UNION_SUBDIR_1/000000_0":   "t",
		"t/dt=1/hr=2/000000_0":             "t/dt=1/hr=2",
		"t/dt=1/delta_1_1_0000/bucket_000": "t/dt=1",
	} {
		if got := partitionOf(path); got != want {
			t.Errorf("partitionOf(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestObservedFigures(t *testing.T) {
	r := run{
		Stages: []stage{
			{Reducers: 8, TargetFiles: 5, Vertices: []hivetest.Vertex{
				{Name: "Map 1", Tasks: 4}, {Name: "Map 3", Tasks: 2}, {Name: "Reducer 10", Tasks: 5}, {Name: "Reducer 2", Tasks: 3},
			}},
			{Merge: true, TargetFiles: 2, Vertices: []hivetest.Vertex{{Name: "File Merge", Tasks: 2}}},
		},
		Files: map[string][]int64{"t/p=1": {256_000, 1}, "t/p=2": {0, 0}},
	}
	got := [...]int64{r.mappers(), r.reducers(), r.filesCreated(), r.filesLeft(), r.idealFiles(256_000), r.largestFile()}
	if want := [...]int64{6, 3, 5, 4, 3, 256_000}; got != want {
		t.Errorf("mappers, reducers, created, left, ideal, largest = %v, want %v", got, want)
	}
}

func TestSettingsInForceAreThoseOfTheJob(t *testing.T) {
	var scaled record
	const job = "SET hive.merge.tezfiles=true; SELECT 1;"
	for script, same := range map[string]bool{
		job + "SET hive.merge.tezfiles=false;":                            true,
		"SET mapred.max.split.size=256000;" + job:                         true,
		"SET mapreduce.input.fileinputformat.split.maxsize=256001;" + job: false,
		"SET hive.merge.tezfiles=true; SELECT 2;":                         false,
	} {
		if maps.Equal(scaled.inForce(script), scaled.inForce(job)) != same {
			t.Errorf("%q runs the same job: want %t", script, same)
		}
	}
}
