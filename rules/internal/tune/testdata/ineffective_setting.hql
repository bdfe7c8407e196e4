SET HIVE.MERGE.MAPFILES=true; -- want `ineffective-setting warning>warning: .*case-sensitive; fix: write hive.merge.mapfiles`
SET mapred.job.reuse.jvm.num.tasks=10; -- want `ineffective-setting.*YARN`
SET hive.optimize.sort.dynamic.partition.threshold=1; -- want `ineffective-setting.*in Hive 3`
SET hive.hadoop.supports.splittable.combineinputformat=true; -- want `ineffective-setting.*in Hive 3`
SET hive.merge.tezfiles=true; -- want `ineffective-setting.*engine mr; fix: set hive.merge.mapfiles`
SET mapred.min.split.size=100000000; -- want `ineffective-setting.*combined`
SET hive.merge.mapredfiles=true;
SET our.own.key=1;
INSERT INTO t SELECT id, url FROM orders;

RESET;
SET mapred.max.split.size=128000000; -- want `ineffective-setting.*engine tez; fix: set tez.grouping.max-size`
SET hive.merge.mapredfiles=true; -- want `ineffective-setting.*engine tez; fix: set hive.merge.tezfiles`
SET hive.merge.tezfiles=true;
SET hive.execution.engine=tez;
INSERT INTO t SELECT id, url FROM orders;
-- ORC cuts its own splits by this size on any engine.
SET mapred.max.split.size=128000000;
INSERT INTO t SELECT id, url FROM columns;

-- A later statement may need these.
RESET;
SET hive.exec.reducers.bytes.per.reducer=64000000;
SET hive.merge.size.per.task=128000000;
INSERT INTO acid SELECT id, url FROM orders;

SET hive.exec.reducers.bytes.per.reducer=32000000; -- want `ineffective-setting.*no reducers`
SET mapred.reduce.tasks=500; -- want `ineffective-setting.*no reducers`
SET hive.merge.size.per.task=64000000; -- want `ineffective-setting.*an ACID table`
SET hive.optimize.sort.dynamic.partition=true; -- want `ineffective-setting.*strict mode`
INSERT INTO acid PARTITION (dt='1', region) SELECT id, url, region FROM orders;
