-- The tables and views of the database src, which jobs read. Hive makes some from others. Those stored as {text}
-- have comma-separated files, which sources.go draws.

-- name: equal
CREATE EXTERNAL TABLE src.equal
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};
ANALYZE TABLE src.equal COMPUTE STATISTICS;
ANALYZE TABLE src.equal COMPUTE STATISTICS FOR COLUMNS;

-- name: lognormal
CREATE EXTERNAL TABLE src.lognormal
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};
ANALYZE TABLE src.lognormal COMPUTE STATISTICS;
ANALYZE TABLE src.lognormal COMPUTE STATISTICS FOR COLUMNS;

-- name: tiny
CREATE EXTERNAL TABLE src.tiny
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};

-- name: zipped
CREATE EXTERNAL TABLE src.zipped
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};

-- name: large
CREATE EXTERNAL TABLE src.large
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};

-- name: skewed
CREATE EXTERNAL TABLE src.skewed
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};
ANALYZE TABLE src.skewed COMPUTE STATISTICS;
ANALYZE TABLE src.skewed COMPUTE STATISTICS FOR COLUMNS;

-- name: arrivals
CREATE EXTERNAL TABLE src.arrivals
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};

-- name: nested
CREATE EXTERNAL TABLE src.nested
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};

-- name: sparse
CREATE EXTERNAL TABLE src.sparse
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string)
PARTITIONED BY (dt string) {text};
MSCK REPAIR TABLE src.sparse;

-- name: daily
CREATE EXTERNAL TABLE src.daily
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string)
PARTITIONED BY (dt string) {text};
MSCK REPAIR TABLE src.daily;

-- name: hourly
CREATE EXTERNAL TABLE src.hourly
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string)
PARTITIONED BY (dt string, hr int) {text};
MSCK REPAIR TABLE src.hourly;

-- name: users
CREATE EXTERNAL TABLE src.users (user_id int, name string, tier string) {text};
ANALYZE TABLE src.users COMPUTE STATISTICS;
ANALYZE TABLE src.users COMPUTE STATISTICS FOR COLUMNS;

-- name: products
CREATE EXTERNAL TABLE src.products (product_id int, category string) {text};
ANALYZE TABLE src.products COMPUTE STATISTICS;
ANALYZE TABLE src.products COMPUTE STATISTICS FOR COLUMNS;

-- name: orc_daily
SET hive.merge.mapfiles=false;
SET mapred.max.split.size=100000;
CREATE TABLE src.orc_daily
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string)
PARTITIONED BY (dt string) STORED AS ORC;
INSERT OVERWRITE TABLE src.orc_daily PARTITION (dt) SELECT * FROM src.daily;

-- name: parquet_events
SET hive.merge.mapfiles=false;
SET mapred.max.split.size=100000;
CREATE TABLE src.parquet_events STORED AS PARQUET AS SELECT * FROM src.lognormal;

-- name: bucketed
CREATE TABLE src.bucketed
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string)
CLUSTERED BY (user_id) INTO 8 BUCKETS;
INSERT OVERWRITE TABLE src.bucketed SELECT * FROM src.equal;

-- name: acid
SET hive.support.concurrency=true;
SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
CREATE TABLE src.acid
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string)
CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true');
INSERT INTO src.acid SELECT * FROM src.equal WHERE device = 'web';
INSERT INTO src.acid SELECT * FROM src.equal WHERE device = 'phone';
INSERT INTO src.acid SELECT * FROM src.equal WHERE device = 'tablet';

-- name: february
CREATE VIEW src.february AS
SELECT id, user_id, amount, url, dt AS event_date FROM src.daily WHERE dt >= '2024-02-01';

-- ---- Full size, for YARN.

-- name: clicks
CREATE EXTERNAL TABLE src.clicks
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string)
PARTITIONED BY (dt string) {text};
MSCK REPAIR TABLE src.clicks;

-- name: crumbs
CREATE EXTERNAL TABLE src.crumbs
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text};

-- name: headed
CREATE EXTERNAL TABLE src.headed
(id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string) {text} TBLPROPERTIES ('skip.header.line.count'='1');

-- name: store_sales
CREATE EXTERNAL TABLE src.store_sales (sold_date int, sold_time int, item int, customer int, demographic int, household int, address int, store int,
promotion int, ticket bigint, quantity int, wholesale decimal(7,2), list_price decimal(7,2), sale_price decimal(7,2),
discount decimal(7,2), sale_total decimal(7,2), wholesale_total decimal(7,2), list_total decimal(7,2), tax decimal(7,2),
coupon decimal(7,2), paid decimal(7,2), paid_with_tax decimal(7,2), profit decimal(7,2)) {text};
ANALYZE TABLE src.store_sales COMPUTE STATISTICS;
ANALYZE TABLE src.store_sales COMPUTE STATISTICS FOR COLUMNS;

-- name: web_sales
CREATE EXTERNAL TABLE src.web_sales (sold_date int, sold_time int, item int, customer int, demographic int, household int, address int, store int,
promotion int, ticket bigint, quantity int, wholesale decimal(7,2), list_price decimal(7,2), sale_price decimal(7,2),
discount decimal(7,2), sale_total decimal(7,2), wholesale_total decimal(7,2), list_total decimal(7,2), tax decimal(7,2),
coupon decimal(7,2), paid decimal(7,2), paid_with_tax decimal(7,2), profit decimal(7,2)) {text};

-- name: item
CREATE EXTERNAL TABLE src.item (item int, item_id string, category string, brand string) {text};
ANALYZE TABLE src.item COMPUTE STATISTICS;
ANALYZE TABLE src.item COMPUTE STATISTICS FOR COLUMNS;

-- name: date_dim
CREATE EXTERNAL TABLE src.date_dim (sold_date int, week int, weekday int) {text};
ANALYZE TABLE src.date_dim COMPUTE STATISTICS;
ANALYZE TABLE src.date_dim COMPUTE STATISTICS FOR COLUMNS;

-- name: orc_sales
CREATE TABLE src.orc_sales STORED AS ORC AS SELECT * FROM src.web_sales;

-- name: parquet_sales
CREATE TABLE src.parquet_sales STORED AS PARQUET AS SELECT * FROM src.web_sales;
