-- The tables behind the snapshots, on Hive 4.0.1. Each partition of dw.raw then got
-- 40 sparse files, of 1 to 40 MB.
CREATE DATABASE dw;
CREATE TABLE dw.raw (id INT, country STRING) PARTITIONED BY (dt STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
CREATE TABLE dw.by_day (id INT, country STRING) PARTITIONED BY (dt STRING);
CREATE TABLE dw.by_country (id INT) PARTITIONED BY (country STRING);
CREATE VIEW dw.recent AS SELECT * FROM dw.raw WHERE dt > '2024-01-01';
ALTER TABLE dw.raw ADD PARTITION (dt='2024-01-01') PARTITION (dt='2024-01-02') PARTITION (dt='2024-01-03');
CREATE TABLE dw.orders (id INT, country STRING) STORED AS ORC;
CREATE TABLE dw.copied (id INT, country STRING);
CREATE TABLE dw.spare (id INT, country STRING);
INSERT INTO dw.orders VALUES (1, 'de'), (2, 'fr');
INSERT INTO dw.orders VALUES (3, 'it');
