package split

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
)

const (
	mib = 1 << 20
	gib = 1 << 30
	tib = 1 << 40
)

var localhost = Cluster{SingleHost: true, Slots: 10}

// listing returns a directory of splittable files; a negative size stands for a gzip file.
func listing(sizes ...int64) Dir {
	var d Dir
	for _, size := range sizes {
		d.Add(hive.NewFile(max(size, -size), size >= 0))
	}
	return d
}

func counted(files, bytes int64) Dir { return Dir{Contents: hive.Contents{Files: files, Bytes: bytes}} }

func (d Dir) as(f Format) Dir { d.Format = f; return d }

func (d Dir) inPool(pool int) Dir { d.Pool = pool; return d }

func TestParts(t *testing.T) {
	hundred := CombineSizes{Max: 100, Node: 1, Rack: 1}
	tests := []struct {
		name string
		got  Result
		want []Part
	}{
		{"a task closes on reaching the maximum, across directories",
			Combine([]Dir{listing(60, 30), listing(20, 0, 5)}, hundred, localhost),
			[]Part{{0, 0, 2, 90}, {0, 1, 1, 20}, {1, 1, 1, 5}}},
		{"the last two pieces of a file are halves",
			Combine([]Dir{listing(251)}, hundred, localhost),
			[]Part{{0, 0, 1, 100}, {1, 0, 2, 151}}},
		{"gzip stays whole",
			Combine([]Dir{listing(-251, -10)}, hundred, localhost),
			[]Part{{0, 0, 1, 251}, {1, 0, 1, 10}}},
		{"pools stay apart, and transactional files alone",
			Combine([]Dir{listing(1), listing(2).inPool(1), listing(3), listing(4, 5).as(ACID)}, hundred, localhost),
			[]Part{{0, 3, 1, 4}, {1, 3, 1, 5}, {2, 0, 1, 1}, {2, 2, 1, 3}, {3, 1, 1, 2}}},
		{"a file may run a tenth over",
			PerFile([]Dir{listing(110, 111)}, FileSizes{}, Cluster{BlockBytes: 100}),
			[]Part{{0, 0, 1, 110}, {1, 0, 1, 100}, {2, 0, 1, 11}}},
		{"a store cuts ORC that is not read by its footers",
			PerFile([]Dir{listing(250).as(ORC)}, FileSizes{ORCStrategy: "BI"}, Cluster{SingleHost: true, ORCPieceBytes: 100}),
			[]Part{{0, 0, 1, 100}, {1, 0, 1, 100}, {2, 0, 1, 50}}},
		{"Tez takes the longest first",
			Group([]Dir{listing(10, 50), listing(40, 20)}, Grouping{SplitCount: 2, MinSplit: 1000}, localhost),
			[]Part{{0, 0, 1, 50}, {1, 1, 2, 60}, {2, 0, 1, 10}}},
		{"under Hive 1 it takes them as they are listed",
			Group([]Dir{listing(10, 50), listing(40, 20)}, Grouping{SplitCount: 2, MinSplit: 1000, Hive1: true}, localhost),
			[]Part{{0, 0, 2, 60}, {1, 1, 2, 60}}},
	}
	for _, test := range tests {
		if diff := cmp.Diff(test.want, test.got.Parts); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestRanges(t *testing.T) {
	tiny := []Dir{counted(1000, 10_000)}
	tests := []struct {
		name      string
		got       Result
		low, high int64
	}{
		{"equal minimums leave placement no say", Combine(tiny, CombineSizes{Max: 1000, Node: 1000, Rack: 1000}, Cluster{}), 10, 10},
		{"each file may have a node of its own", Combine(tiny, CombineSizes{Max: 1000, Node: 1, Rack: 1}, Cluster{}), 10, 1000},
		// 5 nodes, 2 racks and the last task take a file each; 992 files fill 9 more.
		{"nodes and racks narrow it", Combine(tiny, CombineSizes{Max: 1000, Node: 1, Rack: 1}, Cluster{Nodes: 5, Racks: 2}), 10, 17},
		// Tez aims at 11 tasks of 909 bytes. Each but the last lacks under 10 bytes.
		{"equal group sizes leave slots no say", Group(tiny, Grouping{MinSize: 1000, MaxSize: 1000}, Cluster{SingleHost: true}), 10, 12},
		{"each node and rack may add a group", Group(tiny, Grouping{MinSize: 1000, MaxSize: 1000}, Cluster{Nodes: 5, Racks: 2}), 10, 18},
		// One stripe of 256 MiB past the maximum, or a cut at each of 8 blocks and 4 maximums.
		{"stripes cannot be seen", PerFile([]Dir{listing(gib).as(ORC)}, FileSizes{}, Cluster{}), 3, 12},
	}
	for _, test := range tests {
		if got := test.got.Tasks; got.Low != test.low || got.High != test.high {
			t.Errorf("%s: tasks = %+v, want %d to %d", test.name, got, test.low, test.high)
		}
	}
}

func TestHugeCountsAreArithmetic(t *testing.T) {
	terabyte := []Dir{listing(tib)}
	oneByte := Cluster{Nodes: 1, Slots: 1, BlockBytes: 1}
	tests := []struct {
		name   string
		got    Result
		tasks  int64
		listed bool
	}{
		{"one-byte splits", Combine(terabyte, CombineSizes{Max: 1}, Cluster{}), tib, false},
		{"one-byte blocks", Combine(terabyte, CombineSizes{Max: gib}, oneByte), 1024, true},
		{"one-byte blocks, per file", PerFile(terabyte, FileSizes{}, oneByte), tib, false},
		{"one-byte groups", Group(terabyte, Grouping{MinSize: 1, MaxSize: 1}, oneByte), tib, false},
		{"billions of files", Combine([]Dir{counted(8e9, 8e9*1600)}, CombineSizes{Max: 128e6}, localhost), 100_000, true},
		// Files of 150 bytes are blocks of 100 and 50. Two files and the next
		// 100 make 400; the other 50 and two files make 350.
		{"billions of cut files", Combine([]Dir{counted(5e9, 750e9)}, CombineSizes{Max: 310}, Cluster{BlockBytes: 100}), 2e9, false},
		{"billions of files on Tez", Group([]Dir{counted(4e9, 4e12)}, Grouping{SplitCount: 4000}, localhost), 4000, true},
	}
	for _, test := range tests {
		if got := test.got; got.Tasks.Expected != test.tasks || (got.Parts != nil) != test.listed {
			t.Errorf("%s: %d tasks in %d parts, want %d tasks", test.name, got.Tasks.Expected, len(got.Parts), test.tasks)
		}
	}
}

func TestExtremeInputGivesAnOrderedRange(t *testing.T) {
	for seed := range 120 {
		d := newDice(seed)
		n := func() int64 { return d.oneOf(math.MinInt64, -1, 0, 1, 3, 1000, 1<<40, math.MaxInt64-1, math.MaxInt64) }
		fraction := func() float64 { return []float64{math.NaN(), math.Inf(1), -1, 0, 1e-30, 1.7}[d.IntN(6)] }
		dirs := make([]Dir, d.IntN(4))
		for i := range dirs {
			if dirs[i] = counted(n(), n()); d.oneIn(2) {
				dirs[i] = listing(max(n(), 0), max(n(), 0), -max(n(), 0))
			}
			dirs[i] = dirs[i].as(Format(d.IntN(5))).inPool(d.IntN(2))
		}
		cl := Cluster{int(n()), int(n()), int(n()), int(n()), int(n()), int(n()), d.oneIn(2), d.oneIn(3), n(), int(n()), n()}
		strategy := []string{"", "BI", "ETL"}[d.IntN(3)]
		for i, r := range []Result{
			Combine(dirs, CombineSizes{n(), n(), n(), n(), int(n()), strategy, d.oneIn(2)}, cl),
			PerFile(dirs, FileSizes{n(), n(), int(n()), strategy}, cl),
			Group(dirs, Grouping{n(), n(), n(), fraction(), n(), n(), 0, d.oneIn(2), d.oneIn(2), strategy, fraction(), fraction(), fraction(), false}, cl),
		} {
			if r.Tasks.Low < 0 || !r.Tasks.Holds(r.Tasks.Expected) || r.MaxFiles < 0 || r.MaxBytes < 0 ||
				!(r.ExpectedSpread >= 1 && r.Spread >= r.ExpectedSpread) {
				r.Parts = nil
				t.Errorf("seed %d, call %d: %+v", seed, i, r)
			}
		}
	}
}

func TestGrouperAnswersAsIfNew(t *testing.T) {
	for seed := range 100 {
		d := newDice(seed)
		s := d.scene()
		v := NewGrouper(s.given())
		for range 5 {
			g := Grouping{MinSize: d.taskBytes(s)}
			got := v.Group(g, s.cluster)
			if diff := cmp.Diff(Group(s.given(), g, s.cluster), got); diff != "" {
				t.Fatalf("seed %d (-new +reused):\n%s", seed, diff)
			}
			v.Recycle(got)
		}
	}
}

func TestSumsChangeNoAnswer(t *testing.T) {
	for seed := range 300 {
		d := newDice(seed)
		s := d.scene()
		summed := slices.Clone(s.given())
		for i := range summed {
			summed[i].Sum()
		}
		sizes := CombineSizes{Max: d.between(1, s.bytes()+1), Node: 1, Rack: 1, PlainHadoop: d.oneIn(2)}
		if diff := cmp.Diff(Combine(s.given(), sizes, s.cluster), Combine(summed, sizes, s.cluster)); diff != "" {
			t.Fatalf("seed %d, MapReduce (-file by file +summed):\n%s", seed, diff)
		}
		g := Grouping{MinSize: d.taskBytes(s)}
		if diff := cmp.Diff(Group(s.given(), g, s.cluster), Group(summed, g, s.cluster)); diff != "" {
			t.Fatalf("seed %d, Tez (-file by file +summed):\n%s", seed, diff)
		}
	}
}

func TestLumpedTasksReadTheSame(t *testing.T) {
	byTask := func(r Result) []Part {
		tasks := make([]Part, r.Tasks.Expected)
		for _, part := range r.Parts {
			tasks[part.Task].Files += part.Files
			tasks[part.Task].Bytes += part.Bytes
		}
		return tasks
	}
	for seed := range 300 {
		d := newDice(seed)
		s := d.scene()
		g := Grouping{MinSize: d.taskBytes(s)}
		want, got := Group(s.given(), g, s.cluster), NewGrouper(s.given()).Lump(g, s.cluster)
		want.Parts, got.Parts, got.ExpectedSpread = byTask(want), byTask(got), want.ExpectedSpread
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d (-by directory +lumped):\n%s", seed, diff)
		}
	}
}

// TestSpread measures how far tasks reach through the listing under the exact algorithm.
func TestSpread(t *testing.T) {
	const perTask = 50
	for _, nodes := range []int{3, 4, 10, 50} {
		pieces := make([]piece, 20*nodes*perTask)
		for i := range pieces {
			pieces[i].size = 1
		}
		sizes := CombineSizes{Max: perTask, Node: 1, Rack: 1}
		tasks := scatter(pieces, nodes, 2, defaultReplication, newDice(nodes).Rand).combine(sizes)
		var worst, mean float64
		for _, task := range tasks {
			reach := float64(task[len(task)-1]-task[0]+1) / perTask
			worst, mean = max(worst, reach), mean+reach/float64(len(tasks))
		}
		r := Combine([]Dir{counted(int64(len(pieces)), int64(len(pieces)))}, sizes, Cluster{Nodes: nodes})
		t.Logf("%d nodes: worst %.1f, mean %.1f", nodes, worst, mean)
		if worst > r.Spread || math.Abs(math.Log(mean/r.ExpectedSpread)) > math.Log(1.5) {
			t.Errorf("%d nodes: reach is %.1f at worst and %.1f on average, not %v and %v", nodes, worst, mean, r.Spread, r.ExpectedSpread)
		}
	}
}
