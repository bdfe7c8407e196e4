SET hive.exec.dynamic.partition.mode=nonstrict;
SET mapred.max.split.size=256000000;
INSERT OVERWRITE TABLE dw.by_country PARTITION (country) SELECT id, country FROM dw.raw;
SET mapred.min.split.size.per.node=${minimum};
INSERT INTO dw.orders SELECT id, country FROM dw.raw;
