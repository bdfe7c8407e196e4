package split

import (
	"bytes"
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

// smallFiles returns directories of 100 files each, log-normal around 100 kB.
func smallFiles(files int) []Dir {
	d := newDice(1)
	dirs := make([]Dir, files/100)
	for i := range dirs {
		dirs[i].List = make([]hive.File, 0, 100)
		for range 100 {
			dirs[i].Add(hive.NewFile(1+int64(100_000*math.Exp(d.NormFloat64())), true))
		}
	}
	return dirs
}

var hiveDefaults = CombineSizes{Max: 256_000_000, Node: 1, Rack: 1}

func BenchmarkSimulate(b *testing.B) {
	clusters := []struct {
		name string
		Cluster
	}{
		{"single-host", Cluster{SingleHost: true, Slots: 100}},
		{"unknown", Cluster{}},
		{"100-nodes", Cluster{Nodes: 100, Racks: 5, Slots: 1000}},
	}
	for _, files := range []int{1_000_000, 10_000_000} {
		dirs := smallFiles(files)
		run := func(name string, once func()) {
			b.Run(fmt.Sprintf("%d/%s", files, name), func(b *testing.B) {
				b.ReportAllocs()
				once()
				for b.Loop() {
					once()
				}
			})
		}
		for _, cl := range clusters {
			run("combine/"+cl.name, func() { Combine(dirs, hiveDefaults, cl.Cluster) })
			v := NewGrouper(dirs)
			run("group-again/"+cl.name, func() { v.Recycle(v.Group(Grouping{}, cl.Cluster)) })
		}
		run("group-first/unknown", func() { Group(dirs, Grouping{}, Cluster{}) })
		run("per-file", func() { PerFile(dirs, FileSizes{}, Cluster{}) })
	}
}

// BenchmarkCombineBesideHadoop times Combine and the real getSplits on one list.
// Hadoop gets its listing from memory, the optimising compiler, and the best of three runs.
func BenchmarkCombineBesideHadoop(b *testing.B) {
	const files = 100_000
	s := scene{dirs: smallFiles(files), blocks: make([][][]int32, files), cluster: Cluster{SingleHost: true, BlockBytes: localBlockBytes}}
	var input strings.Builder
	s.describe(&input, "time", map[string]any{sizeKey + "maxsize": hiveDefaults.Max})
	splits, nanoseconds, _ := strings.Cut(ask(b, []string{"-Xmx2g"}, input.String())[0], " ")

	var r Result
	for b.Loop() {
		r = Combine(s.dirs, CombineSizes{Max: hiveDefaults.Max, PlainHadoop: true}, s.cluster)
	}
	if r.Tasks != hive.Exactly(number(b, splits)) {
		b.Fatalf("tasks = %+v, but Hadoop made %s", r.Tasks, splits)
	}
	hadoop := float64(number(b, nanoseconds))
	b.ReportMetric(hadoop, "hadoop-ns/op")
	b.ReportMetric(hadoop*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "times-faster")
}

// BenchmarkClientHeap measures ClientBytesPerFile. It starts some twenty JVMs.
func BenchmarkClientHeap(b *testing.B) {
	const few, many = 50_000, 200_000
	for b.Loop() {
		low, high := smallestHeapMiB(b, few), smallestHeapMiB(b, many)
		b.ReportMetric(float64(low), "MiB-for-50000")
		b.ReportMetric(float64(high), "MiB-for-200000")
		b.ReportMetric(float64(high-low)*(1<<20)/(many-few), "heap-B/file")
	}
}

func smallestHeapMiB(b *testing.B, files int) int {
	const stepMiB, floorMiB = 2, 16
	steps := files * 4000 >> 20 / stepMiB
	found := sort.Search(steps, func(step int) bool {
		flags := []string{"-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", fmt.Sprintf("-Xmx%dm", floorMiB+step*stepMiB)}
		out, err := java(b, flags, "Heap", strconv.Itoa(files)).CombinedOutput()
		if bytes.Contains(out, []byte("OutOfMemoryError")) {
			return false
		}
		if err != nil || !bytes.HasSuffix(out, fmt.Appendf(nil, "%d\n", files)) {
			b.Fatalf("%v\n%s", err, out)
		}
		return true
	})
	if found == steps {
		b.Fatalf("%d files fit in no heap that was tried", files)
	}
	return floorMiB + found*stepMiB
}
