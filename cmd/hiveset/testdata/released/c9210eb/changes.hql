-- Later releases plan these over stand-ins, and ask for a verdict on each. Its tables are those of ../a9dd7f3.
SET hive.exec.dynamic.partition.mode=nonstrict;
CREATE TABLE dw.wanted (id INT);
INSERT INTO dw.wanted VALUES (1), (2);
INSERT OVERWRITE TABLE dw.by_day PARTITION (dt)
SELECT r.id, r.country, r.dt FROM dw.raw r JOIN dw.wanted w ON r.id = w.id WHERE r.dt = '2024-01-02';
CREATE TEMPORARY MACRO twice(n INT) 2 * n;
INSERT INTO dw.by_country PARTITION (country='de') SELECT twice(id) FROM dw.raw;
DROP TABLE dw.copied;
CREATE TABLE dw.copied AS SELECT id, country FROM dw.raw;
INSERT INTO dw.by_country PARTITION (country='fr') SELECT id FROM dw.copied;
ALTER TABLE dw.orders SET TBLPROPERTIES ('comment'='x');
ALTER TABLE dw.orders CHANGE country country STRING COMMENT 'two letters';
INSERT INTO dw.orders SELECT id, country FROM dw.raw WHERE dt = '2024-01-03';
ALTER TABLE dw.orders RENAME TO dw.old_orders;
INSERT INTO dw.by_country PARTITION (country='it') SELECT id FROM dw.old_orders;
ALTER TABLE dw.spare RENAME TO dw.orders;
INSERT INTO dw.orders SELECT id, country FROM dw.raw WHERE dt = '2024-01-01';
INSERT INTO dw.by_country PARTITION (country) SELECT TRANSFORM(id, country) USING 'cat' AS id, country FROM dw.raw;
CREATE DATABASE IF NOT EXISTS scratch;
USE scratch;
CREATE TABLE kept AS SELECT * FROM dw.recent;
CREATE VIEW seen AS SELECT id FROM dw.raw;
INSERT INTO dw.wanted SELECT id FROM seen;
DELETE FROM dw.spare WHERE id = 1;
