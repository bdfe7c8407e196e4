-- The demo's tables. warehouse.go writes their files.

-- name: few rows
CREATE DATABASE ods;
CREATE DATABASE dw;
CREATE EXTERNAL TABLE ods.clicks (user_id BIGINT, url STRING, referrer STRING, clicked_at TIMESTAMP, country STRING)
PARTITIONED BY (dt STRING, hr STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t';
CREATE TABLE dw.clicks (user_id BIGINT, url STRING, referrer STRING, clicked_at TIMESTAMP)
PARTITIONED BY (dt STRING, country STRING) STORED AS ORC;
-- script:
MSCK REPAIR TABLE ods.clicks;
ANALYZE TABLE ods.clicks PARTITION (dt, hr) COMPUTE STATISTICS FOR COLUMNS country;

-- name: hour grown
ALTER TABLE ods.clicks PARTITION (dt='%s', hr='%02d') UPDATE STATISTICS SET ('numRows'='%d', 'rawDataSize'='%d');

-- name: all grown
ANALYZE TABLE ods.clicks PARTITION (dt, hr) COMPUTE STATISTICS NOSCAN;
MSCK REPAIR TABLE dw.clicks;
CREATE TABLE dw.orders (order_id BIGINT, user_id BIGINT, total DECIMAL(12,2)) PARTITIONED BY (dt STRING) STORED AS PARQUET;
MSCK REPAIR TABLE dw.orders;
