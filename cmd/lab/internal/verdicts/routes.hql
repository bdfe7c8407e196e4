-- The ways from a {query} to the load, which reads the table or view {prefix}stg unless a mark says otherwise.
-- Any change here draws other scripts than those of the published figures.
--   as      nothing is staged: the load reads a view, or holds the query as a cte, a subquery or direct
--   stale   the table holds a file beforehand
--   weight  the card is drawn so many times as often

-- name: cte
-- as: cte
-- weight: 2

-- name: subquery
-- as: subquery

-- name: view
-- as: view
CREATE VIEW {prefix}stg AS
{query};

-- name: staged by ctas
DROP TABLE IF EXISTS {prefix}stg;
CREATE TABLE {prefix}stg AS
{query};

-- name: temporary ctas
CREATE TEMPORARY TABLE {prefix}stg AS
{query};

-- name: temporary table
CREATE TEMPORARY TABLE {prefix}stg (id INT, amount INT, k STRING);
INSERT INTO {prefix}stg
{query};

-- name: standing staging table
-- stale: true
CREATE TABLE stg (id INT, amount INT, k STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
-- script:
INSERT OVERWRITE TABLE {prefix}stg
{query};

-- name: direct
-- as: direct
-- weight: 6
