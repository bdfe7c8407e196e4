-- site: hive=4.0
SET hive.optimize.sort.dynamic.partition=true; -- want `ineffective-setting.*in Hive 4`
SET hive.optimize.sort.dynamic.partition.threshold=1;
SET hive.exec.reducers.bytes.per.reducer=32000000;
SET hive.merge.size.per.task=64000000;
INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders;
