-- Nightly load. Größe stays as it is written.
SET hive.exec.max.created.files=12;
SET hive.stats.column.autogather=false;

-- hiveset:begin v1
SET hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
SET mapred.max.split.size=256000000;
SET mapred.min.split.size.per.node=256000000;
SET mapred.min.split.size.per.rack=256000000;
SET hive.merge.mapfiles=true;
SET hive.merge.mapredfiles=true;
SET hive.merge.size.per.task=256000000;
SET hive.merge.smallfiles.avgsize=204800000;
SET hive.exec.reducers.bytes.per.reducer=256000000;
SET hive.exec.reducers.max=1009;
SET mapred.reduce.tasks=-1;
SET hive.exec.dynamic.partition=true;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.optimize.sort.dynamic.partition=false;
SET hive.exec.max.dynamic.partitions=1000;
SET hive.exec.max.dynamic.partitions.pernode=100;
-- hiveset:end
INSERT OVERWRITE TABLE dw.by_day PARTITION (dt)
SELECT id, country, dt FROM dw.raw WHERE dt >= '2024-01-01';

SET hive.optimize.sort.dynamic.partition=false;
-- hiveset:begin v1
SET hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
SET mapred.max.split.size=256000000;
SET mapred.min.split.size.per.node=256000000;
SET mapred.min.split.size.per.rack=256000000;
SET hive.merge.mapfiles=true;
SET hive.merge.mapredfiles=true;
SET hive.merge.size.per.task=256000000;
SET hive.merge.smallfiles.avgsize=204800000;
SET hive.exec.reducers.bytes.per.reducer=256000000;
SET hive.exec.reducers.max=1009;
SET mapred.reduce.tasks=-1;
SET hive.exec.dynamic.partition=true;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.exec.max.dynamic.partitions=1000;
SET hive.exec.max.dynamic.partitions.pernode=100;
-- hiveset:end
INSERT OVERWRITE TABLE dw.by_country PARTITION (country)
SELECT id, country FROM dw.raw DISTRIBUTE BY pmod(hash(id), 2), country;
