-- site: offline
hive.merge.mapredfiles=true; -- want `missing-set error>error: hive.merge.mapredfiles`
SET hive.merge.mapredfiles=true;

-- A line without SET sets nothing, so it has no other fault.
mapred.min.split.size.per.node=100MB; -- want `missing-set error`
INSERT INTO t SELECT * FROM s WHERE a=b;
