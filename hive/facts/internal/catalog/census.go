package catalog

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/ls"
)

const (
	// mostRowlessBytes bounds a file that has a schema and no rows.
	mostRowlessBytes = 64 << 10
	// mostRowlessSizes allows for the rowless files of two different programs.
	mostRowlessSizes = 2
	// mostSampleBytes bounds a file that the server is asked to print whole.
	mostSampleBytes = 16 << 20
)

// census is what a repair must know of one directory's files, beyond their sizes.
type census struct {
	// all adds up the fingerprints of the files that are not empty, and bySize those of the small ones.
	all    int64
	bySize map[int64]int64
	sample ls.Entry
	names  []string
}

func (c *census) add(format hive.Format, entry ls.Entry, path string) {
	c.names = append(c.names, strings.Clone(path[strings.LastIndexByte(path, '/')+1:]))
	if entry.Bytes == 0 {
		return
	}
	fingerprint := fingerprintOf(path)
	c.all += fingerprint
	if plain := format == hive.Text && hive.CodecOfName(path) == hive.Uncompressed; !plain && entry.Bytes <= mostRowlessBytes {
		if c.bySize == nil {
			c.bySize = map[int64]int64{}
		}
		c.bySize[entry.Bytes] += fingerprint
	}
	// A footer names the codec only if the file has rows; a header is read with the whole file.
	better := entry.Bytes > c.sample.Bytes
	if !format.Columnar() {
		better = format != hive.Text && entry.Bytes <= mostSampleBytes && (c.sample.Bytes == 0 || entry.Bytes < c.sample.Bytes)
	}
	if better {
		c.sample = ls.Entry{Path: strings.Clone(entry.Path), Bytes: entry.Bytes}
	}
}

// fingerprints returns the sums that a query, which sees only files with rows,
// may find. One program's rowless files are all of one size, and the smallest.
func (c *census) fingerprints() []int64 {
	sums := []int64{c.all}
	sizes := slices.Sorted(maps.Keys(c.bySize))
	for _, size := range sizes[:min(len(sizes), mostRowlessSizes)] {
		sums = append(sums, sums[len(sums)-1]-c.bySize[size])
	}
	return slices.DeleteFunc(sums, func(sum int64) bool { return sum == 0 })
}

// byBytes returns codecs in the order of the bytes that each holds, the most first.
func byBytes(bytes map[hive.Codec]int64) []hive.Codec {
	return slices.SortedFunc(maps.Keys(bytes), func(a, b hive.Codec) int { return cmp.Or(cmp.Compare(bytes[b], bytes[a]), cmp.Compare(a, b)) })
}

// fingerprintOf stands for a file's path, without its file system, as Hive's crc32() does.
func fingerprintOf(path string) int64 { return int64(crc32.ChecksumIEEE([]byte(path))) }
