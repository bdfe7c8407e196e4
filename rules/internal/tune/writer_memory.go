package tune

import (
	"cmp"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
	"github.com/hiveset/hiveset/rules/report"
)

var writerMemory = &Rule{
	Name:    "writer-memory",
	Summary: "check that one task's open ORC or Parquet writers fit its memory",
	check:   checkWriterMemory,
}

const (
	// usableHeap is the least part of -Xmx that a JVM reports as its heap: the parallel collector keeps a ninth back.
	usableHeap = 8.0 / 9
	// A server that runs its tasks itself, and does not tell its heap, is taken to have from the 256 MB of
	// Hive's start script to the 4 GB that a JVM takes by default on a machine of 16.
	leastServerMB, mostServerMB = 256, 4096
)

func heapOf(f *forecast, w sim.Write) hive.Heap {
	if w.InReducers {
		return f.statement.Resources.Writers.Reduce
	}
	return f.statement.Resources.Writers.Map
}

// openFiles returns how many files one task has open at once for a write.
func openFiles(f *forecast, insert int) hive.Range {
	in, w := f.statement.Inserts[insert], f.outcome.Writes[insert]
	if w.Sorted {
		return hive.Exactly(1)
	}
	open := w.PerTask
	// A mapper is expected to see every partition, but not more than it has rows.
	if len(in.Rows) == 1 && in.Rows[0].Scanned > 0 && !in.Rows[0].Multiplied {
		open.Expected = max(min(open.Expected, (in.Rows[0].Scanned-1)/max(w.Writers.Expected, 1)+1), open.Low)
	}
	return open
}

// parquetFiles returns, by write, the Parquet files that its task has open, with those of the statement's other writes.
func parquetFiles(f *forecast) []hive.Range {
	most := make([]hive.Range, len(f.statement.Inserts))
	for _, stage := range f.job.Plan.Stages {
		var open hive.Range
		var writes []int
		for _, sink := range stage.Sinks {
			if sink.Insert != hive.NoInsert && writesParquet(f.statement.Inserts[sink.Insert]) {
				open, writes = open.Plus(openFiles(f, sink.Insert)), append(writes, sink.Insert)
			}
		}
		for _, write := range writes {
			most[write] = most[write].Max(open)
		}
	}
	return most
}

// writesParquet leaves out Iceberg, whose writer has no pool.
func writesParquet(in hive.Insert) bool { return in.Table != nil && in.Table.Format == hive.Parquet }

// parquetPool is a task's open Parquet files, against the most for which its pool has the least row group each.
type parquetPool struct {
	open hive.Range
	// As many as surely always fit, and more than atMost never do.
	surely, atMost int64
}

// parquetPoolOf reports false where a write opens no more than one Parquet file, or nothing bounds their number.
func parquetPoolOf(f *forecast, insert int, w sim.Write) (parquetPool, bool) {
	memory, heap := f.statement.Resources.Writers, heapOf(f, w)
	least, most := heap.MB, heap.MB
	if heap.InServer && heap.MB == 0 {
		least, most = leastServerMB, mostServerMB
	}
	if !writesParquet(f.statement.Inserts[insert]) || openFiles(f, insert).High < 2 || most == 0 || memory.ParquetChunkBytes == 0 {
		return parquetPool{}, false
	}
	if f.parquetFiles == nil {
		f.parquetFiles = parquetFiles(f)
	}
	perMB := memory.ParquetShare * (1 << 20) / float64(memory.ParquetChunkBytes)
	fitting := func(megabytes float64) int64 { return max(int64(min(megabytes*perMB, math.MaxInt32)), 1) }
	return parquetPool{f.parquetFiles[insert], fitting(usableHeap * float64(least)), fitting(float64(most))}, true
}

