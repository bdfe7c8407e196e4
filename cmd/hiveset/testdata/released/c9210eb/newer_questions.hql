-- Later releases ask about each of these: a sourced file, a class, a reset, a view and a function.
SOURCE settings.hql;
SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec;
SET hive.auto.convert.join=false;
RESET;
SET hive.exec.dynamic.partition.mode=nonstrict;
INSERT OVERWRITE TABLE dw.by_day PARTITION (dt) SELECT id, upper(country), dt FROM dw.recent;
INSERT OVERWRITE TABLE dw.by_country PARTITION (country) SELECT id, country FROM dw.orders;
