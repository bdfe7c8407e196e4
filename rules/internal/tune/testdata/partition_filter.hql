INSERT INTO t SELECT id, url FROM days_364;
INSERT INTO t SELECT id, url FROM days_365; -- want `partition-filter warning>warning: .*all 365 partitions of default.days_365 \(365 MB\); fix: filter on dt`
INSERT INTO t SELECT id, url FROM days_365 WHERE dt > '1';

-- 116 GB in 29 partitions, 96 GB in 30, 120 GB in 30, 512 GB in none.
INSERT INTO t SELECT id, url FROM heavy_29;
INSERT INTO t SELECT id, url FROM light_30;
INSERT INTO t SELECT id, url FROM heavy_30; -- want `partition-filter warning.*120 GB`
INSERT INTO t SELECT id, url FROM clicks;

SET hive.mapred.mode=strict;
INSERT INTO t SELECT id, url FROM days; -- want `partition-filter error>error: .*strict checks`
