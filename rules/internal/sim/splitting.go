package sim

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim/split"
	"github.com/hiveset/hiveset/rules/internal/storage"
)

type splitter int

const (
	combining splitter = iota
	perFile
	grouping
)

// splitting holds every setting that decides the splits.
type splitting struct {
	splitter
	sizes         split.CombineSizes
	grouping      split.Grouping
	noSpanning    bool
	blockBytes    int64
	replication   int
	orcPieceBytes int64
}

func (s *simulation) splitting(in *mapInput) splitting {
	v := s.settings
	how := splitting{blockBytes: v.BlockBytes(in.blockSize), replication: int(v.Int(conf.Replication))}
	if s.major >= 4 && in.location != "" && storage.InBlobStore(in.location, v) {
		how.orcPieceBytes = v.Int(conf.ORCStoreSplit)
	}
	format := v.Text(conf.InputFormat)
	if s.onTez {
		format = v.Text(conf.TezInputFormat)
	}
	switch {
	case format == conf.CombineInputFormat && in.compressedText && s.major < 2 && !v.Bool(conf.SplittableInput):
		how.splitter = perFile
	case format == conf.CombineInputFormat:
		how.noSpanning = v.Bool(conf.NoSpanning)
	case s.onTez:
		how.splitter, how.grouping = grouping, split.Grouping{
			MinSize: v.Int(conf.GroupMinSize), MaxSize: v.Int(conf.GroupMaxSize), SplitCount: v.Int(conf.GroupCount), Waves: v.Float(conf.GroupWaves),
			MinSplit: v.Int(conf.MinSplit), MaxSplit: v.Int(conf.MaxSplit), DFSBlockBytes: v.BlockBytes(conf.BlockSize), Hive1: s.major < 2, Hive4: s.major >= 4,
			ORCStrategy: s.job.ORCStrategy,
		}
		return how
	default:
		how.splitter = perFile
	}
	how.sizes = split.CombineSizes{
		Max: v.Int(conf.MaxSplit), Node: v.Int(conf.MinSplitPerNode), Rack: v.Int(conf.MinSplitPerRack),
		Min: v.Int(conf.MinSplit), MapsHint: int(v.Int(conf.MapsHint)), ORCStrategy: s.job.ORCStrategy,
	}
	return how
}

// count returns the splits without their parts.
func (in *mapInput) count(how splitting) split.Result {
	if _, known := in.counts[how]; !known {
		in.cut(how, false)
	}
	return in.counts[how]
}

// cut returns the splits, whose parts are good until the next call. Unless
// byDirectory is set, a part may name any of its task's directories.
func (in *mapInput) cut(how splitting, byDirectory bool) split.Result {
	if in.latestSize != nil && *in.latestSize == how && (!byDirectory || !in.lumped) {
		return in.latest
	}
	in.lumped = how.splitter == grouping && !byDirectory
	cluster := in.cluster
	cluster.BlockBytes, cluster.Replication, cluster.ORCPieceBytes = how.blockBytes, how.replication, how.orcPieceBytes
	switch how.splitter {
	case combining:
		in.latest = split.Combine(in.pooled(how.noSpanning), how.sizes, cluster)
	case perFile:
		sizes := split.FileSizes{Min: how.sizes.Min, Max: how.sizes.Max, MapsHint: how.sizes.MapsHint, ORCStrategy: how.sizes.ORCStrategy}
		if in.wholeFiles {
			sizes.Min = hive.MostBytes
		}
		in.latest = split.PerFile(in.dirs, sizes, cluster)
	case grouping:
		if in.grouper == nil {
			in.grouper = split.NewGrouper(in.dirs)
		}
		g := how.grouping
		g.ColumnShare, g.RawRatio, g.RawRatioDoubt = in.columnShare, in.rawRatio, in.rawRatioDoubt
		if in.wholeFiles {
			g.MinSplit = hive.MostBytes
		}
		in.grouper.Recycle(in.latest)
		if in.lumped {
			in.latest = in.grouper.Lump(g, cluster)
		} else {
			in.latest = in.grouper.Group(g, cluster)
		}
	}
	count := in.latest
	count.Parts = nil
	in.latestSize, in.counts[how] = &how, count
	return in.latest
}

func (in *mapInput) pooled(apart bool) []split.Dir {
	if !apart {
		return in.dirs
	}
	dirs := slices.Clone(in.dirs)
	for i := range dirs {
		dirs[i].Pool = i
	}
	return dirs
}
