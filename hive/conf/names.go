package conf

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Keys that hiveset names, but whose values it does not follow.
const (
	TransactionManager = "hive.txn.manager"
	Concurrency        = "hive.support.concurrency"
	CreateAsACID       = "hive.create.as.acid"
	// SupportsSubdirectories must be on for Hive 1 to take RecursiveInput.
	SupportsSubdirectories = "hive.mapred.supports.subdirectories"
	// AvroCodec is a setting, and a table's property too.
	AvroCodec = "avro.output.codec"
)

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
