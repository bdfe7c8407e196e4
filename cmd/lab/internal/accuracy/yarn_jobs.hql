-- The jobs on YARN, in the form of jobs.hql. Each writes the table t. One that names the {day} recurs.
--   engine       the one engine that it runs on
--   small-files  it is a load of small files, and so runs under the fixed recipe too

-- ---- Recurring loads. The source has no statistics, and the target holds three earlier runs.

-- name: daily-by-region
-- engine: tez
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, region string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}', region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.clicks WHERE dt = '{day}';

-- name: daily-by-store
-- engine: mr
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, store int) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}', store) SELECT id, user_id, product_id, amount, ts, url, store FROM src.clicks WHERE dt = '{day}';

-- name: daily-parquet
-- engine: tez
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string) STORED AS PARQUET;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}') SELECT id, user_id, product_id, amount, ts, url FROM src.clicks WHERE dt = '{day}';

-- name: daily-filter
-- engine: mr
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}') SELECT id, user_id, product_id, amount, ts, url FROM src.clicks WHERE dt = '{day}' AND device = 'web';

-- name: daily-rollup
-- engine: tez
CREATE TABLE t (user_id int, region string, clicks bigint, amount bigint) PARTITIONED BY (dt string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}') SELECT user_id, region, count(*), sum(amount) FROM src.clicks WHERE dt = '{day}' GROUP BY user_id, region;

-- name: daily-all-dynamic
-- engine: mr
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, device string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt, device) SELECT id, user_id, product_id, amount, ts, url, dt, device FROM src.clicks WHERE dt = '{day}';

-- ---- First loads of retail tables that have column statistics.

-- name: sales-by-date
-- engine: tez
-- small-files: true
CREATE TABLE t (sold_time int, item int, customer int, household int, ticket bigint, quantity int, list_price decimal(7,2),
sale_price decimal(7,2), sale_total decimal(7,2), tax decimal(7,2), paid decimal(7,2), profit decimal(7,2)) PARTITIONED BY (sold_date int) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (sold_date) SELECT sold_time, item, customer, household, ticket, quantity, list_price, sale_price, sale_total, tax, paid, profit, sold_date FROM src.store_sales;

-- name: sales-to-orc
-- engine: mr
-- small-files: true
CREATE TABLE t (sold_date int, sold_time int, item int, customer int, demographic int, household int, address int, store int,
promotion int, ticket bigint, quantity int, wholesale decimal(7,2), list_price decimal(7,2), sale_price decimal(7,2),
discount decimal(7,2), sale_total decimal(7,2), wholesale_total decimal(7,2), list_total decimal(7,2), tax decimal(7,2),
coupon decimal(7,2), paid decimal(7,2), paid_with_tax decimal(7,2), profit decimal(7,2)) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t SELECT * FROM src.store_sales;

-- name: sales-report
-- engine: mr
CREATE TABLE t (category string, week int, paid decimal(17,2));
-- script:
INSERT OVERWRITE TABLE t SELECT i.category, d.week, sum(s.paid) FROM src.store_sales s
JOIN src.item i ON s.item = i.item JOIN src.date_dim d ON s.sold_date = d.sold_date GROUP BY i.category, d.week;

-- name: sales-with-items
-- engine: tez
-- small-files: true
CREATE TABLE t (ticket bigint, customer int, quantity int, paid decimal(7,2), item_id string, category string, brand string);
-- script:
INSERT OVERWRITE TABLE t SELECT s.ticket, s.customer, s.quantity, s.paid, i.item_id, i.category, i.brand
FROM src.store_sales s JOIN src.item i ON s.item = i.item;

-- name: sales-bucketed
-- engine: tez
CREATE TABLE t (sold_time int, item int, customer int, household int, ticket bigint, quantity int, list_price decimal(7,2),
sale_price decimal(7,2), sale_total decimal(7,2), tax decimal(7,2), paid decimal(7,2), profit decimal(7,2)) CLUSTERED BY (customer) INTO 4 BUCKETS STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t SELECT sold_time, item, customer, household, ticket, quantity, list_price, sale_price, sale_total, tax, paid, profit FROM src.store_sales;

-- ---- Other formats, and tables of which nothing is known but their files.

-- name: crumbs-copy
-- engine: mr
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT * FROM src.crumbs;

-- name: headed-copy
-- engine: tez
CREATE TABLE t (id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string);
-- script:
INSERT OVERWRITE TABLE t SELECT * FROM src.headed;

