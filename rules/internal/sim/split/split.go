// Package split models how Hadoop, Tez and Hive turn input files into map
// tasks. It does no I/O.
//
// A negative setting counts as zero. Settings that Hadoop or Tez would refuse,
// such as a minimum above the maximum, still give a figure: judging them is
// the caller's job.
package split

import (
	"math"

	"github.com/hiveset/hiveset/hive"
)

// Format says whose rules cut a directory's files.
type Format int

const (
	// Text is a plain FileInputFormat whose files may hold no bytes at all.
	Text Format = iota
	// ORC is cut along stripes unless combined, and weighed on Tez by the columns read.
	ORC
	// ACID is transactional ORC, which MapReduce never combines. Delete deltas
	// make no tasks, so leave them out of the listing.
	ACID
	// InsertOnly is a transactional table of plain files, which MapReduce never combines.
	InsertOnly
	// Container is Parquet, Avro, RCFile or a sequence file. It differs from
	// Text in one way: Hive's stand-in for an empty partition has a header, so
	// it is not dropped as empty.
	Container
)

// Dir is one input directory. Give directories in the order of their paths.
// When List is nil, the files count as equal in size, in the range too.
type Dir struct {
	hive.Contents
	// Pool keeps directories apart: a task reads from one pool only. Hive has
	// one pool for each table scan, input format and SerDe.
	Pool   int
	Format Format
	// Unsplittable describes the files when List is nil.
	Unsplittable bool
	// StripeBytes is the size of an ORC stripe; 0 is the default.
	StripeBytes int64

	summed totals
}

// Cluster is what is known of where the job runs.
type Cluster struct {
	// Nodes, Racks and Slots are 0 when unknown. Slots is the number of tasks
	// for which Tez sees free memory.
	Nodes, Racks, Slots int
	// NodesAtMost stands in for an unknown Nodes in Tasks.High alone. Without
	// either, High allows for every piece being on a node of its own.
	NodesAtMost int
	// SlotsExpected stands in for an unknown Slots in the expected case alone;
	// 0 means TypicalSlots.
	SlotsExpected int
	// IdleSlots, if above Slots, is how many there may be by the time the job runs.
	IdleSlots int
	// Scattered takes blocks to lie on the Nodes at random, as HDFS puts them. Tasks
	// then holds for nearly every such placement, and not for every possible one.
	Scattered bool
	// SingleHost says that each file is one block on "localhost", as on a local
	// file system or an object store.
	SingleHost bool
	// BlockBytes is the block size that the input's file system reports. 0 means
	// its default: 32 MiB on a single host, otherwise 128 MiB.
	BlockBytes int64
	// Replication is 0 for HDFS's default of three.
	Replication int
	// ORCPieceBytes, on a single host, cuts the ORC files whose footers are not read; 0 leaves them whole.
	ORCPieceBytes int64
}

// Part is what one task reads from one directory. Files counts pieces of files.
type Part struct {
	Task, Dir    int32
	Files, Bytes int64
}

// Result describes the map tasks of one job or vertex.
type Result struct {
	Tasks hive.Range
	// Parts describes the expected case, ordered by Task. It is nil when there
	// would be more than MaxParts beyond one for each listed file.
	Parts []Part
	// MaxFiles and MaxBytes are the most that one task reads in the expected case.
	MaxFiles, MaxBytes int64
	// Spread is how many times further through the listing one task's files may
	// lie than in Parts, at worst, if blocks are spread evenly over the nodes. It
	// is 1 on a single host, and +Inf when the nodes are unknown or when Tez
	// sorts files whose sizes are unknown.
	Spread float64
	// ExpectedSpread is the likely value of Spread. It is always finite.
	ExpectedSpread float64
}

// MaxParts bounds the memory that a tiny split size on a huge input can take.
const MaxParts = 1 << 20

// Defaults of Hadoop, by key.
const (
	hdfsBlockBytes     = 128 << 20 // dfs.blocksize
	localBlockBytes    = 32 << 20  // fs.local.block.size, fs.s3a.block.size
	defaultReplication = 3         // dfs.replication
	defaultMapsHint    = 2         // mapreduce.job.maps
)

const unlimited = math.MaxInt64

func (c Cluster) blockBytes() int64 {
	if c.SingleHost {
		return positiveOr(c.BlockBytes, localBlockBytes)
	}
	return positiveOr(c.BlockBytes, hdfsBlockBytes)
}

func (c Cluster) oneNode() bool { return c.SingleHost || c.Nodes == 1 }

func (c Cluster) manyNodes() bool { return !c.SingleHost && c.Nodes > 1 }

// likely narrows bounds to what a random placement gives. The margins are
// fitted to hold 19 in 20 of the placements in TestAgainstHadoopAndTez.
func (c Cluster) likely(b bounds, tasks int64, dirs []Dir) bounds {
	if !c.Scattered || !c.manyNodes() {
		return b
	}
	// Only each node's and rack's last task is in doubt, so the count varies with the root of their number.
	expected, files := float64(tasks), 0.0
	for i := range dirs {
		files += float64(dirs[i].Files)
	}
	root := math.Sqrt(min(float64(c.Nodes)+float64(c.Racks), 2*expected))
	below, above := 0.3*root+0.35*(expected-float64(b.low)), 0.65*(float64(b.high)-expected)
	if manyFiles := 8.0; files >= manyFiles*max(expected, float64(c.Nodes)) {
		// They even out over the nodes.
		below = 0.4*root + 0.05*expected
		above = below
	}
	whole := func(margin float64) int64 { return truncate(math.Ceil(max(margin, 0))) }
	return bounds{max(b.low, tasks-whole(below)), min(b.high, plus(tasks, whole(above)))}
}

func (c Cluster) mostNodes() int64 {
	if c.SingleHost {
		return 1
	}
	return positiveOr(int64(c.Nodes), positiveOr(int64(c.NodesAtMost), unlimited))
}

func (c Cluster) mostRacks() int64 {
	return min(positiveOr(int64(c.Racks), unlimited), c.mostNodes())
}

// spread returns Result's Spread and ExpectedSpread for tasks filled node by
// node. Each round of turns uses up one task's worth of the listing per node,
// and a node that holds less than its share reaches further. TestSpread measures the factor.
func (c Cluster) spread() (worst, expected float64) {
	switch {
	case c.oneNode():
		return 1, 1
	case c.Nodes <= 0:
		return math.Inf(1), 1
	}
	return 2 * float64(c.Nodes), 1 + 0.75*float64(max(0, c.Nodes-positiveOr(c.Replication, defaultReplication)))
}

// equalFiles calls visit with the files of a directory known only by its
// totals: at most two sizes, one byte apart, so that no byte is lost.
func (d *Dir) equalFiles(visit func(count int64, f hive.File)) {
	if d.List != nil || d.Files <= 0 {
		return
	}
	bytes := max(d.Bytes, 0)
	size, longer := bytes/d.Files, bytes%d.Files
	if longer > 0 {
		visit(longer, hive.NewFile(size+1, !d.Unsplittable))
	}
	visit(d.Files-longer, hive.NewFile(size, !d.Unsplittable))
}

// eachFile calls visit with every file, many at a time where only totals are known.
func (d *Dir) eachFile(visit func(count int64, f hive.File)) {
	for _, f := range d.List {
		visit(1, f)
	}
	d.equalFiles(visit)
}

func (d *Dir) empty() bool { return len(d.List) == 0 && (d.List != nil || d.Files <= 0) }

func (f Format) orc() bool { return f == ORC || f == ACID }
