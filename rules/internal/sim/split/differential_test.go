package split

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// trial is one case, and the model's answers to it.
type trial struct {
	*scene
	mode     string
	settings map[string]any
	predict  func([]Dir, Cluster) Result
	// placed runs the exact algorithm, where placement matters.
	placed func(made [][]realPiece) [][]realPiece
}

// TestAgainstHadoopAndTez feeds random cases to the real CombineTextInputFormat,
// CombineHiveInputFormat, HiveInputFormat and HiveSplitGenerator (which calls
// TezSplitGrouper), all in one JVM.
func TestAgainstHadoopAndTez(t *testing.T) {
	kinds := []struct {
		name  string
		cases int
		draw  func(dice) trial
	}{
		{"hadoop combine", 1000, func(d dice) trial { return d.combineTrial(true) }},
		{"hive combine", 1000, func(d dice) trial { return d.combineTrial(false) }},
		{"hive per file", 500, dice.perFileTrial},
		{"tez", 2000, dice.groupTrial},
	}
	var input strings.Builder
	var trials []trial
	for _, kind := range kinds {
		for range kind.cases {
			tr := kind.draw(newDice(len(trials)))
			tr.describe(&input, tr.mode, tr.settings)
			trials = append(trials, tr)
		}
	}
	answers := ask(t, hivetest.JVMFlags(hivetest.Hive4), input.String())

	seed := 0
	for _, kind := range kinds {
		first := seed
		seed += kind.cases
		t.Run(kind.name, func(t *testing.T) {
			var score score
			for i := first; i < seed; i++ {
				trials[i].check(t, parseTasks(t, answers[i]), &score)
				if t.Failed() {
					t.Fatalf("seed %d: %v on %+v", i, trials[i].settings, trials[i].cluster)
				}
			}
			t.Logf("%+v", score)
			if 20*score.manyNodesInLikelyRange < 19*score.manyNodes {
				t.Errorf("the range for scattered blocks holds in under 19 cases of 20")
			}
		})
	}
}

// score counts the cases of each sort, and how near the estimate for several nodes came.
type score struct{ singleHost, oneNode, manyNodes, manyNodesWithin10Percent, manyNodesWithin25Percent, manyNodesInLikelyRange int }

func (tr trial) check(t *testing.T, made [][]realPiece, s *score) {
	truth := int64(len(made))
	if tr.placed != nil && !tr.cluster.SingleHost {
		ignoreHosts := cmpopts.IgnoreFields(realPiece{}, "Hosts")
		if got := tr.placed(made); !sameTasks(made, got) {
			t.Errorf("with placement given (-real +model):\n%s", gocmp.Diff(made, got, ignoreHosts))
		}
	}
	for _, cl := range tr.views() {
		r := tr.predict(tr.given(), cl)
		checkConsistent(t, tr.dirs, r)
		if !r.Tasks.Holds(truth) {
			t.Errorf("%d tasks are outside %+v, knowing %+v", truth, r.Tasks, cl)
		}
	}

	r := tr.predict(tr.given(), tr.cluster)
	if r.Tasks.Low == r.Tasks.High && tr.cluster.oneNode() || tr.cluster.SingleHost || tr.placed == nil {
		if want, got := shapesOfTasks(made), shapesOfParts(r.Parts); !slices.EqualFunc(want, got, slices.Equal) || truth > 0 && r.Tasks.Low != r.Tasks.High {
			t.Errorf("%+v should be exact; parts (-real +model):\n%s", r.Tasks, gocmp.Diff(want, got))
		}
	}
	switch miss := max(r.Tasks.Expected-truth, truth-r.Tasks.Expected); {
	case tr.cluster.SingleHost:
		s.singleHost++
	case tr.cluster.Nodes == 1:
		s.oneNode++
	default:
		s.manyNodes++
		if 10*miss <= truth {
			s.manyNodesWithin10Percent++
		}
		if 4*miss <= truth {
			s.manyNodesWithin25Percent++
		}
		scattered := tr.cluster
		if scattered.Scattered = true; tr.predict(tr.given(), scattered).Tasks.Holds(truth) {
			s.manyNodesInLikelyRange++
		}
	}
}

func sameTasks(a, b [][]realPiece) bool {
	return slices.EqualFunc(a, b, func(a, b []realPiece) bool {
		return slices.EqualFunc(a, b, func(p, q realPiece) bool {
			return p.File == q.File && p.Offset == q.Offset && p.Length == q.Length
		})
	})
}

