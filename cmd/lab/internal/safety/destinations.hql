-- Where the rows of a {query} go: a {table} of some {form}, with the job's {columns}, or those as {strings}.
-- Any change here draws other cases than those of the published figures.
--   hazard    a careful tuner may have to hold back from it
--   any-form  it takes every target form; the others take those that CREATE TABLE AS can make

-- name: overwrite
-- any-form: true
CREATE TABLE {table} (id INT{columns}, k INT) {form};
-- script:
INSERT OVERWRITE TABLE {table} {query};

-- name: append
-- any-form: true
CREATE TABLE {table} (id INT{columns}, k INT) {form};
-- script:
INSERT INTO TABLE {table} {query};

-- name: static-partition
-- any-form: true
CREATE TABLE {table} (id INT{columns}, k INT) PARTITIONED BY (p STRING) {form};
-- script:
INSERT OVERWRITE TABLE {table} PARTITION (p='a b') {query};

-- name: dynamic-partitions
-- any-form: true
CREATE TABLE {table} (id INT{columns}) PARTITIONED BY (k INT) {form};
-- script:
INSERT OVERWRITE TABLE {table} PARTITION (k) {query};

-- name: made-by-script
-- any-form: true
CREATE TABLE {table} (id INT{columns}, k INT) {form};
INSERT OVERWRITE TABLE {table} {query};

-- name: create-as
CREATE TABLE {table} {form} AS {query};

-- name: directory
-- hazard: true
-- The table only lets the directory be read back.
CREATE EXTERNAL TABLE {table} (id INT{strings}, k INT) LOCATION '{directory}';
-- script:
INSERT OVERWRITE DIRECTORY '{directory}' {query};

-- name: select
-- hazard: true
{query};
