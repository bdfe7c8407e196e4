-- The ways in which a script's {target} comes to exist. Its name is {base} without a database, and {prefix} qualifies
-- the script's own tables. [a|b] is drawn. Any change here draws other scripts than those of the published figures.
--   noted      the target ends with a column for a note
--   elsewhere  it lies in the database {database}_new
--   weight     the card is drawn so many times as often

-- name: created
CREATE TABLE {target} (id INT, amount INT){partitions}{storage};

-- name: created if missing
[CREATE TABLE {base} (id INT, amount INT){partitions}{storage}|];
-- script:
CREATE TABLE IF NOT EXISTS {target}
(id INT COMMENT 'the key; unique', amount INT){partitions}{storage};

-- name: created like
CREATE TABLE pattern (id INT, amount INT){partitions}{storage};
-- script:
CREATE TABLE {target} LIKE {prefix}pattern;

-- name: recreated
CREATE TABLE {base} (legacy STRING);
-- script:
DROP TABLE [|IF EXISTS ]{target};
CREATE TABLE {target} (id INT, amount INT){partitions}{storage};

-- name: column added
-- noted: true
CREATE TABLE {base} (id INT, amount INT){partitions}{storage};
-- script:
ALTER TABLE {target}
ADD COLUMNS (note STRING);

-- name: columns replaced
CREATE TABLE {base} (id INT, amount INT, note STRING){partitions};
-- script:
ALTER TABLE {target}
REPLACE COLUMNS (id INT, amount INT);

-- name: column changed
CREATE TABLE {base} (id INT, total INT){partitions};
-- script:
ALTER TABLE {target}
CHANGE [|COLUMN ]total amount BIGINT;

-- name: renamed
CREATE TABLE incoming (id INT, amount INT){partitions}{storage};
-- script:
ALTER TABLE {prefix}incoming RENAME TO {target};

-- name: new database
-- elsewhere: true
CREATE DATABASE [|IF NOT EXISTS ]{database}_new;
CREATE TABLE {target} (id INT, amount INT){partitions}{storage};

-- name: standing
-- weight: 4
CREATE TABLE {base} (id INT, amount INT){partitions}{storage};
-- script:
