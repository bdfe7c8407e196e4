package split

import "github.com/hiveset/hiveset/hive"

// FileSizes holds the settings that cut files which are not combined.
type FileSizes struct {
	// Min and Max are split.minsize and split.maxsize. Only ORC reads Max.
	Min, Max int64
	// MapsHint is mapreduce.job.maps; 0 means its default of 2.
	MapsHint int
	// ORCStrategy is hive.exec.orc.split.strategy: BI, ETL, or anything else for HYBRID.
	ORCStrategy string
}

const (
	// slop is how far FileInputFormat lets a file's last piece run over.
	slop = 1.1
	// defaultMaxSplit is Hive's default for split.maxsize.
	defaultMaxSplit = 256_000_000
	// footerFiles is how many ORC footers Hive reads when it wants no number of splits.
	footerFiles = 100
	// A listing does not show stripes. These are the defaults of orc.stripe.size,
	// now and at their largest (Hive 0.11 to 0.13).
	usualStripeBytes   = 64 << 20
	largestStripeBytes = 256 << 20
)

// cutter cuts one directory's files for HiveInputFormat.
type cutter struct {
	size int64 // of a full piece; for ORC, the likely size
	orc  bool
	// The rest is for ORC alone.
	byFooter             bool  // Hive reads the footers (its ETL strategy), and cuts along stripes
	longest              int64 // no piece is longer
	blockBytes, maxBytes int64 // each may end a piece
}

// cut returns the number of full pieces, and the size of the one that follows them.
func (c *cutter) cut(f hive.File) (full, last int64) {
	bytes := f.Bytes()
	if bytes <= c.size || !f.Splittable() {
		return 0, bytes
	}
	full = (bytes - 1) / c.size
	last = bytes - full*c.size
	if !c.orc && float64(last+c.size)/float64(c.size) <= slop {
		return full - 1, last + c.size
	}
	return full, last
}

// drops reports whether the file makes no piece at all.
func (c *cutter) drops(f hive.File) bool { return c.orc && f.Bytes() == 0 }

// pieces brackets the number of pieces of a file that is not dropped.
func (c *cutter) pieces(f hive.File) bounds {
	if c.orc && f.Splittable() {
		bytes := f.Bytes()
		return bounds{ceilDiv(bytes, c.longest), plus(ceilDiv(bytes, c.blockBytes), (bytes-1)/c.maxBytes)}
	}
	full, _ := c.cut(f)
	return exactly(full + 1)
}

// longestPiece returns a size that no piece of the file exceeds, whether it is
// cut by c or by a cutter of a smaller size.
func (c *cutter) longestPiece(f hive.File) int64 {
	switch {
	case !f.Splittable():
		return f.Bytes()
	case c.orc:
		return min(f.Bytes(), c.longest)
	}
	return min(f.Bytes(), plus(c.size, c.size/10+1))
}

// input is one of the directories that HiveInputFormat reads.
type input struct {
	*Dir
	index int32
	pool  int // a copy, which spares the hot loops a cache miss
	sums  totals
}

func newInput(dirs []Dir, index int32) input {
	d := &dirs[index]
	return input{d, index, d.Pool, d.totals()}
}

// cutters returns one cutter for each input, when Hive asks for the wanted
// number of splits. It shares that number out among sets of like, adjacent
// directories, rounding down per directory: with more directories than that,
// each set is asked for 0.
func cutters(inputs []input, wanted int64, s FileSizes, cl Cluster) []cutter {
	all := make([]cutter, 0, len(inputs))
	for rest := inputs; len(rest) > 0; {
		n, bytes := 0, int64(0)
		for ; n < len(rest) && rest[n].Pool == rest[0].Pool && rest[n].Format == rest[0].Format; n++ {
			bytes = plus(bytes, rest[n].sums.bytes)
		}
		share := int64(n) * (wanted / int64(len(inputs)))
		plain := cutter{size: max(1, s.Min, min(bytes/max(share, 1), cl.blockBytes()))}
		var files int64
		for _, in := range rest[:n] {
			if files = plus(files, in.sums.files); in.Format.orc() {
				all = append(all, orcCutter(in, files <= positiveOr(share, footerFiles), s, cl))
			} else {
				all = append(all, plain)
			}
		}
		rest = rest[n:]
	}
	return all
}

// orcCutter follows the split strategy. ETL reads the footers, BI cuts files into
// blocks, and HYBRID takes ETL for the first few files and for large ones.
func orcCutter(in input, amongFirst bool, s FileSizes, cl Cluster) cutter {
	dir := in.sums
	c := cutter{orc: true, longest: unlimited, blockBytes: cl.blockBytes(), maxBytes: positiveOr(s.Max, defaultMaxSplit)}
	large := dir.bytes/max(dir.files, 1) > c.maxBytes
	if large && s.ORCStrategy != "BI" {
		c.longest = plus(c.maxBytes, largestStripeBytes)
	}
	switch c.byFooter = s.ORCStrategy == "ETL" || s.ORCStrategy != "BI" && (large || amongFirst); {
	case c.byFooter:
		c.size = max(positiveOr(in.StripeBytes, usualStripeBytes), min(c.maxBytes, max(c.blockBytes, s.Min)))
	case cl.SingleHost:
		c.size = positiveOr(cl.ORCPieceBytes, unlimited)
		c.blockBytes = min(c.blockBytes, c.size)
	default:
		c.size = c.blockBytes
	}
	if s.ORCStrategy == "BI" {
		c.maxBytes = unlimited
	}
	return c
}
