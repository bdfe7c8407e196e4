-- site: hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat hive.merge.mapfiles=false
-- hiveset:begin v1
SET hive.input.format=org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
-- hiveset:end
INSERT INTO t SELECT id, url FROM orders;
INSERT INTO csv SELECT id, url FROM orders;
INSERT INTO headed SELECT id, url FROM orders; -- want `stale-block error>none: .*hive.input.format, but default.headed skips header` `left-alone`
SELECT id FROM headed;
SELECT id FROM footed; -- want `stale-block error>none` `left-alone`
SELECT id FROM unrecorded; -- want `stale-block warning>none` `left-alone`
-- hiveset:begin v1
SET hive.merge.mapredfiles=true;
-- hiveset:end
INSERT INTO t SELECT id, url FROM orders DISTRIBUTE BY id;
INSERT INTO csv SELECT id, url FROM orders DISTRIBUTE BY id; -- want `stale-block error>none: .*hive.merge.mapredfiles, but .* SerDe`
INSERT INTO narrow_orc SELECT id, url FROM orders DISTRIBUTE BY id; -- want `stale-block warning>none: .*stripe.level`
-- hiveset:begin v1
SET hive.merge.smallfiles.avgsize=204800000;
SET hive.exec.reducers.bytes.per.reducer=64000000;
-- hiveset:end
INSERT INTO narrow_orc SELECT id, url FROM visits DISTRIBUTE BY id; -- want `stale-block error>none: .*stripe.level`
-- hiveset:begin v1
SET hive.merge.orcfile.stripe.level=false;
-- hiveset:end
INSERT INTO narrow_orc SELECT id, url FROM visits DISTRIBUTE BY id;
