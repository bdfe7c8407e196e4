-- The jobs of local mode. Each script ends with one statement to predict and run. It reads tables of sources.hql,
-- and writes in a database that is new for every run. Records hold a script's exact text, so renew them if it changes.
--
-- The setup creates the targets. Its SETs are where the job's cluster departs from the scaled site of settings.hql.
-- They are not part of the script, so hiveset is free to change them.
--   held-out  it has never led to a change in the model, and is reported apart; one that does loses the mark
--   unsorted  Hive 4's sorted dynamic partitioning is off, as it is in Hive 2 and 3
--   hdfs      the warehouse is on HDFS
--   since     the first major version of Hive that has its features

-- ---- The shape of the input.

-- name: equal-files
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (region string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.equal;

-- name: lognormal-files
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (region string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.lognormal;

-- name: tiny-files
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.tiny;

-- name: gzip-files
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.zipped;

-- name: files-over-a-block
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.large;

-- name: empty-files
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.sparse;

-- name: subdirectories
SET mapreduce.input.fileinputformat.input.dir.recursive=true;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.nested;

-- name: no-combining
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.large;

-- ---- Partitions that follow from the source's.

-- name: copy-days
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.daily;

-- name: copy-one-week
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.daily WHERE dt BETWEEN '2024-01-22' AND '2024-01-28';

-- name: hours-to-days
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.hourly;

-- name: days-to-months
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (mon string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (mon) SELECT id, user_id, product_id, amount, ts, url, substr(dt, 1, 7) FROM src.daily;

-- name: view
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, amount int, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT * FROM src.february;

-- ---- Partitions that follow from the rows.

-- name: date-of-timestamp
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, substr(ts, 1, 10) AS dt FROM src.arrivals;

-- name: hash-shards
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (shard int);
-- script:
INSERT OVERWRITE TABLE t PARTITION (shard) SELECT id, user_id, product_id, amount, ts, url, pmod(user_id, 4) FROM src.lognormal;

-- name: static-and-dynamic
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='2024-01-21', device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.hourly WHERE dt = '2024-01-21';

-- name: skew
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (region string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.skewed;

-- name: skew-distributed
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (region string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.skewed DISTRIBUTE BY region;

-- name: distribute-by-user
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.equal DISTRIBUTE BY user_id;

-- ---- Static targets.

-- name: static-partition
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='2024-01-22') SELECT id, user_id, product_id, amount, ts, url FROM src.hourly WHERE dt = '2024-01-22';

-- name: filter
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.equal WHERE region = 'japan';

-- name: ctas
CREATE TABLE t AS SELECT id, user_id, amount, url FROM src.lognormal;

-- name: target-made-by-script
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string);
INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.equal;

-- ---- Formats and layouts.

-- name: text-to-orc
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.equal;

-- name: text-to-parquet
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string) STORED AS PARQUET;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.hourly;

-- name: orc-to-text
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.orc_daily WHERE dt >= '2024-02-01';

-- name: parquet-to-orc
CREATE TABLE t STORED AS ORC AS SELECT * FROM src.parquet_events;

-- name: bucketed-source
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.bucketed;

-- name: bucketed-target
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) CLUSTERED BY (user_id) INTO 8 BUCKETS;
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.lognormal;

-- name: sorted-buckets
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string) CLUSTERED BY (user_id) SORTED BY (ts) INTO 4 BUCKETS;
-- script:
INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.equal;

-- name: acid-buckets
-- since: 2
SET hive.support.concurrency=true;
SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true');
-- script:
INSERT INTO t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.lognormal;

-- name: acid-target
-- unsorted: true
-- since: 3
SET hive.support.concurrency=true;
SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string) STORED AS ORC TBLPROPERTIES ('transactional'='true');
-- script:
INSERT INTO t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.hourly;

-- name: acid-source
-- since: 2
SET hive.support.concurrency=true;
SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.acid;

-- ---- Shuffles.

-- name: group-by
CREATE TABLE t (user_id int, visits bigint, spent bigint);
-- script:
INSERT OVERWRITE TABLE t SELECT user_id, count(*), sum(amount) FROM src.equal GROUP BY user_id;

-- name: group-by-day
-- unsorted: true
CREATE TABLE t (product_id int, spent bigint) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT product_id, sum(amount), dt FROM src.hourly GROUP BY dt, product_id;

-- name: order-by
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.tiny ORDER BY ts, id;

-- name: latest-per-user
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM (SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY ts DESC, id) AS n FROM src.lognormal) e WHERE n = 1;

-- name: auto-parallelism
SET hive.tez.auto.reducer.parallelism=true;
-- script:
CREATE TABLE t AS SELECT DISTINCT user_id, url FROM src.equal;

