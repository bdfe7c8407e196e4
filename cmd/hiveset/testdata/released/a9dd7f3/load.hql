-- Nightly load. Größe stays as it is written.
SET hive.exec.max.created.files=12;
SET hive.stats.column.autogather=false;

INSERT OVERWRITE TABLE dw.by_day PARTITION (dt)
SELECT id, country, dt FROM dw.raw WHERE dt >= '2024-01-01';

SET hive.optimize.sort.dynamic.partition.threshold=-1;
INSERT OVERWRITE TABLE dw.by_country PARTITION (country)
SELECT id, country FROM dw.raw;
