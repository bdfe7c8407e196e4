-- site: refuses=mapreduce.job.reduces refuses=hive.input.format refuses=our.own.key
SET mapreduce.job.reduces=2; -- want `refused-setting error>error: .*Cannot modify.*fix: spell it mapred.reduce.tasks`
SET mapred.reduce.tasks=2;
SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat; -- want `refused-setting error.*administrator`
SET our.own.key=1; -- want `refused-setting error.*our.own.key`
-- One fault, one finding.
SET mapreduce.job.reduces=many; -- want `bad-value error`
INSERT INTO t SELECT id, url FROM orders DISTRIBUTE BY id;
