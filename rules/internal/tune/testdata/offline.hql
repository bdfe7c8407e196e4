-- site: offline
-- Without a server, neither the limits nor the mode are known.
INSERT INTO t PARTITION (dt) SELECT id, dt FROM s; -- want `unassessed info>info: .*without a server` `dynamic-mode info>none: .*unless the server`
INSERT INTO t PARTITION (dt='1') SELECT id FROM s;
INSERT INTO ${db}.t SELECT id FROM s; -- want `unassessed info>info: no value for \$\{db\}`
SET hivevar:db=dw;
INSERT INTO ${db}.t SELECT id FROM s WHERE dt = '${env:DAY}';
SET tez.grouping.max-size=256000000;
INSERT INTO t SELECT id FROM s;
