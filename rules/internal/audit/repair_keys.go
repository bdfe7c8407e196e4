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
