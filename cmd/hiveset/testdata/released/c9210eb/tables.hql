-- The tables behind the snapshots, on Hive 3.1.3. Each partition of dw.raw then got
-- 40 sparse files, of 1 to 40 MB.
CREATE DATABASE dw;
CREATE TABLE dw.raw (id INT, country STRING) PARTITIONED BY (dt STRING);
CREATE TABLE dw.by_day (id INT, country STRING) PARTITIONED BY (dt STRING);
CREATE TABLE dw.by_country (id INT) PARTITIONED BY (country STRING);
CREATE VIEW dw.recent AS SELECT * FROM dw.raw WHERE dt > '2024-01-01';
SET hive.exec.dynamic.partition.mode=nonstrict;
INSERT INTO dw.raw PARTITION (dt) VALUES (1, 'de', '2024-01-01'), (2, 'fr', '2024-01-02'), (3, 'de', '2024-01-03');
CREATE TABLE dw.orders (id INT, country STRING) STORED AS ORC;
INSERT INTO dw.orders VALUES (1, 'de'), (2, 'fr');
INSERT INTO dw.orders VALUES (3, 'it');
INSERT INTO dw.orders VALUES (4, 'es');