// writerBytes returns the memory that one task's open files need once they are full of rows, and what it has for them.
func writerBytes(f *forecast, insert int, w sim.Write) (need, have int64) {
	table, assumed := f.statement.Inserts[insert].Table, &f.statement.basis.assumed
	open := openFiles(f, insert).Expected
	if table == nil || !table.Format.Columnar() || open < 2 || f.settings.Engine() == conf.Spark {
		return 0, 0
	}
	column := int64(assumed.ParquetColumnBytes.Expected)
	if table.Format == hive.ORC {
		column = int64(assumed.ORCColumnBytes.Expected)
	}
	// Hadoop 3 writes -1 for its default.
	megabytes := float64(cmp.Or(max(f.settings.Int(memoryKey(f, w)), 0), conf.Values{}.Int(conf.MapMemory)))
	if heap := heapOf(f, w); heap.MB > 0 && heap.Key != memoryKey(f, w).Name {
		megabytes = min(megabytes, float64(heap.MB)*100/heapPercent)
	}
	return open * int64(len(table.Columns)) * column, int64(assumed.WriterHeapShare.Expected * megabytes * (1 << 20))
}

func memoryKey(f *forecast, w sim.Write) *conf.Key {
	switch onTez := f.settings.Engine() == conf.Tez; {
	case onTez && f.settings.Int(conf.ContainerMemory) > 0:
		return conf.ContainerMemory
	case !onTez && w.InReducers:
		return conf.ReduceMemory
	}
	return conf.MapMemory
}

// scoreOfWriters counts a full pool as a limit that cannot be raised.
func scoreOfWriters(f *forecast, insert int, w sim.Write) (s score) {
	need, have := writerBytes(f, insert, w)
	s[outOfMemory] = oneIf(need > have)
	if pool, bounded := parquetPoolOf(f, insert, w); bounded {
		s[killed], s[mayBeKilled] = excess(pool.open.Expected, float64(pool.atMost)), oneIf(pool.open.Expected > pool.surely)
	}
	return s
}

func checkWriterMemory(p *checkPass) {
	s, f := p.statement, p.forecast
	sortKey, _, _ := s.basis.server.SortKey()
	for i, write := range f.writes {
		n := note{
			severity: report.Warning, cures: []*conf.Key{sortKey, conf.Reducers, conf.BytesPerReducer},
			remedy: p.orDistribute(i, largerHeap(f, write)),
		}
		pool, bounded := parquetPoolOf(f, i, write)
		switch need, have := writerBytes(f, i, write); {
		case bounded && pool.open.Expected > pool.surely:
			opens := sprintf("one task keeps %s Parquet files open for %s", humanize.Comma(pool.open.Expected), s.target(i))
			needs := sprintf("each needs %s of %.3g%% of %s", humanize.IBytes(uint64(s.Resources.Writers.ParquetChunkBytes)),
				100*s.Resources.Writers.ParquetShare, heapText(heapOf(f, write)))
			if pool.open.Expected > pool.atMost {
				n.severity, n.remedy = p.ofTasks(p.breach(pool.open, pool.atMost, &s.Inserts[i])), n.remedy+unlessFewer(s.Inserts[i])
				n.message = sprintf("%s, and fails past %s: %s", opens, humanize.Comma(pool.atMost), needs)
			} else {
				n.message = sprintf("%s, and may fail past %s: %s", opens, humanize.Comma(pool.surely), needs)
			}
		case need > have:
			n.message = sprintf("one task keeps %d %s files of %s open, whose buffers need about %s of the %s that it has for them",
				openFiles(f, i).Expected, s.Inserts[i].Table.Format, s.target(i), sizeText(need), sizeText(have))
		default:
			continue
		}
		p.reportWrite(i, n)
	}
}

func heapText(heap hive.Heap) string {
	switch {
	case !heap.InServer:
		return sprintf("its heap of %s MB", humanize.Comma(heap.MB))
	case heap.MB > 0:
		return sprintf("the server's heap of %s MB", humanize.Comma(heap.MB))
	}
	return sprintf("the server's heap, which is assumed to be from %d to %s MB", leastServerMB, humanize.Comma(mostServerMB))
}

func largerHeap(f *forecast, w sim.Write) string {
	container := memoryKey(f, w).Name
	switch heap := heapOf(f, w); {
	case heap.InServer:
		return "give HiveServer2, which runs the tasks, a larger heap"
	case heap.Key != "" && heap.Key != container:
		return sprintf("raise -Xmx in %s, and %s with it", heap.Key, container)
	}
	return "raise " + container
}
