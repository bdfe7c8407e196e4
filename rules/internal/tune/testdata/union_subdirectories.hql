-- site: hive=4.0
INSERT INTO t SELECT id, url FROM orders UNION ALL SELECT id, url FROM orders;
SET hive.execution.engine=tez;
INSERT INTO t SELECT id, url FROM orders UNION ALL SELECT id, url FROM orders; -- want `union-subdirectories warning>warning: .*flatten.subdirectories=true`
INSERT INTO acid SELECT id, url FROM orders UNION ALL SELECT id, url FROM orders;
SET hive.tez.union.flatten.subdirectories=true;
INSERT INTO t SELECT id, url FROM orders UNION ALL SELECT id, url FROM orders;
