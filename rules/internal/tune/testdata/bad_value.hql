-- site: offline
SET mapred.max.split.size=256MB; -- want `bad-value error>error: .*"256MB".*fix: write 256000000$`
SET mapreduce.input.fileinputformat.split.maxsize=1GiB; -- want `bad-value error.*split.maxsize.*fix: write 1073741824$`
SET hive.merge.size.per.task=256*1000*1000; -- want `bad-value error`
SET hive.exec.reducers.max=3000000000; -- want `bad-value error.*2147483647`
SET hive.merge.mapfiles=yes; -- want `bad-value error.*true or false`
SET hive.execution.engine=mapreduce; -- want `bad-value error.*mr, tez`
RESET;
SET tez.grouping.min-size=0; -- want `bad-value error.*above 0`

SET hive.merge.size.per.task=25610001000; -- want `bad-value warning>warning: .*26 GB`
SET hive.merge.size.per.task=17179869185; -- want `bad-value warning`
SET hive.merge.size.per.task=17179869184;
SET hive.exec.reducers.bytes.per.reducer=256; -- want `bad-value warning.*write 256000000$`
SET hive.exec.reducers.bytes.per.reducer=4096; -- want `bad-value warning`
SET hive.exec.reducers.bytes.per.reducer=4097;
SET hive.exec.max.created.files=10000; -- want `bad-value info>info: .*from 100,000 to 10,000`

SET hive.exec.max.created.files=3000000000;
SET hive.exec.reducers.bytes.per.reducer=5120000000;
SET hive.merge.mapfiles=TRUE;
SET mapred.min.split.size.per.node=1;
SET mapred.max.split.size=${size};
SET our.own.size=256MB;
SET hivevar:size=256MB;
