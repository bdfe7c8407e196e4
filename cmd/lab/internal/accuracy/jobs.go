package accuracy

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
)

const (
	// fields are what most targets keep of an event; facts is their table.
	fields = "id, user_id, product_id, amount, ts, url"
	facts  = "(id bigint, user_id int, product_id int, amount int, ts string, url string)"

	plain         = "CREATE TABLE t " + facts
	perRegion     = plain + " PARTITIONED BY (region string)"
	perDevice     = plain + " PARTITIONED BY (device string)"
	perDay        = plain + byDay
	transactional = " STORED AS ORC TBLPROPERTIES ('transactional'='true')"

	intoPlain   = "INSERT OVERWRITE TABLE t SELECT " + fields + " FROM "
	intoRegions = "INSERT OVERWRITE TABLE t PARTITION (region) SELECT " + fields + ", region FROM "
	intoDevices = "INSERT OVERWRITE TABLE t PARTITION (device) SELECT " + fields + ", device FROM "
	intoDays    = "INSERT OVERWRITE TABLE t PARTITION (dt) SELECT " + fields + ", dt FROM "
)

var (
	transactions = []conf.Pair{
		{Key: "hive.support.concurrency", Value: "true"},
		{Key: "hive.txn.manager", Value: "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"},
	}
	autogather = []conf.Pair{{Key: autogatherKey, Value: "true"}}
	recursive  = []conf.Pair{{Key: conf.RecursiveInput.Modern, Value: "true"}}
)

var jobs = slices.Concat(fittedJobs, heldOutJobs)

