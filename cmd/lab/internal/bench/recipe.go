package bench

// Recipe is the fixed recipe of hand tuning, with its oversized merge size as it is handed down.
// DISTRIBUTE BY rand() after a dynamic insert completes it.
var Recipe = []string{
	"hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat",
	"mapred.max.split.size=256000000",
	"mapred.min.split.size.per.node=100000000",
	"mapred.min.split.size.per.rack=100000000",
	"hive.merge.mapfiles=true",
	"hive.merge.mapredfiles=true",
	"hive.merge.smallfiles.avgsize=16000000",
	"hive.merge.size.per.task=25610001000",
	"hive.exec.reducers.bytes.per.reducer=5120000000",
}
