-- Statements that start no job and leave the load alone. {base} is a name of their own, which {prefix} qualifies.
-- [a|b] is drawn. Any change here draws other scripts than those of the published figures.

-- name: partitions added and dropped
CREATE TABLE {base} (id INT, amount INT) PARTITIONED BY (dt STRING);
-- script:
ALTER TABLE {prefix}{base} ADD IF NOT EXISTS
PARTITION (dt='2026-03-25');
ALTER TABLE {prefix}{base} DROP IF EXISTS
PARTITION (dt='[2026-03-25|2026-03-01]');

-- name: table truncated
CREATE TABLE {base} (id INT, amount INT);
-- script:
TRUNCATE TABLE {prefix}{base};

-- name: view made and dropped
CREATE VIEW {prefix}{base} AS
SELECT id, tier
FROM src.customers;
DROP VIEW {prefix}{base};

-- name: table copied
CREATE TABLE {prefix}{base} LIKE src.calendar;
ALTER TABLE {prefix}{base} SET TBLPROPERTIES ('comment'='kept; see the wiki');
SELECT week_no
FROM {prefix}{base} LIMIT 1;

-- name: sources looked at
[SHOW PARTITIONS src.events|DESCRIBE src.orders|SELECT *
FROM src.customers LIMIT 3];

-- name: nothing dropped
DROP TABLE IF EXISTS {prefix}{base};