-- name: map-join
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (category string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (category) SELECT id, user_id, e.product_id, amount, ts, url, category
FROM src.equal e JOIN src.products p ON e.product_id = p.product_id;

-- name: shuffle-join
CREATE TABLE t (id bigint, name string, amount int, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, name, amount, url FROM src.lognormal e JOIN src.users u ON e.user_id = u.user_id;

-- name: join-then-group
CREATE TABLE t (product_id int, spent bigint) PARTITIONED BY (tier string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (tier) SELECT product_id, sum(amount), tier
FROM src.equal e JOIN src.users u ON e.user_id = u.user_id GROUP BY tier, product_id;

-- name: top-spenders
CREATE TABLE t AS SELECT user_id, sum(amount) AS spent FROM src.hourly
GROUP BY user_id ORDER BY spent DESC, user_id LIMIT 100;

-- ---- Several writers in one statement.

-- name: multi-insert
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string);
CREATE TABLE totals (region string, spent bigint);
-- script:
FROM src.equal INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device
INSERT OVERWRITE TABLE totals SELECT region, sum(amount) GROUP BY region;

-- name: union-all
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.tiny UNION ALL SELECT id, user_id, product_id, amount, ts, url FROM src.large;

-- name: union-all-dynamic
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.hourly UNION ALL SELECT id, user_id, product_id, amount, ts, url, dt FROM src.daily WHERE dt < '2024-01-26';

-- ---- Column statistics, which add writers of scratch files.

-- name: autogather-static
-- since: 2
SET hive.stats.column.autogather=true;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.lognormal;

-- name: autogather-dynamic
-- unsorted: true
-- since: 2
SET hive.stats.column.autogather=true;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.equal;

-- name: autogather-sorted
-- since: 2
SET hive.stats.column.autogather=true;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.hourly WHERE hr = 8;

-- ---- Limits.

-- name: file-cap
-- unsorted: true
SET mapred.max.split.size=100000;
SET tez.grouping.min-size=50000;
SET tez.grouping.max-size=120000;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (region string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.equal;

-- name: partitions-per-task
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (store int);
-- script:
INSERT OVERWRITE TABLE t PARTITION (store) SELECT id, user_id, product_id, amount, ts, url, store FROM src.tiny;

-- name: partitions-in-all
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT id, user_id, product_id, amount, ts, url, dt, device FROM src.daily WHERE dt < '2024-02-07';

-- name: partitions-distributed
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT id, user_id, product_id, amount, ts, url, dt, device FROM src.daily WHERE dt < '2024-02-07' DISTRIBUTE BY dt, device;

-- name: strict-mode
SET hive.exec.dynamic.partition.mode=strict;
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.hourly WHERE hr = 8;

-- ---- Blocks on four nodes in two racks.

-- name: hdfs-lognormal
-- unsorted: true
-- hdfs: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (device) SELECT id, user_id, product_id, amount, ts, url, device FROM src.lognormal;

-- name: hdfs-blocks
-- hdfs: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.large;

-- name: hdfs-hours-to-days
-- unsorted: true
-- hdfs: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.hourly;

-- ---- Held out.

-- name: days-by-device
-- held-out: true
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT id, user_id, product_id, amount, ts, url, dt, device FROM src.daily WHERE dt >= '2024-02-05';

-- name: orc-compaction
-- held-out: true
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) PARTITIONED BY (dt string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT * FROM src.orc_daily WHERE dt < '2024-01-30';

-- name: gzip-to-parquet
-- held-out: true
CREATE TABLE t STORED AS PARQUET AS SELECT * FROM src.zipped;

-- name: compressed-output
-- held-out: true
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
SET hive.exec.compress.output=true;
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.sparse;

-- name: own-split-size
-- held-out: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
SET mapred.max.split.size=180000;
SET tez.grouping.max-size=180000;
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.arrivals;

-- name: fixed-reducers
-- held-out: true
-- unsorted: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
SET mapred.reduce.tasks=5;
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, user_id, product_id, amount, ts, url, dt FROM src.daily WHERE dt < '2024-01-30' DISTRIBUTE BY dt SORT BY ts;

-- name: cte-left-join
-- held-out: true
-- unsorted: true
CREATE TABLE t (id bigint, category string, amount int, url string) PARTITIONED BY (dt string);
-- script:
WITH e AS (SELECT * FROM src.hourly WHERE hr >= 8)
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT id, category, amount, url, dt
FROM e LEFT JOIN src.products p ON e.product_id = p.product_id;

-- name: explode
-- held-out: true
CREATE TABLE t (id bigint, step string);
-- script:
INSERT OVERWRITE TABLE t SELECT id, step FROM src.large LATERAL VIEW explode(split(url, '/')) s AS step;

-- name: distinct-users
-- held-out: true
CREATE TABLE t (region string, store int, visitors bigint);
-- script:
INSERT OVERWRITE TABLE t SELECT region, store, count(DISTINCT user_id) FROM src.skewed GROUP BY region, store;

-- name: split-in-two
-- held-out: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string);
CREATE TABLE big (id bigint, user_id int, product_id int, amount int, ts string, url string);
-- script:
FROM src.large INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url WHERE amount < 8000
INSERT OVERWRITE TABLE big SELECT id, user_id, product_id, amount, ts, url WHERE amount >= 8000;