-- name: orc-filter
-- engine: tez
CREATE TABLE t (sold_time int, item int, customer int, household int, ticket bigint, quantity int, list_price decimal(7,2),
sale_price decimal(7,2), sale_total decimal(7,2), tax decimal(7,2), paid decimal(7,2), profit decimal(7,2)) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t SELECT sold_time, item, customer, household, ticket, quantity, list_price, sale_price, sale_total, tax, paid, profit FROM src.orc_sales WHERE quantity <= 25;

-- name: orc-blocks
-- engine: tez
SET hive.exec.orc.split.strategy=BI;
CREATE TABLE t (sold_time int, item int, customer int, household int, ticket bigint, quantity int, list_price decimal(7,2),
sale_price decimal(7,2), sale_total decimal(7,2), tax decimal(7,2), paid decimal(7,2), profit decimal(7,2)) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t SELECT sold_time, item, customer, household, ticket, quantity, list_price, sale_price, sale_total, tax, paid, profit FROM src.orc_sales WHERE quantity = 1;

-- name: orc-stripes
-- engine: mr
SET hive.exec.orc.split.strategy=ETL;
SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;
CREATE TABLE t (sold_time int, item int, customer int, household int, ticket bigint, quantity int, list_price decimal(7,2),
sale_price decimal(7,2), sale_total decimal(7,2), tax decimal(7,2), paid decimal(7,2), profit decimal(7,2)) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t SELECT sold_time, item, customer, household, ticket, quantity, list_price, sale_price, sale_total, tax, paid, profit FROM src.orc_sales WHERE quantity = 1;

-- ---- Held out: fixed before the model was fitted to YARN.

-- name: daily-by-category
-- engine: tez
-- held-out: true
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, category string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}', category) SELECT id, user_id, c.product_id, amount, ts, url, p.category
FROM src.clicks c JOIN src.products p ON c.product_id = p.product_id WHERE dt = '{day}';

-- name: daily-baskets
-- engine: mr
-- held-out: true
CREATE TABLE t (user_id int, product_id int, amount bigint, last string) PARTITIONED BY (dt string);
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}') SELECT user_id, product_id, sum(amount), max(ts) FROM src.clicks WHERE dt = '{day}' GROUP BY user_id, product_id;

-- name: daily-large-orders
-- engine: mr
-- held-out: true
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) PARTITIONED BY (dt string, region string) STORED AS PARQUET;
-- script:
INSERT OVERWRITE TABLE t PARTITION (dt='{day}', region) SELECT id, user_id, product_id, amount, ts, url, region FROM src.clicks WHERE dt = '{day}' AND amount >= 4000;

-- name: sales-by-store
-- engine: tez
-- held-out: true
-- small-files: true
CREATE TABLE t (sold_time int, item int, customer int, household int, ticket bigint, quantity int, list_price decimal(7,2),
sale_price decimal(7,2), sale_total decimal(7,2), tax decimal(7,2), paid decimal(7,2), profit decimal(7,2)) PARTITIONED BY (store int);
-- script:
INSERT OVERWRITE TABLE t PARTITION (store) SELECT sold_time, item, customer, household, ticket, quantity, list_price, sale_price, sale_total, tax, paid, profit, store FROM src.store_sales;

-- name: customer-totals
-- engine: tez
-- held-out: true
CREATE TABLE t (customer int, tickets bigint, paid decimal(17,2)) STORED AS PARQUET;
-- script:
INSERT OVERWRITE TABLE t SELECT customer, count(*), sum(paid) FROM src.store_sales GROUP BY customer;

-- name: parquet-columns
-- engine: mr
-- held-out: true
CREATE TABLE t (ticket bigint, item int, paid decimal(7,2));
-- script:
INSERT OVERWRITE TABLE t SELECT ticket, item, paid FROM src.parquet_sales;

-- name: crumbs-to-orc
-- engine: tez
-- held-out: true
-- small-files: true
CREATE TABLE t (id bigint, user_id int, product_id int, amount int, ts string, url string) STORED AS ORC;
-- script:
INSERT OVERWRITE TABLE t SELECT id, user_id, product_id, amount, ts, url FROM src.crumbs;

-- name: orc-columns
-- engine: tez
-- held-out: true
CREATE TABLE t (ticket bigint, item int, paid decimal(7,2));
-- script:
INSERT OVERWRITE TABLE t SELECT ticket, item, paid FROM src.orc_sales WHERE quantity = 2;
