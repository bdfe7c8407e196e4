SET hive.execution.engine=spark;
SET mapred.max.split.size=128000000;
SET hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
SET hive.merge.sparkfiles=true;
SET hive.merge.mapfiles=true; -- want `ineffective-setting.*engine spark; fix: set hive.merge.sparkfiles`
SET tez.grouping.max-size=128000000; -- want `ineffective-setting.*engine spark; fix: set mapred.max.split.size`
INSERT INTO t SELECT id, url FROM orders;
