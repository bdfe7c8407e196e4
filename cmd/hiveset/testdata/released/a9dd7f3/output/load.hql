-- Nightly load. Größe stays as it is written.
SET hive.exec.max.created.files=12;
SET hive.stats.column.autogather=false;

-- hiveset:begin v1
-- sorting could put a whole large partition into one file; without it the job creates 12 files (was 0)
SET hive.optimize.sort.dynamic.partition.threshold=-1;
-- hiveset:end
INSERT OVERWRITE TABLE dw.by_day PARTITION (dt)
SELECT id, country, dt FROM dw.raw WHERE dt >= '2024-01-01';

SET hive.optimize.sort.dynamic.partition.threshold=-1;
-- hiveset:begin v1
-- 2.5 GB in 120 files gives 3 mappers; larger splits mean fewer writers (was 256000000)
SET mapred.max.split.size=1024000000;
-- a partition is merged if its files average under 205 MB (was 16000000)
SET hive.merge.smallfiles.avgsize=204800000;
-- hiveset:end
INSERT OVERWRITE TABLE dw.by_country PARTITION (country)
SELECT id, country FROM dw.raw;
