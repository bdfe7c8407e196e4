package hive

import (
	"path"
	"strings"
)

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

var codecsBySuffix = map[string]Codec{
	".gz": Gzip, ".deflate": Deflate, ".bz2": Bzip2, ".snappy": Snappy, ".lz4": LZ4, ".zst": Zstd, ".lzo": lzop, ".lzo_deflate": LZO,
}

// CodecOfName returns the codec through which Hadoop reads a text file of this name.
func CodecOfName(name string) Codec {
	if codec, ok := codecsBySuffix[path.Ext(name)]; ok {
		return codec
	}
	return Uncompressed
}

// Suffix returns the end of the name of a text file that has the codec.
func (c Codec) Suffix() string {
	for suffix, codec := range codecsBySuffix {
		if codec == c {
			return suffix
		}
	}
	return ""
}

var codecClasses = map[Codec]string{
	Gzip: "GzipCodec", Deflate: "DefaultCodec", Bzip2: "BZip2Codec", Snappy: "SnappyCodec", LZ4: "Lz4Codec", Zstd: "ZStandardCodec",
	LZO: "LzoCodec", lzop: "LzopCodec",
}

// Class returns Hadoop's class for the codec, or "" if it has none.
func (c Codec) Class() string {
	switch name := codecClasses[c]; {
	case name == "":
		return ""
	case c == LZO || c == lzop:
		return "com.hadoop.compression.lzo." + name
	default:
		return "org.apache.hadoop.io.compress." + name
	}
}

// CodecOfClass returns the codec whose class is named in the text, or "".
func CodecOfClass(text string) Codec {
	for codec := range codecClasses {
		if strings.Contains(text, codec.Class()) {
			return codec
		}
	}
	if strings.Contains(text, "org.apache.hadoop.io.compress.DeflateCodec") {
		return Deflate
	}
	return ""
}