// fittedJobs were at hand while the model was written.
var fittedJobs = []job{
	// The shape of the input.
	{name: "equal-files", unsorted: true, tables: perRegion, script: intoRegions + "src.equal"},
	{name: "lognormal-files", tables: perRegion, script: intoRegions + "src.lognormal"},
	{name: "tiny-files", tables: plain, script: intoPlain + "src.tiny"},
	{name: "gzip-files", unsorted: true, tables: perDevice, script: intoDevices + "src.zipped"},
	{name: "files-over-a-block", tables: plain, script: intoPlain + "src.large"},
	{name: "empty-files", unsorted: true, tables: perDay, script: intoDays + "src.sparse"},
	{name: "subdirectories", site: recursive, tables: plain, script: intoPlain + "src.nested"},
	{name: "no-combining", tables: plain, script: "SET hive.input.format=" + conf.PlainInputFormat + ";\n" + intoPlain + "src.large"},

	// Partitions that follow from the source's.
	{name: "copy-days", unsorted: true, tables: perDay, script: intoDays + "src.daily"},
	{name: "copy-one-week", tables: perDay, script: intoDays + "src.daily WHERE dt BETWEEN '2024-01-22' AND '2024-01-28'"},
	{name: "hours-to-days", unsorted: true, tables: perDay, script: intoDays + "src.hourly"},
	{name: "days-to-months", unsorted: true, tables: plain + " PARTITIONED BY (mon string)",
		script: "INSERT OVERWRITE TABLE t PARTITION (mon) SELECT " + fields + ", substr(dt, 1, 7) FROM src.daily"},
	{name: "view", unsorted: true, tables: "CREATE TABLE t (id bigint, user_id int, amount int, url string)" + byDay,
		script: "INSERT OVERWRITE TABLE t PARTITION (dt) SELECT * FROM src.february"},

	// Partitions that follow from the rows.
	{name: "date-of-timestamp", unsorted: true, tables: perDay,
		script: "INSERT OVERWRITE TABLE t PARTITION (dt) SELECT " + fields + ", substr(ts, 1, 10) AS dt FROM src.arrivals"},
	{name: "hash-shards", unsorted: true, tables: plain + " PARTITIONED BY (shard int)",
		script: "INSERT OVERWRITE TABLE t PARTITION (shard) SELECT " + fields + ", pmod(user_id, 4) FROM src.lognormal"},
	{name: "static-and-dynamic", tables: plain + " PARTITIONED BY (dt string, device string)",
		script: "INSERT OVERWRITE TABLE t PARTITION (dt='2024-01-21', device) SELECT " + fields + ", device FROM src.hourly WHERE dt = '2024-01-21'"},
	{name: "skew", unsorted: true, tables: perRegion, script: intoRegions + "src.skewed"},
	{name: "skew-distributed", tables: perRegion, script: intoRegions + "src.skewed DISTRIBUTE BY region"},
	{name: "distribute-by-user", unsorted: true, tables: perDevice, script: intoDevices + "src.equal DISTRIBUTE BY user_id"},

	// Static targets.
	{name: "static-partition", tables: perDay,
		script: "INSERT OVERWRITE TABLE t PARTITION (dt='2024-01-22') SELECT " + fields + " FROM src.hourly WHERE dt = '2024-01-22'"},
	{name: "filter", tables: plain, script: intoPlain + "src.equal WHERE region = 'japan'"},
	{name: "ctas", script: "CREATE TABLE t AS SELECT id, user_id, amount, url FROM src.lognormal"},
	{name: "target-made-by-script", unsorted: true, script: perDevice + ";\n" + intoDevices + "src.equal"},

	// Formats and layouts.
	{name: "text-to-orc", unsorted: true, tables: perDevice + " STORED AS ORC", script: intoDevices + "src.equal"},
	{name: "text-to-parquet", tables: perDay + " STORED AS PARQUET", script: intoDays + "src.hourly"},
	{name: "orc-to-text", unsorted: true, tables: perDay, script: intoDays + "src.orc_daily WHERE dt >= '2024-02-01'"},
	{name: "parquet-to-orc", script: "CREATE TABLE t STORED AS ORC AS SELECT * FROM src.parquet_events"},
	{name: "bucketed-source", tables: plain, script: intoPlain + "src.bucketed"},
	{name: "bucketed-target", tables: plain + " CLUSTERED BY (user_id) INTO 8 BUCKETS", script: intoPlain + "src.lognormal"},
	{name: "sorted-buckets", tables: perDevice + " CLUSTERED BY (user_id) SORTED BY (ts) INTO 4 BUCKETS", script: intoDevices + "src.equal"},
	{name: "acid-buckets", since: 2, site: transactions, tables: perDevice + " CLUSTERED BY (id) INTO 2 BUCKETS" + transactional,
		script: "INSERT INTO t PARTITION (device) SELECT " + fields + ", device FROM src.lognormal"},
	{name: "acid-target", since: 3, unsorted: true, site: transactions, tables: perDay + transactional,
		script: "INSERT INTO t PARTITION (dt) SELECT " + fields + ", dt FROM src.hourly"},
	{name: "acid-source", since: 2, site: transactions, tables: plain, script: intoPlain + "src.acid"},

	// Shuffles.
	{name: "group-by", tables: "CREATE TABLE t (user_id int, visits bigint, spent bigint)",
		script: "INSERT OVERWRITE TABLE t SELECT user_id, count(*), sum(amount) FROM src.equal GROUP BY user_id"},
	{name: "group-by-day", unsorted: true, tables: "CREATE TABLE t (product_id int, spent bigint)" + byDay,
		script: "INSERT OVERWRITE TABLE t PARTITION (dt) SELECT product_id, sum(amount), dt FROM src.hourly GROUP BY dt, product_id"},
	{name: "order-by", tables: plain, script: intoPlain + "src.tiny ORDER BY ts, id"},
	{name: "latest-per-user", tables: plain,
		script: intoPlain + "(SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY ts DESC, id) AS n FROM src.lognormal) e WHERE n = 1"},
	{name: "auto-parallelism", site: []conf.Pair{{Key: conf.AutoReducers.Name, Value: "true"}},
		script: "CREATE TABLE t AS SELECT DISTINCT user_id, url FROM src.equal"},
	{name: "map-join", unsorted: true, tables: plain + " PARTITIONED BY (category string)",
		script: `INSERT OVERWRITE TABLE t PARTITION (category) SELECT id, user_id, e.product_id, amount, ts, url, category
FROM src.equal e JOIN src.products p ON e.product_id = p.product_id`},
	{name: "shuffle-join", tables: "CREATE TABLE t (id bigint, name string, amount int, url string)",
		script: "INSERT OVERWRITE TABLE t SELECT id, name, amount, url FROM src.lognormal e JOIN src.users u ON e.user_id = u.user_id"},
	{name: "join-then-group", tables: "CREATE TABLE t (product_id int, spent bigint) PARTITIONED BY (tier string)",
		script: `INSERT OVERWRITE TABLE t PARTITION (tier) SELECT product_id, sum(amount), tier
FROM src.equal e JOIN src.users u ON e.user_id = u.user_id GROUP BY tier, product_id`},
	{name: "top-spenders", script: `CREATE TABLE t AS SELECT user_id, sum(amount) AS spent FROM src.hourly
GROUP BY user_id ORDER BY spent DESC, user_id LIMIT 100`},

	// Several writers in one statement.
	{name: "multi-insert", unsorted: true, tables: perDevice + "; CREATE TABLE totals (region string, spent bigint)",
		script: `FROM src.equal INSERT OVERWRITE TABLE t PARTITION (device) SELECT ` + fields + `, device
INSERT OVERWRITE TABLE totals SELECT region, sum(amount) GROUP BY region`},
	{name: "union-all", tables: plain, script: intoPlain + "src.tiny UNION ALL SELECT " + fields + " FROM src.large"},
	{name: "union-all-dynamic", unsorted: true, tables: perDay,
		script: intoDays + "src.hourly UNION ALL SELECT " + fields + ", dt FROM src.daily WHERE dt < '2024-01-26'"},

	// Column statistics, which add writers of scratch files.
	{name: "autogather-static", since: 2, site: autogather, tables: plain, script: intoPlain + "src.lognormal"},
	{name: "autogather-dynamic", since: 2, site: autogather, unsorted: true, tables: perDevice, script: intoDevices + "src.equal"},
	{name: "autogather-sorted", since: 2, site: autogather, tables: perDay, script: intoDays + "src.hourly WHERE hr = 8"},

	// Limits.
	{name: "file-cap", unsorted: true, tables: perRegion, script: intoRegions + "src.equal", site: []conf.Pair{
		{Key: conf.MaxSplit.Name, Value: "100000"}, {Key: conf.GroupMinSize.Name, Value: "50000"}, {Key: conf.GroupMaxSize.Name, Value: "120000"},
	}},
	{name: "partitions-per-task", unsorted: true, tables: plain + " PARTITIONED BY (store int)",
		script: "INSERT OVERWRITE TABLE t PARTITION (store) SELECT " + fields + ", store FROM src.tiny"},
	{name: "partitions-in-all", unsorted: true, tables: plain + " PARTITIONED BY (dt string, device string)",
		script: "INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT " + fields + ", dt, device FROM src.daily WHERE dt < '2024-02-07'"},
	{name: "partitions-distributed", unsorted: true, tables: plain + " PARTITIONED BY (dt string, device string)",
		script: "INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT " + fields + ", dt, device FROM src.daily WHERE dt < '2024-02-07' DISTRIBUTE BY dt, device"},
	{name: "strict-mode", site: []conf.Pair{{Key: conf.DynamicMode.Name, Value: "strict"}}, tables: perDay, script: intoDays + "src.hourly WHERE hr = 8"},

	// Blocks on four nodes in two racks.
	{name: "hdfs-lognormal", onHDFS: true, unsorted: true, tables: perDevice, script: intoDevices + "src.lognormal"},
	{name: "hdfs-blocks", onHDFS: true, tables: plain, script: intoPlain + "src.large"},
	{name: "hdfs-hours-to-days", onHDFS: true, unsorted: true, tables: perDay, script: intoDays + "src.hourly"},
}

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
