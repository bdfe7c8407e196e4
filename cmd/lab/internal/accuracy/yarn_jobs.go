package accuracy

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
)

// yarnTargetBytes suits outputs of tens to hundreds of megabytes.
const yarnTargetBytes = 32 * megabyte

const (
	// day stands for the date of a recurring job's run.
	day        = "{day}"
	ofTheDay   = " FROM src.clicks WHERE dt = '" + day + "'"
	intoTheDay = "INSERT OVERWRITE TABLE t PARTITION (dt='" + day + "'"

	saleFields = "sold_time, item, customer, household, ticket, quantity, list_price, sale_price, sale_total, tax, paid, profit"
	saleFacts  = `CREATE TABLE t (sold_time int, item int, customer int, household int, ticket bigint, quantity int, list_price decimal(7,2),
		sale_price decimal(7,2), sale_total decimal(7,2), tax decimal(7,2), paid decimal(7,2), profit decimal(7,2))`
	asORC     = " STORED AS ORC"
	asParquet = " STORED AS PARQUET"

	orcStrategy = "hive.exec.orc.split.strategy"
	singleItems = "INSERT OVERWRITE TABLE t SELECT " + saleFields + " FROM src.orc_sales WHERE quantity = 1"
)

var yarnJobs = slices.Concat(fittedOnYARN, heldOutOnYARN)

// fittedOnYARN were at hand while the model was fitted to YARN. Each runs on one engine.
var fittedOnYARN = []job{
	// Recurring loads. The source has no statistics, and the target holds three earlier runs.
	{name: "daily-by-region", engine: conf.Tez, smallFiles: true, tables: plain + " PARTITIONED BY (dt string, region string)" + asORC,
		script: intoTheDay + ", region) SELECT " + fields + ", region" + ofTheDay},
	{name: "daily-by-store", engine: conf.MR, smallFiles: true, tables: plain + " PARTITIONED BY (dt string, store int)" + asORC,
		script: intoTheDay + ", store) SELECT " + fields + ", store" + ofTheDay},
	{name: "daily-parquet", engine: conf.Tez, smallFiles: true, tables: perDay + asParquet,
		script: intoTheDay + ") SELECT " + fields + ofTheDay},
	{name: "daily-filter", engine: conf.MR, smallFiles: true, tables: perDay,
		script: intoTheDay + ") SELECT " + fields + ofTheDay + " AND device = 'web'"},
	{name: "daily-rollup", engine: conf.Tez, tables: "CREATE TABLE t (user_id int, region string, clicks bigint, amount bigint)" + byDay + asORC,
		script: intoTheDay + ") SELECT user_id, region, count(*), sum(amount)" + ofTheDay + " GROUP BY user_id, region"},
	{name: "daily-all-dynamic", engine: conf.MR, smallFiles: true, tables: plain + " PARTITIONED BY (dt string, device string)",
		script: "INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT " + fields + ", dt, device" + ofTheDay},

	// First loads of retail tables that have column statistics.
	{name: "sales-by-date", engine: conf.Tez, smallFiles: true, tables: saleFacts + " PARTITIONED BY (sold_date int)" + asORC,
		script: "INSERT OVERWRITE TABLE t PARTITION (sold_date) SELECT " + saleFields + ", sold_date FROM src.store_sales"},
	{name: "sales-to-orc", engine: conf.MR, smallFiles: true, tables: "CREATE TABLE t " + salesSchema + asORC,
		script: "INSERT OVERWRITE TABLE t SELECT * FROM src.store_sales"},
	{name: "sales-report", engine: conf.MR, tables: "CREATE TABLE t (category string, week int, paid decimal(17,2))",
		script: `INSERT OVERWRITE TABLE t SELECT i.category, d.week, sum(s.paid) FROM src.store_sales s
JOIN src.item i ON s.item = i.item JOIN src.date_dim d ON s.sold_date = d.sold_date GROUP BY i.category, d.week`},
	{name: "sales-with-items", engine: conf.Tez, smallFiles: true,
		tables: "CREATE TABLE t (ticket bigint, customer int, quantity int, paid decimal(7,2), item_id string, category string, brand string)",
		script: `INSERT OVERWRITE TABLE t SELECT s.ticket, s.customer, s.quantity, s.paid, i.item_id, i.category, i.brand
FROM src.store_sales s JOIN src.item i ON s.item = i.item`},
	{name: "sales-bucketed", engine: conf.Tez, tables: saleFacts + " CLUSTERED BY (customer) INTO 4 BUCKETS" + asORC,
		script: "INSERT OVERWRITE TABLE t SELECT " + saleFields + " FROM src.store_sales"},

	// Other formats, and tables of which nothing is known but their files.
	{name: "crumbs-copy", engine: conf.MR, smallFiles: true, tables: "CREATE TABLE t " + eventSchema,
		script: "INSERT OVERWRITE TABLE t SELECT * FROM src.crumbs"},
	{name: "headed-copy", engine: conf.Tez, tables: "CREATE TABLE t " + eventSchema,
		script: "INSERT OVERWRITE TABLE t SELECT * FROM src.headed"},
	{name: "orc-filter", engine: conf.Tez, tables: saleFacts + asORC,
		script: "INSERT OVERWRITE TABLE t SELECT " + saleFields + " FROM src.orc_sales WHERE quantity <= 25"},
	{name: "orc-blocks", engine: conf.Tez, site: []conf.Pair{{Key: orcStrategy, Value: "BI"}}, tables: saleFacts + asORC, script: singleItems},
	{name: "orc-stripes", engine: conf.MR, site: []conf.Pair{{Key: orcStrategy, Value: "ETL"}, {Key: conf.InputFormat.Name, Value: conf.PlainInputFormat}},
		tables: saleFacts + asORC, script: singleItems},
}

