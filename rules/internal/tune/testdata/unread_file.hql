INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders; -- want `dynamic-mode error>none`
SOURCE common.hql; -- want `unread-file warning>warning: common.hql was not read`
INSERT INTO t SELECT id, url FROM orders;
INSERT INTO t PARTITION (dt='1', shop) SELECT id, url, shop FROM orders; -- want `partitions-per-task warning>warning: .*unless common.hql changes that` `unassessed error>warning: .*depends on common.hql`
