package conf

import "strings"

// Keys that hiveset names, but whose values it does not follow.
const (
	// AllowedKeys is the administrator's addition to the keys that a session may set.
	AllowedKeys = "hive.security.authorization.sqlstd.confwhitelist.append"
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
