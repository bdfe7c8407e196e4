package split

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// scene is one random case: files, where their blocks are, and the cluster.
type scene struct {
	dirs    []Dir
	hosts   []host
	blocks  [][][]int32 // by file, counted across directories, and block: its hosts
	cluster Cluster     // all that there is to know
	// totalsOnly says that each directory's files are equal, so that the model
	// must give the same answer without the lists.
	totalsOnly bool
}

type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 7))} }

// between draws so that each order of magnitude is as likely as any other.
func (d dice) between(low, high int64) int64 {
	return min(high, int64(float64(low)*math.Pow(float64(high+1)/float64(low), d.Float64())))
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) oneOf(values ...int64) int64 { return values[d.IntN(len(values))] }

func (d dice) scene() *scene {
	s := &scene{totalsOnly: d.oneIn(5)}
	// The large unit takes sizes past what single precision and 32 bits can hold.
	s.cluster = Cluster{BlockBytes: d.oneOf(64, 1000, 4096, 128<<20), SingleHost: d.oneIn(3), Slots: int(d.between(1, 200))}
	if !s.cluster.SingleHost {
		d.addHosts(s)
	}
	pools, longest := int(d.oneOf(1, 1, 1, 2, 3)), d.between(s.cluster.BlockBytes/16, 5*s.cluster.BlockBytes)
	gzip, empties := d.oneIn(2), d.oneIn(3)
	for range d.between(1, 8) {
		dir := Dir{Pool: d.IntN(pools), Unsplittable: gzip && d.oneIn(3)}
		dir.Files, dir.Bytes = d.between(1, 60), 0
		if s.totalsOnly {
			dir.Bytes = d.between(1, dir.Files*longest)
		}
		listed := Dir{Pool: dir.Pool, Unsplittable: dir.Unsplittable}
		for i := range dir.Files {
			f := hive.NewFile(d.fileBytes(longest, s.cluster.BlockBytes, empties), !gzip || !d.oneIn(4))
			if s.totalsOnly {
				f = hive.NewFile((dir.Bytes+dir.Files-1-i)/dir.Files, !dir.Unsplittable)
			}
			listed.Add(f)
			s.blocks = append(s.blocks, d.place(f, s))
		}
		s.dirs = append(s.dirs, listed)
	}
	return s
}

func (d dice) fileBytes(longest, block int64, empties bool) int64 {
	switch {
	case empties && d.oneIn(8):
		return 0
	case d.oneIn(20):
		return d.oneOf(block/2, block-1, block, block+1, block*11/10, block*11/10+1, 2*block)
	}
	return d.between(max(1, longest/50), longest)
}

func (d dice) addHosts(s *scene) {
	cl := &s.cluster
	cl.Nodes = int(d.between(1, 60))
	cl.Racks, cl.Replication = int(d.between(1, int64(min(cl.Nodes, 15)))), 1+d.IntN(3)
	site := d.IntN(1000)
	for i := range cl.Nodes {
		h := host{fmt.Sprintf("dn%d-%d", site, i), fmt.Sprintf("/r%d-%d", site, i%cl.Racks)}
		if site%4 == 0 && i%cl.Racks == 0 {
			h.rack = defaultRack
		}
		s.hosts = append(s.hosts, h)
	}
}

// place gives some scenes a writer that keeps the first replica of most blocks.
func (d dice) place(f hive.File, s *scene) (blocks [][]int32) {
	if s.cluster.SingleHost {
		return nil
	}
	for range ceilDiv(f.Bytes(), s.cluster.BlockBytes) {
		var hosts []int32
		crowded := s.cluster.Slots%3 == 0 && !d.oneIn(5)
		if crowded {
			hosts = append(hosts, 0)
		}
		for _, h := range d.Perm(len(s.hosts)) {
			if len(hosts) < s.cluster.Replication && (h != 0 || !crowded) {
				hosts = append(hosts, int32(h))
			}
		}
		blocks = append(blocks, hosts)
	}
	return blocks
}

func (s *scene) bytes() (total int64) {
	for _, d := range s.dirs {
		total += d.Bytes
	}
	return total
}

// given returns the directories as the model is to see them.
func (s *scene) given() []Dir {
	dirs := append([]Dir(nil), s.dirs...)
	for i := range dirs {
		if s.totalsOnly {
			dirs[i].List = nil
		}
	}
	return dirs
}

// views returns the cluster as known in full, and with each mix of facts hidden.
func (s *scene) views() []Cluster {
	var all []Cluster
	for hidden := range 16 {
		cl := s.cluster
		if hidden&1 != 0 {
			cl.Nodes, cl.Replication = 0, 0
		}
		if hidden&2 != 0 {
			cl.Racks = 0
		}
		if hidden&4 != 0 {
			cl.Slots = 0
		}
		if hidden&8 != 0 {
			cl.NodesAtMost = s.cluster.Nodes + 5
		}
		all = append(all, cl)
	}
	return all
}

// describe writes the case for the Java driver.
func (s *scene) describe(w *strings.Builder, mode string, settings map[string]any) {
	fmt.Fprintf(w, "set fake.block.size %d\nset fake.slots %d\n", s.cluster.BlockBytes, s.cluster.Slots)
	if !s.cluster.SingleHost {
		fmt.Fprintf(w, "set dfs.blocksize %d\n", s.cluster.BlockBytes)
	}
	for key, value := range settings {
		fmt.Fprintln(w, "set", key, value)
	}
	for _, h := range s.hosts {
		fmt.Fprintln(w, "host", h.name, h.rack)
	}
	blocks := s.blocks
	for _, dir := range s.dirs {
		fmt.Fprintln(w, "dir", dir.Pool)
		for _, f := range dir.List {
			fmt.Fprint(w, "file ", f.Bytes(), " ", map[bool]string{true: ".txt", false: ".gz"}[f.Splittable()])
			for _, hosts := range blocks[0] {
				separator := " "
				for _, h := range hosts {
					w.WriteString(separator + s.hosts[h].name)
					separator = ","
				}
			}
			w.WriteByte('\n')
			blocks = blocks[1:]
		}
	}
	fmt.Fprintln(w, "run", mode)
}
