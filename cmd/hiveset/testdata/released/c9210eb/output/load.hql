-- Nightly load. Größe stays as it is written.
SET hive.exec.max.created.files=12;
SET hive.stats.column.autogather=false;

-- hiveset:begin v1
-- packs the 123 files into splits, instead of a mapper or more for each
SET hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
-- 2.5 GB in 123 files gives 10 mappers; one target file's worth
SET mapred.max.split.size=256000000;
-- a node with under 256 MB passes its files on to its rack (was 1)
SET mapred.min.split.size.per.node=256000000;
-- a rack with under 256 MB shares a split with other racks (was 1)
SET mapred.min.split.size.per.rack=256000000;
-- if mappers write small files, merge them to 256 MB
SET hive.merge.mapfiles=true;
-- if reducers write small files, merge them to 256 MB (was false)
SET hive.merge.mapredfiles=true;
-- each merged file is filled to the target, 256 MB
SET hive.merge.size.per.task=256000000;
-- a partition is merged if its files average under 205 MB (was 16000000)
SET hive.merge.smallfiles.avgsize=204800000;
-- 256 MB for each reducer, where a stage is sized by its input
SET hive.exec.reducers.bytes.per.reducer=256000000;
-- the cluster's ceiling of 1,009 reducers stays
SET hive.exec.reducers.max=1009;
-- no fixed count, so that reducers grow with the data
SET mapred.reduce.tasks=-1;
-- the rows decide the value of dt
SET hive.exec.dynamic.partition=true;
-- strict mode rejects an insert with no static partition column (was strict)
SET hive.exec.dynamic.partition.mode=nonstrict;
-- sorting could put a whole large partition into one file; without it the job creates 12 files
SET hive.optimize.sort.dynamic.partition=false;
-- enough: the insert writes up to 3 partitions
SET hive.exec.max.dynamic.partitions=1000;
-- enough: one task writes up to 2 partitions
SET hive.exec.max.dynamic.partitions.pernode=100;
-- Kept: hive.exec.max.created.files=12 (the script sets it)
-- hiveset:end
INSERT OVERWRITE TABLE dw.by_day PARTITION (dt)
SELECT id, country, dt FROM dw.raw WHERE dt >= '2024-01-01';

SET hive.optimize.sort.dynamic.partition=false;
-- hiveset:begin v1
-- packs the 123 files into splits, instead of a mapper or more for each
SET hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
-- 2.5 GB in 123 files gives 3 mappers; larger splits mean fewer writers (was 256000000)
SET mapred.max.split.size=1024000000;
-- a node with under 1.0 GB passes its files on to its rack (was 1)
SET mapred.min.split.size.per.node=1024000000;
-- a rack with under 1.0 GB shares a split with other racks (was 1)
SET mapred.min.split.size.per.rack=1024000000;
-- merges the 12 files that mappers write into 4 files
SET hive.merge.mapfiles=true;
-- if reducers write small files, merge them to 256 MB (was false)
SET hive.merge.mapredfiles=true;
-- each merged file is filled to the target, 256 MB
SET hive.merge.size.per.task=256000000;
-- a partition is merged if its files average under 205 MB (was 16000000)
SET hive.merge.smallfiles.avgsize=204800000;
-- 256 MB for each reducer, where a stage is sized by its input
SET hive.exec.reducers.bytes.per.reducer=256000000;
-- the cluster's ceiling of 1,009 reducers stays
SET hive.exec.reducers.max=1009;
-- no fixed count, so that reducers grow with the data
SET mapred.reduce.tasks=-1;
-- the rows decide the value of country
SET hive.exec.dynamic.partition=true;
-- strict mode rejects an insert with no static partition column (was strict)
SET hive.exec.dynamic.partition.mode=nonstrict;
-- enough: the insert writes up to 4 partitions
SET hive.exec.max.dynamic.partitions=1000;
-- enough: one task writes up to 4 partitions
SET hive.exec.max.dynamic.partitions.pernode=100;
-- Kept: hive.optimize.sort.dynamic.partition=false (the script sets it)
-- Kept: hive.exec.max.created.files=12 (the script sets it)
-- hiveset:end
INSERT OVERWRITE TABLE dw.by_country PARTITION (country)
SELECT id, country FROM dw.raw;
