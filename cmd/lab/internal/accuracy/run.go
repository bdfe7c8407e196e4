package accuracy

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// limit is what Hive kills a job for.
type limit string

const (
	fileCap           limit = "file cap"
	partitionsPerTask limit = "partitions per task"
	partitionsInAll   limit = "partitions in all"
	strictMode        limit = "strict mode"
	// lostRows is no limit, but a statement that loads none of the files that it wrote.
	lostRows limit = "lost rows"
)

// run is what Hive did with one script.
type run struct {
	Script   string  `json:"script"`
	Seconds  float64 `json:"seconds"`
	KilledBy limit   `json:"killed_by,omitempty"`
	// Failure is Hive's error, where no limit caused it.
	Failure string  `json:"failure,omitempty"`
	Stages  []stage `json:"stages"`
	// Files holds the sizes of the files left, by table and partition.
	Files    map[string][]int64 `json:"files,omitempty"`
	Checksum string             `json:"checksum,omitempty"`
	// ScanMillis is how long one process takes to read the output back, on YARN.
	ScanMillis int64 `json:"scan_millis,omitempty"`
}

// stage is one MapReduce job or Tez DAG.
type stage struct {
	Mappers  int  `json:"mappers"`
	Reducers int  `json:"reducers"`
	Merge    bool `json:"merge,omitempty"`
	// CPUMillis is that of its tasks, on YARN.
	CPUMillis int64 `json:"cpu_millis,omitempty"`
	// TableMappers counts the MapReduce tasks that read a source table.
	TableMappers int64 `json:"table_mappers,omitempty"`
	// Counter is Hive's CREATED_FILES, of which TargetFiles are not scratch files.
	Counter     int64             `json:"counter"`
	TargetFiles int64             `json:"target_files"`
	Vertices    []hivetest.Vertex `json:"vertices,omitempty"`
}

func (r *run) finished() bool { return r != nil && r.KilledBy == "" && r.Failure == "" }

func outcome(r *run) string {
	switch {
	case r == nil:
		return "-"
	case r.KilledBy != "":
		return "killed: " + string(r.KilledBy)
	case r.Failure != "":
		return fmt.Sprintf("failed: %.120s", r.Failure)
	}
	return "ran"
}

// mappers counts the tasks that read tables.
func (r *run) mappers() (tasks int64) {
	for _, s := range r.Stages {
		if len(s.Vertices) == 0 {
			tasks += s.TableMappers
		}
		for _, vertex := range s.Vertices {
			if strings.HasPrefix(vertex.Name, "Map ") {
				tasks += int64(vertex.Tasks)
			}
		}
	}
	return tasks
}

// reducers counts the tasks of the first reduce stage.
func (r *run) reducers() int64 {
	for _, s := range r.Stages {
		if s.Reducers == 0 {
			continue
		}
		tasks, first := s.Reducers, 0
		for _, vertex := range s.Vertices {
			if number, err := strconv.Atoi(strings.TrimPrefix(vertex.Name, "Reducer ")); err == nil && (first == 0 || number < first) {
				tasks, first = vertex.Tasks, number
			}
		}
		return int64(tasks)
	}
	return 0
}

func sum[T any](items []T, of func(T) int64) (total int64) {
	for _, item := range items {
		total += of(item)
	}
	return total
}

// filesCreated counts the files that were opened in the targets before any merge.
func (r *run) filesCreated() int64 {
	return sum(table.Where(r.Stages, func(s stage) bool { return !s.Merge }), func(s stage) int64 { return s.TargetFiles })
}

// allReducers counts the tasks of every reduce stage.
func (r *run) allReducers() int64 {
	return sum(r.Stages, func(s stage) int64 { return int64(s.Reducers) })
}

func (r *run) cpuSeconds() float64 {
	return float64(sum(r.Stages, func(s stage) int64 { return s.CPUMillis })) / 1000
}

func (r *run) partitions() [][]int64 { return slices.Collect(maps.Values(r.Files)) }
func (r *run) filesLeft() int64      { return int64(len(slices.Concat(r.partitions()...))) }

// idealFiles is the sum over partitions of the files that their bytes need at the target size.
func (r *run) idealFiles(targetBytes int64) int64 {
	return sum(r.partitions(), func(sizes []int64) int64 {
		return max(ceilDiv(sum(sizes, func(size int64) int64 { return size }), targetBytes), 1)
	})
}

func (r *run) largestFile() int64 { return slices.Max(append(slices.Concat(r.partitions()...), 0)) }

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
