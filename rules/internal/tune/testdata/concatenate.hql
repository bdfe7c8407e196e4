-- site: offline
ALTER TABLE t PARTITION (dt='1') CONCATENATE; -- want `concatenate warning>warning`
alter table t concatenate; -- want `concatenate warning`
ALTER TABLE t PARTITION (dt='1') COMPACT 'major';
SELECT concat(a, 'concatenate') FROM t;
