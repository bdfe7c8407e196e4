package catalog

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/ls"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// readSamples notes how the files of each directory that a repair may rewrite
// were written. If the first, middle and last agree, they stand for all.
func (a *audit) readSamples(ctx context.Context, table *warehouse.Table) error {
	var sampled []*warehouse.Partition
	for i := range table.Partitions {
		if p := &table.Partitions[i]; p.Directory.Files > 1 && p.Directory.Sample != "" && p.Codec == "" {
			sampled = append(sampled, p)
		}
	}
	if len(sampled) == 0 {
		return nil
	}
	read := func(p *warehouse.Partition) error {
		if p.Codec != "" {
			return nil
		}
		return a.readSample(ctx, table, p)
	}
	few := slices.Compact([]*warehouse.Partition{sampled[0], sampled[len(sampled)/2], sampled[len(sampled)-1]})
	for _, p := range few {
		if err := read(p); err != nil {
			return err
		}
	}
	agree := !slices.ContainsFunc(few, func(p *warehouse.Partition) bool {
		return p.Codec != few[0].Codec || p.ForeignTimes != few[0].ForeignTimes
	})
	for _, p := range sampled {
		if agree {
			p.Codec, p.ForeignTimes = few[0].Codec, few[0].ForeignTimes
		} else if err := read(p); err != nil {
			return err
		}
	}
	return nil
}

// readSample reads a file's header, or its last kilobyte. HiveServer2 sends that
// as lines of text, in which only the bytes under 128 arrive whole.
func (a *audit) readSample(ctx context.Context, table *warehouse.Table, p *warehouse.Partition) error {
	read, format, file := build.Cat, table.Format, p.Directory.Sample
	if format.Columnar() {
		read = build.Tail
	}
	var text strings.Builder
	err := a.session.Query(ctx, read.Of((&batch{roots: []string{file}}).arguments(false)), func(row []string) error {
		if text.WriteString(row[0] + "\n"); text.Len() > mostHeaderBytes {
			return errEnough
		}
		return nil
	})
	if err != nil && err != errEnough && Refused(err) == nil { //nolint:errorlint // Query returns it as it is.
		return err
	}
	// Spark names its files as in part-0.snappy.parquet.
	p.Codec = cmp.Or(codecIn(format, text.String()), codecsByWord[path.Ext(strings.TrimSuffix(file, path.Ext(file)))])
	// Hive goes by the same words, which end a footer.
	p.ForeignTimes = format == hive.Parquet && strings.Contains(table.ColumnTypes, "timestamp") && !strings.Contains(text.String(), "parquet-mr")
	return nil
}

// mostHeaderBytes leaves room for an Avro schema, which may come before the codec.
const mostHeaderBytes = 1 << 20

var (
	// ORC's postscript has the codec as field 2, then the block size and the version, 0.11 or 0.12.
	orcPostscript = regexp.MustCompile(`(?s)\x10([\x00-\x05])(?:\x18.{1,4}?)?\x22\x02\x00[\x0b\x0c]`)
	orcCodecs     = []hive.Codec{hive.Uncompressed, hive.Deflate, hive.Snappy, hive.LZO, hive.LZ4, hive.Zstd}
	// In Parquet's footer, a column's name is followed by twice the codec's number and by the count of values.
	parquetColumn = regexp.MustCompile(`\w\x15([\x00\x02\x04\x06\x0a\x0c])\x16`)
	parquetCodecs = []hive.Codec{hive.Uncompressed, hive.Snappy, hive.Gzip, hive.LZO, "", hive.LZ4, hive.Zstd}
	avroCodec     = regexp.MustCompile(`(?s)avro\.codec.(null|deflate|snappy|bzip2|xz|zstandard)`)

	codecsByWord = map[string]hive.Codec{
		".null": hive.Uncompressed, ".deflate": hive.Deflate, ".zlib": hive.Deflate, ".gz": hive.Gzip, ".bzip2": hive.Bzip2,
		".snappy": hive.Snappy, ".lz4": hive.LZ4, ".zstd": hive.Zstd, ".zstandard": hive.Zstd, ".xz": hive.XZ,
	}
)

// codecIn returns the codec that a file's header or footer names, or "".
func codecIn(format hive.Format, text string) hive.Codec {
	last := func(form *regexp.Regexp) string {
		if matches := form.FindAllStringSubmatch(text, -1); matches != nil {
			return matches[len(matches)-1][1]
		}
		return ""
	}
	const longestSequenceHeader = 256
	switch format {
	case hive.ORC:
		if number := last(orcPostscript); number != "" {
			return orcCodecs[number[0]]
		}
	case hive.Parquet:
		if number := last(parquetColumn); number != "" {
			return parquetCodecs[number[0]/2]
		}
	case hive.Avro:
		if match := avroCodec.FindStringSubmatch(text); match != nil {
			return codecsByWord["."+match[1]]
		}
		if strings.HasPrefix(text, "Obj\x01") {
			return hive.Uncompressed
		}
	default:
		header := text[:min(len(text), longestSequenceHeader)]
		if codec := hive.CodecOfClass(header); codec != "" || strings.Contains(header, "Codec") {
			return codec
		}
		if strings.HasPrefix(text, "SEQ") || strings.HasPrefix(text, "RCF") {
			return hive.Uncompressed
		}
	}
	return ""
}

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
