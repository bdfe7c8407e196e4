package hive

import (
	"path"
	"slices"
	"strings"
)

// File is one data file: its length and whether a reader can start in the
// middle of it. It takes eight bytes, because listings run to millions.
type File int64

// NewFile returns a file of the given length in bytes.
func NewFile(bytes int64, splittable bool) File {
	if splittable {
		return File(bytes)
	}
	return File(^bytes)
}

// Bytes returns the file's length.
func (f File) Bytes() int64 {
	if f < 0 {
		return int64(^f)
	}
	return int64(f)
}

// Splittable reports whether several tasks can share the file.
func (f File) Splittable() bool { return f >= 0 }

// Contents is what Hive reads in one directory: a partition, or an
// unpartitioned table.
type Contents struct {
	Files int64 `json:"files"`
	Bytes int64 `json:"bytes"`
	// List holds every file, empty ones too, in listing order. It is nil when
	// only the totals are known.
	List []File `json:"list,omitempty"`
}

// Add appends one file.
func (c *Contents) Add(f File) {
	c.Files++
	c.Bytes += f.Bytes()
	c.List = append(c.List, f)
}

// Hidden reports whether Hadoop skips a file, given its name or relative path.
func Hidden(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") || strings.Contains(name, "/_") || strings.Contains(name, "/.")
}

// MostBytes bounds a size that is taken from outside, so that sums and
// multiples of sizes cannot overflow.
const MostBytes = 1 << 56

// Consistent reports whether the totals are possible, and match the list if
// there is one.
func (c Contents) Consistent() bool {
	var listed Contents
	for _, file := range c.List {
		if listed.Files, listed.Bytes = listed.Files+1, listed.Bytes+file.Bytes(); listed.Bytes < 0 {
			return false
		}
	}
	possible := c.Files >= 0 && c.Bytes >= 0 && c.Files <= MostBytes && c.Bytes <= MostBytes
	return possible && (c.List == nil || listed.Files == c.Files && listed.Bytes == c.Bytes)
}

// OnHDFS reports whether a location has blocks on DataNodes, with a NameNode
// that keeps each in memory. Local files and object stores have neither.
func OnHDFS(location string) bool {
	scheme, _, _ := strings.Cut(location, ":")
	return slices.Contains([]string{"hdfs", "viewfs", "webhdfs", "swebhdfs", "har", "maprfs", "ofs", "o3fs"}, scheme)
}

// Codec is a way of compressing a file.
type Codec string

// The codecs that hiveset tells apart. The empty one is not known.
const (
	Uncompressed Codec = "none"
	Gzip         Codec = "gzip"
	// Deflate is ORC's zlib too.
	Deflate Codec = "deflate"
	Bzip2   Codec = "bzip2"
	Snappy  Codec = "snappy"
	LZ4     Codec = "lz4"
	Zstd    Codec = "zstd"
	LZO     Codec = "lzo"
	// lzop is LZO in the file format of the program of that name.
	lzop Codec = "lzop"
	XZ   Codec = "xz"
)

const hadoopCodecs, lzoCodecs = "org.apache.hadoop.io.compress.", "com.hadoop.compression.lzo."

// codecs holds those that Hadoop has a class for.
var codecs = map[Codec]struct{ suffix, class string }{
	Gzip:    {".gz", hadoopCodecs + "GzipCodec"},
	Deflate: {".deflate", hadoopCodecs + "DefaultCodec"},
	Bzip2:   {".bz2", hadoopCodecs + "BZip2Codec"},
	Snappy:  {".snappy", hadoopCodecs + "SnappyCodec"},
	LZ4:     {".lz4", hadoopCodecs + "Lz4Codec"},
	Zstd:    {".zst", hadoopCodecs + "ZStandardCodec"},
	LZO:     {".lzo_deflate", lzoCodecs + "LzoCodec"},
	lzop:    {".lzo", lzoCodecs + "LzopCodec"},
}

// Suffix returns the end of the name of a text file that has the codec.
func (c Codec) Suffix() string { return codecs[c].suffix }

// Class returns Hadoop's class for the codec, or "" if it has none.
func (c Codec) Class() string { return codecs[c].class }

// CodecOfName returns the codec through which Hadoop reads a text file of this name.
func CodecOfName(name string) Codec {
	if suffix := path.Ext(name); suffix != "" {
		for codec, known := range codecs {
			if known.suffix == suffix {
				return codec
			}
		}
	}
	return Uncompressed
}

// CodecOfClass returns the codec whose class is named in the text, or "".
func CodecOfClass(text string) Codec {
	for codec := range codecs {
		if strings.Contains(text, codec.Class()) {
			return codec
		}
	}
	if strings.Contains(text, hadoopCodecs+"DeflateCodec") {
		return Deflate
	}
	return ""
}
