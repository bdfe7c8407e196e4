-- site: hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat hive.merge.mapfiles=false
-- 40 files of 1 MB fit one split.
SELECT id FROM forty TABLESAMPLE (5 ROWS); -- want `left-alone info>info: hiveset holds the splits, since TABLESAMPLE takes its rows from each split: 40 mappers where 1 would do; fix: sample by bucket`
SELECT rand(7) FROM forty; -- want `left-alone info>info: .*rand\(\) with a seed starts anew in each task: 40 mappers where 1 would do; fix: use a hash`
INSERT INTO csv SELECT id, url FROM footed; -- want `left-alone info>info: .*default.footed skips .*: 40 mappers where 1 would do, 40 files left where 1 would do; fix: copy the source` `small-files`
-- Fewer writers do what the merge would have done.
INSERT INTO csv SELECT id, url FROM forty; -- want `small-files warning>none`
SET mapred.reduce.tasks=30;
INSERT INTO t SELECT id, url FROM forty CLUSTER BY id; -- want `left-alone info>info: hiveset holds the merge, since .*undo the order.*: 30 files left where 1 would do; fix: drop the ORDER BY` `small-files`
