INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders; -- want `dynamic-mode error>none: .*10096.*mode=nonstrict`
INSERT INTO t PARTITION (dt='1', region) SELECT id, url, region FROM orders;
INSERT INTO t PARTITION (dt='1') SELECT id, url FROM orders;

SET hive.exec.dynamic.partition.mode=STRICT;
INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders; -- want `dynamic-mode error>error: .*10096`
SET hive.exec.dynamic.partition.mode=nonstrict;
INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders;

SET hive.exec.dynamic.partition=false;
INSERT INTO t PARTITION (dt='1', region) SELECT id, url, region FROM orders; -- want `dynamic-mode error>error: .*turned off`
INSERT INTO t PARTITION (dt='1') SELECT id, url FROM orders;
