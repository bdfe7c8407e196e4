-- The steps of each sweep, one to a line. A step stays if it makes the load cheaper.

-- name: backfill
SET hive.exec.reducers.bytes.per.reducer=4000000000;
SET tez.grouping.min-size=500000000;
SET tez.grouping.min-size=2000000000; SET tez.grouping.max-size=2000000000;
SET hive.optimize.sort.dynamic.partition.threshold=-1;
SET hive.merge.tezfiles=true;
SET hive.exec.reducers.max=1;
SET tez.runtime.sorter.class=LEGACY;
SET hive.vectorized.execution.enabled=false;

-- name: compact
SET tez.grouping.min-size=1000000000;
SET hive.exec.orc.split.strategy=BI;
SET hive.exec.reducers.max=1;
SET hive.optimize.sort.dynamic.partition=true;
SET hive.merge.tezfiles=true; SET hive.merge.orcfile.stripe.level=false;
SET hive.tez.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat; SET mapred.min.split.size.per.node=256000000; SET mapred.min.split.size.per.rack=256000000;

-- name: by-region
SET mapred.min.split.size.per.node=256000000; SET mapred.min.split.size.per.rack=256000000;
SET hive.optimize.sort.dynamic.partition.threshold=-1;
SET mapred.max.split.size=16000000; SET mapred.min.split.size.per.node=16000000; SET mapred.min.split.size.per.rack=16000000;
SET hive.vectorized.execution.enabled=false;
SET mapreduce.job.ubertask.enable=true;
