package audit

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/storage"
)

// Keys that only a repair script sets.
var (
	archiveEnabled         = &conf.Key{Name: "hive.archive.enabled", Type: conf.Bool, Default: "false"}
	concatenateExternal    = &conf.Key{Name: "hive.concatenate.external.table", Type: conf.Bool, Default: "false"}
	trustBuckets           = &conf.Key{Name: "hive.optimize.bucketingsorting", Type: conf.Bool, Default: "true"}
	checkBucketedLoads     = &conf.Key{Name: "hive.strict.checks.bucketing", Type: conf.Bool, Default: "true"}
	checkPartitionTypes    = &conf.Key{Name: "hive.typecheck.on.insert", Type: conf.Bool, Default: "true"}
	checkFileFormat        = &conf.Key{Name: "hive.fileformat.check", Type: conf.Bool, Default: "true"}
	gatherColumnStatistics = &conf.Key{Name: "hive.stats.column.autogather", Type: conf.Bool, Default: "false"}
	defaultPartitionName   = &conf.Key{Name: "hive.exec.default.partition.name", Default: hive.DefaultPartition}
	outputCodec            = &conf.Key{Name: "mapreduce.output.fileoutputformat.compress.codec", Default: "org.apache.hadoop.io.compress.DefaultCodec"}
	outputCompressionType  = &conf.Key{Name: "mapreduce.output.fileoutputformat.compress.type", Default: "RECORD"}
	recursiveInput         = &conf.Key{Name: conf.RecursiveInput.Modern, Type: conf.Bool, Default: "false"}
	outputExtension        = &conf.Key{Name: "hive.output.file.extension"}
	avroCodec              = &conf.Key{Name: storage.AvroCodec, Default: "deflate"}
)

// Switches lists the keys, beyond conf.Tunable, that a repair script may set.
var Switches = []*conf.Key{
	archiveEnabled, concatenateExternal, trustBuckets, conf.CompressOutput,
	warehouse.Vectorized, checkBucketedLoads, checkPartitionTypes, checkFileFormat, gatherColumnStatistics, defaultPartitionName,
	outputCodec, outputCompressionType, avroCodec, recursiveInput, outputExtension,
}

// wish is a value that the script would give a key.
type wish struct {
	key   *conf.Key
	value string
}

// firstRefused describes the first wish that is neither in force nor allowed, or returns "".
func (a *auditor) firstRefused(wishes []wish) string {
	for _, w := range wishes {
		if name, refusal := a.server.Spelling(w.key, a.sizes.ModernKeys); refusal != "" && refusal != hive.Missing && a.server.Settings.Text(w.key) != w.value {
			return name + ", which is " + string(refusal)
		}
	}
	return ""
}

// granted returns the wishes that the server takes, as it spells them.
func (a *auditor) granted(wishes ...wish) []conf.Pair {
	pairs := []conf.Pair{}
	for _, w := range wishes {
		if name, refusal := a.server.Spelling(w.key, a.sizes.ModernKeys); refusal == "" {
			pairs = append(pairs, conf.Pair{Key: name, Value: w.value})
		}
	}
	return pairs
}

// sets returns the wishes that the server takes as SET statements.
func (a *auditor) sets(wishes ...wish) (statements []string) {
	for _, pair := range a.granted(wishes...) {
		statements = append(statements, hql.SetStatement(pair.Key, pair.Value))
	}
	return statements
}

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
