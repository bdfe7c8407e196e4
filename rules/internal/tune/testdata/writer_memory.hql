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
