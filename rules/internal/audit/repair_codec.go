package audit

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// codec returns that of a directory's files, or "" if it is not known. Text of several takes that of the most bytes.
func (d *auditedDirectory) codec(table *warehouse.Table) hive.Codec {
	switch codecs := d.partition.Directory.Codecs; {
	case table.Format != hive.Text:
		return d.partition.Codec
	case len(codecs) == 0:
		return hive.Uncompressed
	default:
		return codecs[0]
	}
}

// codecNames holds each format's own word for a codec.
var codecNames = map[hive.Format]map[hive.Codec]string{
	hive.ORC:     {hive.Uncompressed: "NONE", hive.Deflate: "ZLIB", hive.Snappy: "SNAPPY", hive.LZO: "LZO", hive.LZ4: "LZ4", hive.Zstd: "ZSTD"},
	hive.Parquet: {hive.Uncompressed: "UNCOMPRESSED", hive.Gzip: "GZIP", hive.Snappy: "SNAPPY", hive.LZO: "LZO", hive.LZ4: "LZ4", hive.Zstd: "ZSTD"},
	hive.Avro:    {hive.Uncompressed: "null", hive.Deflate: "deflate", hive.Snappy: "snappy", hive.Bzip2: "bzip2", hive.XZ: "xz", hive.Zstd: "zstandard"},
}

// codecProperties holds the table property that takes that word.
var codecProperties = map[hive.Format]string{hive.ORC: "orc.compress", hive.Parquet: "parquet.compression", hive.Avro: avroCodec.Name}

// codecWishes returns the settings under which a table is written with the codec.
func (a *auditor) codecWishes(table *warehouse.Table, codec hive.Codec) []wish {
	switch {
	case codec == "" || table.Format.Columnar():
		return []wish{{conf.CompressOutput, a.server.Settings.Text(conf.CompressOutput)}}
	case codec == hive.Uncompressed:
		return []wish{{conf.CompressOutput, "false"}}
	case table.Format == hive.Avro:
		return []wish{{conf.CompressOutput, "true"}, {avroCodec, codecNames[hive.Avro][codec]}}
	}
	wishes := []wish{{conf.CompressOutput, "true"}, {outputCodec, codec.Class()}}
	if table.Format == hive.Sequence {
		wishes = append(wishes, wish{outputCompressionType, "BLOCK"})
	}
	return wishes
}
