-- site: offline
-- hiveset:ignore random-distribute only a sample
INSERT INTO t SELECT * FROM s DISTRIBUTE BY rand();
INSERT INTO t SELECT * FROM s DISTRIBUTE BY rand(); -- want `random-distribute`
INSERT INTO t SELECT * FROM s DISTRIBUTE BY rand(); -- hiveset:ignore concatenate, random-distribute
INSERT INTO t SELECT * FROM s -- hiveset:ignore random-distribute
DISTRIBUTE BY rand();
-- hiveset:ignore concatenate
INSERT INTO t SELECT * FROM s DISTRIBUTE BY rand(); -- want `random-distribute`

-- hiveset:ignore bad-value
SET hive.merge.size.per.task=25610001000;
SET hive.merge.smallfiles.avgsize=25610001000; -- want `bad-value`
INSERT INTO t SELECT * FROM s;
SET hive.merge.size.per.task=25610001000;
-- hiveset:ignore bad-value
INSERT INTO t SELECT * FROM s;
