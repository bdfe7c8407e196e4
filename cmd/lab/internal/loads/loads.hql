-- The loads. Each writes the table t, which is empty at first, and is what its author would send to an untuned Hive.
--   hive, engine  where it runs
--   dynamic       the fixed recipe adds DISTRIBUTE BY rand()
--   partitions    what hiveset is told with --partitions, where nothing in the metastore gives the count
--   relay         hiveset runs it by `beeline`, and not by `prepend`
--   swept         a sweep looks for its best settings

-- ---- Over 1 GB, in over 5,000 files.

-- name: backfill
-- hive: 4
-- engine: tez
-- dynamic: true
-- partitions: 40
-- swept: true
CREATE TABLE t (id bigint, user_id int, product_id int, region string, device string, amount decimal(9,2), ts string,
url string, referrer string, agent string) PARTITIONED BY (dt string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt)
SELECT id, user_id, product_id, region, device, amount, ts, url, referrer, agent, substr(ts, 1, 10) FROM src.landing;

-- name: totals
-- hive: 4
-- engine: mr
CREATE TABLE t (dt string, region string, product_id int, hits bigint, amount decimal(19,2)) STORED AS PARQUET;
-- script:
INSERT OVERWRITE TABLE t
SELECT substr(ts, 1, 10), region, product_id, count(*), sum(amount) FROM src.landing
GROUP BY substr(ts, 1, 10), region, product_id;

-- name: archive
-- hive: 3
-- engine: mr
-- dynamic: true
CREATE TABLE t (id bigint, user_id int, product_id int, region string, device string, amount decimal(9,2), ts string,
url string, referrer string, agent string) PARTITIONED BY (dt string) STORED AS ORC;
-- script:
SET hive.exec.dynamic.partition.mode=nonstrict;
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT * FROM src.logs;

-- ---- From ORC files of several stripes.

-- name: compact
-- hive: 3
-- engine: tez
-- dynamic: true
-- swept: true
CREATE TABLE t (id bigint, user_id int, product_id int, region string, device string, amount decimal(9,2), ts string,
url string, referrer string, agent string) PARTITIONED BY (dt string) STORED AS ORC;
-- script:
SET hive.exec.dynamic.partition.mode=nonstrict;
INSERT OVERWRITE TABLE t PARTITION (dt) SELECT * FROM src.streamed;

-- name: by-region
-- hive: 4
-- engine: mr
-- dynamic: true
-- partitions: 12
-- swept: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount decimal(9,2), ts string, url string)
PARTITIONED BY (region string) STORED AS PARQUET;
-- script:
INSERT OVERWRITE TABLE t PARTITION (region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.streamed;

-- ---- One day's files.

-- name: dedup
-- hive: 3
-- engine: tez
-- relay: true
CREATE TABLE t (id bigint, user_id int, product_id int, region string, device string, amount decimal(9,2), ts string,
url string, referrer string, agent string) PARTITIONED BY (dt string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='2024-03-01')
SELECT id, user_id, product_id, region, device, amount, ts, url, referrer, agent
FROM (SELECT h.*, row_number() OVER (PARTITION BY id ORDER BY ts DESC) AS n FROM src.today h) numbered WHERE n = 1;

-- name: enrich
-- hive: 4
-- engine: tez
-- relay: true
CREATE TABLE t (id bigint, user_id int, plan string, product_id int, amount decimal(9,2), ts string, url string)
PARTITIONED BY (dt string) STORED AS PARQUET;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='2024-03-01')
SELECT h.id, h.user_id, u.plan, h.product_id, h.amount, h.ts, h.url
FROM src.today h LEFT JOIN src.users u ON h.user_id = u.user_id;

-- name: clean
-- hive: 3
-- engine: mr
-- relay: true
CREATE TABLE t (id bigint, user_id int, product_id int, region string, amount decimal(9,2), ts string, url string)
PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='2024-03-01')
SELECT id, user_id, product_id, upper(region), amount, ts, url FROM src.today WHERE agent NOT LIKE '%bot%';
