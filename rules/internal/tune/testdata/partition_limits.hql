-- site: nonstrict
INSERT INTO t PARTITION (country) SELECT id, url, country FROM orders;
INSERT INTO t PARTITION (shop) SELECT id, url, shop FROM orders; -- want `partitions-per-task error>none: one task writes 500 partitions of t, over the limit of 100.*pernode=600$`
INSERT INTO t PARTITION (city) SELECT id, url, city FROM orders; -- want `partitions-per-task error>none` `dynamic-partitions error>none: .* 2,000 partitions .*limit of 1,000.*partitions=2400$`
-- 400 days, of which a split of 256 MB holds 26.
INSERT INTO t PARTITION (dt) SELECT id, url, dt FROM history WHERE dt > '';

-- A task may write one partition more than its limit. An insert may not.
SET hive.exec.max.dynamic.partitions.pernode=59;
SET hive.exec.max.dynamic.partitions=60;
INSERT INTO t PARTITION (country) SELECT id, url, country FROM orders;
INSERT INTO t PARTITION (brand) SELECT id, url, brand FROM orders; -- want `partitions-per-task warning>warning: .*up to 70 partitions \(40 expected\)` `dynamic-partitions warning>warning: .*up to 70`
SET hive.exec.max.dynamic.partitions.pernode=58;
SET hive.exec.max.dynamic.partitions=59;
INSERT INTO t PARTITION (country) SELECT id, url, country FROM orders; -- want `partitions-per-task error>warning` `dynamic-partitions error>error: .*fix: raise hive.exec.max.dynamic.partitions on line 14 to 72`

SET hive.exec.max.dynamic.partitions.pernode=50000;
SET hive.exec.max.dynamic.partitions=50000;
INSERT INTO t PARTITION (city) SELECT id, url, city FROM orders;
INSERT INTO t PARTITION (buyer) SELECT id, url, buyer FROM orders; -- want `dynamic-partitions warning>warning: .*20,000 partitions`
