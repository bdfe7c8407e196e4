-- site: nonstrict
INSERT INTO t PARTITION (agent) SELECT id, url, agent FROM visits; -- want `unassessed warning>warning: nothing tells how many partitions of t are written; more than 101 in one task would kill the job; .*--partitions N.*--probe.*hiveset beeline`
INSERT INTO t PARTITION (region) SELECT id, url, region FROM hidden; -- want `unassessed warning>warning: the size .* is unknown, so its files`
INSERT INTO t PARTITION (shop) SELECT id, url, shop FROM hidden; -- want `unassessed error>warning: the size .* is unknown, and it writes more partitions than one task may`
INSERT INTO t SELECT id, url FROM orders WHERE dt = '${day}'; -- want `unassessed error>error: no value for \$\{day\}`

-- No limit on partitions can kill a static insert.
INSERT INTO t PARTITION (dt='1') SELECT id, url FROM hidden;
INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders;

-- The statistics give 40 brands, or up to 70. A limit of 45 is too near to call; one of 60 is not.
SET hive.exec.max.dynamic.partitions=45;
INSERT INTO t PARTITION (brand) SELECT id, url, brand FROM orders; -- want `unassessed warning>warning: t gets 40 to 70 partitions` `dynamic-partitions warning>warning`
SET hive.exec.max.dynamic.partitions=60;
INSERT INTO t PARTITION (brand) SELECT id, url, brand FROM orders; -- want `dynamic-partitions warning>warning`

-- A rough count may be anywhere in its range.
INSERT INTO t PARTITION (either) SELECT id, url, either FROM orders; -- want `unassessed warning>warning: t gets 40 to 70 partitions` `dynamic-partitions warning>warning`
