package accuracy

import "github.com/hiveset/hiveset/hive/conf"

// heldOutJobs have never led to a change in the model, and are reported apart.
// One that does moves to fittedJobs.
var heldOutJobs = []job{
	{name: "days-by-device", unsorted: true, tables: plain + " PARTITIONED BY (dt string, device string)",
		script: "INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT " + fields + ", dt, device FROM src.daily WHERE dt >= '2024-02-05'"},
	{name: "orc-compaction", unsorted: true, tables: "CREATE TABLE t " + eventSchema + byDay + " STORED AS ORC",
		script: "INSERT OVERWRITE TABLE t PARTITION (dt) SELECT * FROM src.orc_daily WHERE dt < '2024-01-30'"},
	{name: "gzip-to-parquet", script: "CREATE TABLE t STORED AS PARQUET AS SELECT * FROM src.zipped"},
	{name: "compressed-output", unsorted: true, tables: perDay,
		script: "SET " + conf.CompressOutput.Name + "=true;\n" + intoDays + "src.sparse"},
	{name: "own-split-size", tables: plain,
		script: "SET mapred.max.split.size=180000;\nSET tez.grouping.max-size=180000;\n" + intoPlain + "src.arrivals"},
	{name: "fixed-reducers", unsorted: true, tables: perDay,
		script: "SET mapred.reduce.tasks=5;\n" + intoDays + "src.daily WHERE dt < '2024-01-30' DISTRIBUTE BY dt SORT BY ts"},
	{name: "cte-left-join", unsorted: true, tables: "CREATE TABLE t (id bigint, category string, amount int, url string)" + byDay,
		script: `WITH e AS (SELECT * FROM src.hourly WHERE hr >= 8)
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, category, amount, url, dt
FROM e LEFT JOIN src.products p ON e.product_id = p.product_id`},
	{name: "explode", tables: "CREATE TABLE t (id bigint, step string)",
		script: "INSERT OVERWRITE TABLE t SELECT id, step FROM src.large LATERAL VIEW explode(split(url, '/')) s AS step"},
	{name: "distinct-users", tables: "CREATE TABLE t (region string, store int, visitors bigint)",
		script: "INSERT OVERWRITE TABLE t SELECT region, store, count(DISTINCT user_id) FROM src.skewed GROUP BY region, store"},
	{name: "split-in-two", tables: plain + "; CREATE TABLE big " + facts,
		script: `FROM src.large INSERT OVERWRITE TABLE t SELECT ` + fields + ` WHERE amount < 8000
INSERT OVERWRITE TABLE big SELECT ` + fields + ` WHERE amount >= 8000`},
}
