-- site: hive=4.0 hive.optimize.sort.dynamic.partition.threshold=-1
INSERT INTO lake PARTITION (region) SELECT id, url, region FROM orders; -- want `store-merge error>none: .*no files turn out small`
INSERT INTO lake PARTITION (region='a') SELECT id, url FROM orders;
INSERT INTO t PARTITION (region) SELECT id, url, region FROM orders;
SET hive.blobstore.optimizations.enabled=true;
INSERT INTO lake PARTITION (region) SELECT id, url, region FROM orders; -- want `store-merge error>error`
INSERT INTO lake PARTITION (region) SELECT id, url, region FROM forty DISTRIBUTE BY region;
SET hive.execution.engine=tez;
SET hive.merge.tezfiles=true;
INSERT INTO lake PARTITION (region) SELECT id, url, region FROM orders;