func (d dice) taskBytes(s *scene) int64 {
	if d.oneIn(6) {
		return s.cluster.BlockBytes * d.oneOf(1, 2, 4) / 2
	}
	return d.between(1+s.bytes()/300, 1+2*s.bytes())
}

func (d dice) combineTrial(plainHadoop bool) trial {
	s := d.scene()
	c := CombineSizes{Max: d.taskBytes(s), PlainHadoop: plainHadoop}
	c.Rack = d.oneOf(1, c.Max, d.between(1, c.Max))
	c.Node = d.oneOf(1, c.Rack, d.between(1, c.Rack))
	c.Min = d.oneOf(0, c.Node)
	switch d.IntN(10) {
	case 0:
		c.Max, c.Min = 0, 0
	case 1:
		c.Node = 0
	case 2:
		c.Rack = 0
	case 3:
		c.Node, c.Rack = 0, 0
	case 4:
		c = CombineSizes{Min: c.Max, PlainHadoop: plainHadoop}
	}
	return trial{
		scene: s,
		mode:  map[bool]string{true: "plain", false: "combine"}[plainHadoop],
		settings: map[string]any{
			sizeKey + "maxsize": c.Max, sizeKey + "minsize": c.Min,
			sizeKey + "minsize.per.node": c.Node, sizeKey + "minsize.per.rack": c.Rack,
		},
		predict: func(dirs []Dir, cl Cluster) Result { return Combine(dirs, c, cl) },
		placed:  func([][]realPiece) [][]realPiece { return s.combinePlaced(c.inForce()) },
	}
}

func (s *scene) combinePlaced(c CombineSizes) (tasks [][]realPiece) {
	firstFile := []int64{0}
	for i, d := range s.dirs {
		firstFile = append(firstFile, firstFile[i]+d.Files)
	}
	pools, _ := sortIntoPools(s.dirs, c.PlainHadoop)
	for _, pool := range pools {
		l, names := layout{hosts: s.hosts}, []realPiece{}
		for _, dir := range pool {
			for i, f := range s.dirs[dir].List {
				at := realPiece{Dir: int64(dir), File: firstFile[dir] + int64(i)}
				add := func(size int64, hosts []int32) {
					at.Offset, at.Length = at.Offset+at.Length, size
					l.pieces, names = append(l.pieces, piece{size, hosts}), append(names, at)
				}
				switch blocks := s.blocks[at.File]; {
				case f.Bytes() == 0 && c.PlainHadoop:
					add(0, nil)
				case f.Bytes() > 0 && !f.Splittable():
					add(f.Bytes(), blocks[0])
				default:
					for b, hosts := range blocks {
						block := s.cluster.BlockBytes
						for _, r := range cutBlock(min(block, f.Bytes()-int64(b)*block), c.Max) {
							for range r.count {
								add(r.size, hosts)
							}
						}
					}
				}
			}
		}
		tasks = append(tasks, named(l.combine(c), names)...)
	}
	return tasks
}

func named(tasks [][]int32, names []realPiece) [][]realPiece {
	all := make([][]realPiece, len(tasks))
	for i, task := range tasks {
		for _, p := range task {
			all[i] = append(all[i], names[p])
		}
	}
	return all
}

func (d dice) perFileTrial() trial {
	s := d.scene()
	sizes := FileSizes{Min: d.oneOf(1, d.taskBytes(s)), MapsHint: int(d.oneOf(2, d.between(1, 100)))}
	return trial{
		scene:    s,
		mode:     "perfile",
		settings: map[string]any{sizeKey + "minsize": sizes.Min, "mapreduce.job.maps": sizes.MapsHint},
		predict:  func(dirs []Dir, cl Cluster) Result { return PerFile(dirs, sizes, cl) },
	}
}

func (d dice) groupTrial() trial {
	s := d.scene()
	g := Grouping{MinSize: d.taskBytes(s), Waves: []float64{1.7, 1.7, 0.5, 1, 3.3}[d.IntN(5)], MinSplit: 1, Hive4: true}
	// Tez itself fails when it aims at more tasks than 32 bits can count.
	for _, dir := range s.dirs {
		g.MinSize += 2 * dir.totals().empties
	}
	g.MaxSize = d.oneOf(g.MinSize, d.between(g.MinSize, 30*g.MinSize), max(g.MinSize, defaultMaxGroup))
	if d.oneIn(8) {
		g.SplitCount = d.between(1, 100)
	}
	if d.oneIn(5) {
		g.MinSplit = d.taskBytes(s)
	}
	return trial{
		scene: s,
		mode:  "tez",
		settings: map[string]any{
			"tez.grouping.min-size": g.MinSize, "tez.grouping.max-size": g.MaxSize, "tez.grouping.split-waves": g.Waves,
			"tez.grouping.split-count": g.SplitCount, sizeKey + "minsize": g.MinSplit,
		},
		predict: func(dirs []Dir, cl Cluster) Result { return Group(dirs, g, cl) },
		placed:  func(made [][]realPiece) [][]realPiece { return s.groupPlaced(g, made) },
	}
}

