package accuracy

import (
	"maps"
	"strconv"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// Every size is about a thousandth of its default, so that a table of a few
// megabytes is split, shuffled and merged like one of a few gigabytes.
const (
	scale         = 1000
	blockBytes    = 128 << 10
	targetBytes   = 256_000_000 / scale
	maxSplitBytes = 1 << 30 / scale
)

// scaledSite is what the servers take for Hive's defaults. The limits are
// lowered until jobs of a few dozen tasks and partitions can break them.
var scaledSite = map[string]string{
	conf.BlockSize.Modern:      strconv.Itoa(blockBytes),
	"fs.local.block.size":      strconv.Itoa(blockBytes),
	conf.MaxSplit.Modern:       "256000",
	conf.GroupMinSize.Name:     "52428",
	conf.GroupMaxSize.Name:     "1073741",
	conf.BytesPerReducer.Name:  "256000",
	conf.MergeSize.Name:        "256000",
	conf.MergeAverageSize.Name: "16000",

	"hive.auto.convert.join.noconditionaltask.size": "10000",
	"hive.mapjoin.smalltable.filesize":              "25000",

	conf.MaxCreatedFiles.Name:      strconv.Itoa(scaledFileCap),
	conf.MaxPartitions.Name:        "50",
	conf.MaxPartitionsPerTask.Name: "30",

	// The same on every version. Jobs that test the other value ask for it.
	conf.DynamicMode.Name: "nonstrict",
	autogatherKey:         "false",
}

const (
	scaledFileCap = 200
	autogatherKey = "hive.stats.column.autogather"
)

func scaledSiteOf(version hivetest.Version, store bench.Store) map[string]string {
	site := maps.Clone(scaledSite)
	if version == hivetest.Hive1 {
		site["hive.enforce.bucketing"], site["hive.enforce.sorting"] = "true", "true"
		site["hive.mapred.supports.subdirectories"] = "true"
		delete(site, autogatherKey)
	}
	if store == bench.S3 {
		site[conf.StoreBlockSize("s3a:").Name] = strconv.Itoa(blockBytes)
	}
	return site
}

// recipe returns the fixed recipe of hand tuning at the lab's scale, with its
// oversized merge size as it is handed down. DISTRIBUTE BY rand() completes it.
func (l lab) recipe() []conf.Pair {
	size := func(bytes int64) string {
		if !l.onYARN() {
			bytes /= scale
		}
		return strconv.FormatInt(bytes, 10)
	}
	return []conf.Pair{
		{Key: conf.InputFormat.Name, Value: conf.CombineInputFormat},
		{Key: conf.MaxSplit.Name, Value: size(256_000_000)},
		{Key: conf.MinSplitPerNode.Name, Value: size(100_000_000)},
		{Key: conf.MinSplitPerRack.Name, Value: size(100_000_000)},
		{Key: conf.MergeMapFiles.Name, Value: "true"},
		{Key: conf.MergeMapredFiles.Name, Value: "true"},
		{Key: conf.MergeAverageSize.Name, Value: size(16_000_000)},
		{Key: conf.MergeSize.Name, Value: size(25_610_001_000)},
		{Key: conf.BytesPerReducer.Name, Value: size(5_120_000_000)},
	}
}

// liftedLimits let a killed job finish, to show what it was about to do.
var liftedLimits = []conf.Pair{
	{Key: conf.DynamicMode.Name, Value: "nonstrict"},
	{Key: conf.MaxCreatedFiles.Name, Value: "100000"},
	{Key: conf.MaxPartitions.Name, Value: "100000"},
	{Key: conf.MaxPartitionsPerTask.Name, Value: "100000"},
}
