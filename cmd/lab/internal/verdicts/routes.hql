-- The ways from a {query} to the load, which reads the table or view {prefix}stg unless a mark says otherwise.
-- Any change here draws other scripts than those of the published figures.
--   cte, subquery, direct  the load holds the query itself, in that form
--   view                   nothing is staged
--   stale                  the table holds a file beforehand
--   weight                 the card is drawn so many times as often

-- name: cte (cte weight=2)

-- name: subquery (subquery)

-- name: view (view)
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

-- name: standing staging table (stale)
CREATE TABLE stg (id INT, amount INT, k STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
-- script:
INSERT OVERWRITE TABLE {prefix}stg
{query};

-- name: direct (direct weight=6)
