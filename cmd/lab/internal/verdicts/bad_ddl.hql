-- One of these goes before or after the load. Any change here draws other scripts than those of the published figures.

-- name: bad DDL
CREATE TABLE {prefix}scratch (id INT, name TEXT);
CREATE TABLE {prefix}scratch (id INT, name VARCHAR);
CREATE TABLE {prefix}scratch (id INT, name STRING,);
CREATE TABLE {prefix}scratch (id INT, id STRING);
CREATE TABLE {prefix}scratch (id INT, dt STRING)
PARTITIONED BY (dt STRING);
CREATE TABLE {prefix}scratch (id INT)
STORED AS CSV;
CREATE TABLE {prefix}scratch LIKE src.missing;
CREATE VIEW {prefix}scratch AS
SELECT price FROM src.orders;
ALTER TABLE {target} ADD PARTITION (nowhere='x');
ALTER TABLE {target} ADD COLUMN remark STRING;
ALTER TABLE {prefix}scratch ADD COLUMNS (remark STRING);
TRUNCATE TABLE {prefix}scratch;
