-- site: nonstrict
-- 25 mappers x 60 partitions, which Hive merges by default.
INSERT INTO t PARTITION (country) SELECT id, url, country FROM visits;
-- It does not by default merge what reducers write.
INSERT INTO t PARTITION (country) SELECT id, url, country FROM visits DISTRIBUTE BY id; -- want `small-files warning>none: the insert leaves 1,500 files of about 4.3 MB in t, where 60 would do`
INSERT INTO acid PARTITION (country) SELECT id, url, country FROM visits; -- want `small-files warning>none: .*1,500 files.*cannot help an ACID table`
INSERT INTO bucketed PARTITION (region) SELECT id, url, region FROM orders; -- want `small-files warning>warning: .*256 files.*a bucketed table; fix: .*fewer than 64 buckets`

INSERT INTO t SELECT id, url FROM visits ORDER BY id; -- want `large-files warning>warning: .*about 6.4 GB to t.*in place of ORDER BY` `one-task`
INSERT INTO t SELECT id, url FROM orders ORDER BY id;
INSERT INTO bucketed SELECT id, url FROM clicks; -- want `large-files warning>warning: .*about 8.0 GB.*more than 64 buckets`
INSERT INTO t PARTITION (region) SELECT id, url, region FROM visits DISTRIBUTE BY region; -- want `large-files warning>warning: .*about 1.6 GB`

-- Without a merge, 10 mappers leave 10 files where 1 would do, which is not worth a word; 40 for 4 is.
SET hive.merge.mapfiles=false;
SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;
INSERT INTO t SELECT id, url FROM orders;
INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders; -- want `small-files warning>none: .*leaves 40 files .*where 4 would do`
