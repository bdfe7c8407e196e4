-- site: nonstrict
-- A task of 1,024 MB has 409.6 MiB for its writers. 60 x 40 columns x 0.5 MiB is 1,200.
INSERT INTO wide_orc PARTITION (country) SELECT id, url, country FROM orders; -- want `writer-memory warning>none: one task keeps 60 orc files .* 1.3 GB of the 429 MB.*sort.dynamic.partition=true`
-- 60 x 13 columns is 390 MiB as ORC and 780 as Parquet.
INSERT INTO narrow_orc PARTITION (country) SELECT id, url, country FROM orders;
INSERT INTO narrow_parquet PARTITION (country) SELECT id, url, country FROM orders; -- want `writer-memory warning>none: .*parquet`
INSERT INTO wide_orc PARTITION (region) SELECT id, url, region FROM orders;
INSERT INTO t PARTITION (country) SELECT id, url, country FROM orders;

SET mapreduce.map.memory.mb=4096;
INSERT INTO wide_orc PARTITION (country) SELECT id, url, country FROM orders;

RESET;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.optimize.sort.dynamic.partition=true;
INSERT INTO wide_orc PARTITION (country) SELECT id, url, country FROM orders;

RESET;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.exec.max.dynamic.partitions.pernode=1000;
-- Half of a heap of 819 MB holds 409 files. ORC has no such limit.
INSERT INTO parquet PARTITION (shop) SELECT id, shop FROM orders; -- want `writer-memory error>none: .* 500 Parquet files .* fails past 409: each needs 1.0 MiB of 50% of its heap of 819 MB.*sort.dynamic.partition=true`
INSERT INTO narrow_orc PARTITION (shop) SELECT id, url, shop FROM orders; -- want `writer-memory warning>none`
-- Hive 3 cannot sort after this clause, so the sorting of the block before must go. But several reducers can share the partitions.
INSERT INTO parquet PARTITION (shop) SELECT id, shop FROM orders DISTRIBUTE BY shop; -- want `writer-memory error>none: .*mapred.reduce.tasks=5`

SET mapreduce.map.memory.mb=2048;
SET mapreduce.map.java.opts=-Xmx999m;
INSERT INTO parquet PARTITION (shop) SELECT id, shop FROM orders; -- want `writer-memory error>none: .* fails past 499`
SET mapreduce.map.java.opts=-Xmx1000m;
INSERT INTO parquet PARTITION (shop) SELECT id, shop FROM orders; -- want `writer-memory warning>none: .* may fail past 444`
SET mapreduce.map.java.opts=-Xmx1200m;
INSERT INTO parquet PARTITION (shop) SELECT id, shop FROM orders;
-- One task has the files of both inserts open.
FROM orders INSERT INTO parquet PARTITION (shop) SELECT id, shop INSERT INTO parquet PARTITION (shop) SELECT id, shop; -- want `writer-memory error>none: .* 1,000 Parquet files .* fails past 600` `writer-memory error>none`
SET parquet.memory.pool.ratio=0.25;
INSERT INTO parquet PARTITION (shop) SELECT id, shop FROM orders; -- want `writer-memory error>none: .* fails past 300`
SET parquet.memory.min.chunk.size=0;
INSERT INTO parquet PARTITION (shop) SELECT id, shop FROM orders;
