package state

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

const (
	// heapShare is the part of its container that Tez and Hadoop 3 give a heap that nothing sets.
	heapShare = 0.8
	// Hive lowers Parquet's own default for the pool, and keeps that for the least row group.
	parquetPoolShare, parquetChunkBytes = 0.5, 1 << 20
)

// writerMemory returns the heaps that a statement's tasks get, and how Parquet shares them out.
func (s *Session) writerMemory(ctx context.Context, settings conf.Values) hive.WriterMemory {
	found := hive.WriterMemory{
		ParquetShare:      s.fraction(ctx, "parquet.memory.pool.ratio", parquetPoolShare),
		ParquetChunkBytes: parquetChunkBytes,
	}
	if bytes, err := strconv.ParseInt(s.Value(ctx, "parquet.memory.min.chunk.size"), 10, 64); err == nil {
		found.ParquetChunkBytes = max(bytes, 0)
	}
	local := s.is(ctx, framework, "local")
	inServer := hive.Heap{InServer: true, MB: s.catalog.Settings.ServerHeapMB()}
	switch settings.Engine() {
	case conf.MR:
		switch {
		case local && !s.is(ctx, "hive.exec.submitviachild", "true"):
			found.Map, found.Reduce = inServer, inServer
		case !local && !s.maySpareContainers(ctx):
			share := s.fraction(ctx, "mapreduce.job.heap.memory-mb.ratio", heapShare)
			found.Map = s.heapIn(settings, conf.MapMemory, mapOptions, share)
			found.Reduce = s.heapIn(settings, conf.ReduceMemory, reduceOptions, share)
		}
	case conf.Tez:
		share := s.fraction(ctx, "tez.container.max.java.heap.fraction", heapShare)
		switch tezLocal, llap := s.Value(ctx, "tez.local.mode"), s.Value(ctx, "hive.llap.execution.mode"); {
		// A server that starts on MapReduce does not show Tez's own keys.
		case strings.EqualFold(tezLocal, "true") || local && tezLocal == "":
			found.Map = inServer
		case s.is(ctx, "hive.execution.mode", "llap") && llap != "" && llap != "none":
		case settings.Int(conf.ContainerMemory) > 0:
			found.Map = s.heapIn(settings, conf.ContainerMemory, tezOptions[:1], share)
		default:
			found.Map = s.heapIn(settings, conf.MapMemory, mapOptions, share)
		}
		found.Reduce = found.Map
	}
	return found
}

// heapIn returns the heap that some keys of JVM options give, or else that which follows from the container.
func (s *Session) heapIn(settings conf.Values, container *conf.Key, options []string, share float64) hive.Heap {
	if set := s.heap(options); set.Value > 0 {
		return hive.Heap{Key: set.Key, MB: set.Value}
	}
	// Hadoop 3 writes -1 for its default.
	megabytes := cmp.Or(max(settings.Int(container), 0), conf.Values{}.Int(conf.MapMemory))
	return hive.Heap{Key: container.Name, MB: int64(share * float64(megabytes))}
}

func (s *Session) fraction(ctx context.Context, name string, otherwise float64) float64 {
	if x, err := strconv.ParseFloat(s.Value(ctx, name), 64); err == nil && x > 0 && x <= 1 {
		return x
	}
	return otherwise
}