// heldOutOnYARN were fixed before that fitting, and their results played no part in it.
var heldOutOnYARN = []job{
	{name: "daily-by-category", engine: conf.Tez, smallFiles: true, tables: plain + " PARTITIONED BY (dt string, category string)" + asORC,
		script: intoTheDay + `, category) SELECT id, user_id, c.product_id, amount, ts, url, p.category
FROM src.clicks c JOIN src.products p ON c.product_id = p.product_id WHERE dt = '` + day + "'"},
	{name: "daily-baskets", engine: conf.MR, tables: "CREATE TABLE t (user_id int, product_id int, amount bigint, last string)" + byDay,
		script: intoTheDay + ") SELECT user_id, product_id, sum(amount), max(ts)" + ofTheDay + " GROUP BY user_id, product_id"},
	{name: "daily-large-orders", engine: conf.MR, smallFiles: true, tables: plain + " PARTITIONED BY (dt string, region string)" + asParquet,
		script: intoTheDay + ", region) SELECT " + fields + ", region" + ofTheDay + " AND amount >= 4000"},
	{name: "sales-by-store", engine: conf.Tez, smallFiles: true, tables: saleFacts + " PARTITIONED BY (store int)",
		script: "INSERT OVERWRITE TABLE t PARTITION (store) SELECT " + saleFields + ", store FROM src.store_sales"},
	{name: "customer-totals", engine: conf.Tez, tables: "CREATE TABLE t (customer int, tickets bigint, paid decimal(17,2))" + asParquet,
		script: "INSERT OVERWRITE TABLE t SELECT customer, count(*), sum(paid) FROM src.store_sales GROUP BY customer"},
	{name: "parquet-columns", engine: conf.MR, tables: "CREATE TABLE t (ticket bigint, item int, paid decimal(7,2))",
		script: "INSERT OVERWRITE TABLE t SELECT ticket, item, paid FROM src.parquet_sales"},
	{name: "crumbs-to-orc", engine: conf.Tez, smallFiles: true, tables: plain + asORC, script: intoPlain + "src.crumbs"},
	{name: "orc-columns", engine: conf.Tez, tables: "CREATE TABLE t (ticket bigint, item int, paid decimal(7,2))",
		script: "INSERT OVERWRITE TABLE t SELECT ticket, item, paid FROM src.orc_sales WHERE quantity = 2"},
}
