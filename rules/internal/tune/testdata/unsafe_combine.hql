-- Hive 3 misreads only a footer, and only that of a file which it cuts: here at a block of 32 MiB.
SELECT id FROM headed;
SELECT id FROM footed;
SELECT id FROM footed_large; -- want `unsafe-combine warning>warning: a file of default.footed_large is cut`
SET mapred.max.split.size=999999;
SELECT id FROM footed; -- want `unsafe-combine warning>warning`
SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;
SELECT id FROM footed_large;
