-- site: nonstrict
INSERT INTO t PARTITION (agent) SELECT id, url, agent FROM visits; -- want `unassessed error>error: nothing tells how many partitions of t .*--partitions N.*--probe`
INSERT INTO t PARTITION (region) SELECT id, url, region FROM hidden; -- want `unassessed error>error: the size .* is unknown`
INSERT INTO t SELECT id, url FROM orders WHERE dt = '${day}'; -- want `unassessed error>error: no value for \$\{day\}`
INSERT INTO t SELECT id, url FROM absent; -- want `unassessed error>error: .*Table not found`

-- No limit on partitions can kill a static insert.
INSERT INTO t PARTITION (dt='1') SELECT id, url FROM hidden;
INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders;

-- The statistics give 40 brands, or up to 70. A limit of 45 is too near to call; one of 60 is not.
SET hive.exec.max.dynamic.partitions=45;
INSERT INTO t PARTITION (brand) SELECT id, url, brand FROM orders; -- want `unassessed error>warning: rough column statistics put t at 40 partitions` `dynamic-partitions warning>warning`
SET hive.exec.max.dynamic.partitions=60;
INSERT INTO t PARTITION (brand) SELECT id, url, brand FROM orders; -- want `dynamic-partitions warning>warning`
