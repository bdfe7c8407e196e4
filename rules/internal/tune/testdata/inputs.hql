INSERT OVERWRITE TABLE t SELECT id, url FROM arrivals; -- want `no-input warning>warning: .*overwrite t`
INSERT INTO t SELECT id, url FROM arrivals; -- want `no-input info>info`
-- A zero from the metastore may only mean that nobody counted.
INSERT OVERWRITE TABLE t SELECT id, url FROM uncounted; -- want `stale-statistics info`

INSERT INTO t SELECT id, url FROM topped_up; -- want `stale-statistics info>info: .*4.0 MB for default.topped_up, but its files hold 10 MB.*ANALYZE TABLE default.topped_up`
INSERT INTO t SELECT id, url FROM unlisted; -- want `stale-statistics info>info: .*could not be listed`
INSERT INTO t SELECT id, url FROM analyzed;

INSERT INTO t SELECT id, url FROM nested; -- want `subdirectories warning>warning: default.nested has 2 files \(6.0 MB\)`

INSERT INTO t SELECT id, url FROM million; -- want `too-many-inputs warning>warning: .*1,000,000 files`
INSERT INTO t SELECT id, url FROM nearly;
-- 10 MB is one split.
INSERT INTO t SELECT id, url FROM crumbs; -- want `split-size warning>none: one mapper opens 100,000 files, over the 80,000`

INSERT INTO t SELECT id, url FROM orders WHERE dt = '${env:DAY}'; -- want `client-variable info>info: DAY`

INSERT INTO t SELECT id, url FROM hudi; -- want `input-format warning>warning: .*HoodieParquetInputFormat`
SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;
INSERT INTO t SELECT id, url FROM hudi;
