-- site: nonstrict
INSERT INTO t PARTITION (country) SELECT id, url, country FROM clicks; -- want `created-files error>none: .* 120,000 files \(2,000 mappers x 60 partitions\), over the cap of 100,000`
-- 2,000 x 50 is the cap itself, which passes.
INSERT INTO t PARTITION (state) SELECT id, url, state FROM clicks;
-- 2,000 x 40 passes, and 2,000 x 70 does not.
INSERT INTO t PARTITION (brand) SELECT id, url, brand FROM clicks; -- want `created-files warning>none: .*up to 140,000 files \(80,000 expected\)` `unassessed warning>none`
-- A hint cannot make an error of a limit.
INSERT INTO t PARTITION (hinted) SELECT id, url, hinted FROM clicks; -- want `created-files warning>none` `unassessed warning>warning` `partitions-per-task warning>none`
-- One counter serves both inserts: 2,000 x (50 + 4).
FROM clicks -- want `created-files error>none: .* 100,000 files .*, and 8,000 more` `small-files warning>none: .*8,000 files of about 64 MB in second`
INSERT INTO first PARTITION (state) SELECT id, url, state
INSERT INTO second PARTITION (region) SELECT id, url, region;

-- 48 mappers and 24 partitions, but each mapper sees one day: 48 files, not 1,152.
SET hive.exec.max.created.files=48; -- hiveset:ignore bad-value
INSERT INTO t PARTITION (dt) SELECT id, url, dt FROM days;
SET hive.exec.max.created.files=47; -- hiveset:ignore bad-value
INSERT INTO t PARTITION (dt) SELECT id, url, dt FROM days; -- want `created-files error>none: .* 48 files .*over the cap of 47`

SET hive.execution.engine=tez;
SET tez.grouping.min-size=256000000;
SET tez.grouping.max-size=256000000;
-- hiveset:ignore small-files, large-files
INSERT INTO t PARTITION (country) SELECT id, url, country FROM clicks; -- want `created-files warning>\w+: .*Tez does not enforce`
