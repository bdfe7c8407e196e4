-- site: offline
SET mapred.max.split.size=256000000;
SET mapred.min.split.size.per.node=100000000;
SET mapred.min.split.size.per.rack=100000000;
INSERT INTO t SELECT * FROM s;

-- The last SET wins, in either spelling, and is the one blamed.
SET mapreduce.input.fileinputformat.split.maxsize=99999999; -- want `split-order error>error: mapred.min.split.size.per.node \(100000000\) is over mapreduce.input.fileinputformat.split.maxsize \(99999999\)`
INSERT INTO t SELECT * FROM s;
SET mapred.max.split.size=100000000;
INSERT INTO t SELECT * FROM s;

RESET;
SET mapreduce.input.fileinputformat.split.minsize.per.rack=300000000; -- want `split-order error.*per.rack \(300000000\) is over mapred.max.split.size \(256000000\)`
INSERT INTO t SELECT * FROM s;

RESET;
SET mapred.min.split.size.per.node=100000000; -- want `split-order error.*per.node \(100000000\) is over mapred.min.split.size.per.rack \(1\)`
INSERT INTO t SELECT * FROM s;

-- The sizes are not compared unless splits are combined.
SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;
INSERT INTO t SELECT * FROM s;

RESET;
SET mapred.min.split.size.per.node=100000000;
SET mapred.min.split.size.per.rack=${rack};
INSERT INTO t SELECT * FROM s;

RESET;
SET hive.execution.engine=tez;
SET tez.grouping.max-size=52428800;
INSERT INTO t SELECT * FROM s;
SET tez.grouping.max-size=16000000; -- want `split-order error.*min-size \(52428800\) is over tez.grouping.max-size \(16000000\)`
INSERT INTO t SELECT * FROM s;

-- A file of settings alone is meant for some job.
RESET;
SET mapred.min.split.size.per.node=100000000; -- want `split-order error`
