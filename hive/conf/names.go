package conf

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Keys that hiveset names, but whose values it does not follow.
const (
	// AllowedKeys is the administrator's addition to the keys that a session may set.
	AllowedKeys        = "hive.security.authorization.sqlstd.confwhitelist.append"
	TransactionManager = "hive.txn.manager"
	Concurrency        = "hive.support.concurrency"
	CreateAsACID       = "hive.create.as.acid"
	// SupportsSubdirectories must be on for Hive 1 to take RecursiveInput.
	SupportsSubdirectories = "hive.mapred.supports.subdirectories"
	// AvroCodec is a setting, and a table's property too.
	AvroCodec = "avro.output.codec"
	// JobInputFormat is the input format of a job that runs without Hive.
	JobInputFormat = "mapreduce.job.inputformat.class"
)

// CombineTextInputFormat is the JobInputFormat under which one mapper reads many files.
const CombineTextInputFormat = "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat"

// PartitionFilterCheck returns the key under which a major version of Hive
// rejects a query that reads all of a table's partitions.
func PartitionFilterCheck(major int) string {
	if major < 3 {
		return "hive.strict.checks.large.query"
	}
	return "hive.strict.checks.no.partition.filter"
}

// RecordDelimiterName is both a key and a table property.
const RecordDelimiterName = "textinputformat.record.delimiter"

// IsMergeKey reports whether a key acts on the stage that merges small files.
func IsMergeKey(name string) bool { return strings.HasPrefix(name, "hive.merge.") }

// Names returns every spelling of every known key. The slice must not be changed.
func Names() []string { return sortedNames() }

var sortedNames = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(bySpelling)) })

// Classes returns the usual values of a key that names a class, or nil.
func Classes(name string) (classes []string) {
	add := func(prefix, names string) {
		for name := range strings.FieldsSeq(names) {
			classes = append(classes, prefix+name)
		}
	}
	switch key := Lookup(name); {
	case key == InputFormat, key == TezInputFormat:
		add("org.apache.hadoop.hive.ql.io.", "CombineHiveInputFormat HiveInputFormat BucketizedHiveInputFormat")
	case name == TransactionManager:
		add("org.apache.hadoop.hive.ql.lockmgr.", "DbTxnManager DummyTxnManager")
	case strings.HasSuffix(name, "codec"):
		add("org.apache.hadoop.io.compress.", "GzipCodec DefaultCodec DeflateCodec BZip2Codec SnappyCodec Lz4Codec ZStandardCodec")
		add("com.hadoop.compression.lzo.", "LzoCodec LzopCodec")
	}
	return classes
}