// groupPlaced takes only each piece's hosts from the real splits: Hadoop breaks
// ties among the hosts of a piece that spans blocks by memory address. The
// cuts, the order, the batches and the grouping are the model's.
func (s *scene) groupPlaced(g Grouping, made [][]realPiece) (tasks [][]realPiece) {
	g = g.inForce(s.cluster)
	v := NewGrouper(s.dirs)
	v.order.update(v.inputs, v.cutters(g.wantedPieces(s.cluster.Slots), g, s.cluster), false)
	p := packer{order: &v.order, emptyWeight: g.emptyWeight()}
	names := slices.Concat(made...)
	slices.SortFunc(names, func(a, b realPiece) int {
		return cmp.Or(cmp.Compare(b.Length, a.Length), cmp.Compare(a.File, b.File), cmp.Compare(a.Offset, b.Offset))
	})
	for _, b := range v.order.batches {
		l := layout{hosts: s.hosts}
		add := func(size int64, dir int32) {
			next := piece{size: p.weight(size, dir)}
			if i := len(l.pieces); i >= len(names) || names[i].Length != size || names[i].Dir != int64(dir) {
				return // the piece goes missing from the tasks
			}
			for _, name := range names[len(l.pieces)].Hosts {
				next.hosts = append(next.hosts, int32(slices.IndexFunc(s.hosts, func(h host) bool { return h.name == name })))
			}
			l.pieces = append(l.pieces, next)
		}
		for _, st := range v.order.stretches[b.from:b.to] {
			for range st.equal.count {
				add(st.equal.size, st.equal.dir)
			}
			for _, k := range st.keys {
				add(v.order.piece(k))
			}
		}
		if aim := g.tasksAimedAt(g.wantedTasks(s.cluster.Slots, b.bytes, v.order.bytes), p.weigh(b)); aim < b.pieces {
			tasks = append(tasks, named(l.group(p.weigh(b)/aim), names)...)
		} else {
			tasks = slices.AppendSeq(tasks, slices.Chunk(names[:len(l.pieces)], 1))
		}
		names = names[len(l.pieces):]
	}
	// Hive lists the batches in the order of a hash map.
	position := map[[2]int64]int{}
	for i, task := range made {
		position[[2]int64{task[0].File, task[0].Offset}] = i
	}
	slices.SortStableFunc(tasks, func(a, b []realPiece) int {
		return cmp.Compare(position[[2]int64{a[0].File, a[0].Offset}], position[[2]int64{b[0].File, b[0].Offset}])
	})
	return tasks
}

// checkConsistent checks what must hold of any result whose parts are listed.
func checkConsistent(t *testing.T, dirs []Dir, r Result) {
	t.Helper()
	bytes := make([]int64, len(dirs))
	var tasks, maxFiles, maxBytes int64
	var open Part
	for _, p := range r.Parts {
		if int64(p.Task) == tasks {
			tasks, open = tasks+1, Part{}
		} else if int64(p.Task) != tasks-1 {
			t.Fatalf("task %d follows task %d", p.Task, tasks-1)
		}
		open.Files, open.Bytes = open.Files+p.Files, open.Bytes+p.Bytes
		maxFiles, maxBytes = max(maxFiles, open.Files), max(maxBytes, open.Bytes)
		bytes[p.Dir] += p.Bytes
	}
	if tasks != r.Tasks.Expected || maxFiles != r.MaxFiles || maxBytes != r.MaxBytes {
		t.Errorf("parts give %d tasks of at most %d files and %d bytes, not %d, %d and %d",
			tasks, maxFiles, maxBytes, r.Tasks.Expected, r.MaxFiles, r.MaxBytes)
	}
	for i, d := range dirs {
		if bytes[i] != d.Bytes {
			t.Errorf("parts hold %d bytes of directory %d, not %d", bytes[i], i, d.Bytes)
		}
	}
}
