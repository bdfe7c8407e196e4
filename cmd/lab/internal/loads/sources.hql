-- The tables that the loads read. They have no statistics, as when another program writes their files.
-- data.go draws the files of the text tables. The setup of any other writes its files to {location}.

-- name: landing
CREATE EXTERNAL TABLE src.landing ({hits}) {text} LOCATION '{location}';

-- name: logs
CREATE EXTERNAL TABLE src.logs ({hits}) PARTITIONED BY (dt string) {text} LOCATION '{location}';
MSCK REPAIR TABLE src.logs;

-- name: today
CREATE EXTERNAL TABLE src.today ({hits}) {text} LOCATION '{location}';

-- name: users
CREATE EXTERNAL TABLE src.users (user_id int, email string, plan string) {text} LOCATION '{location}';

-- name: batches
CREATE EXTERNAL TABLE src.batches ({hits}) PARTITIONED BY (dt string) {text} LOCATION '{location}';
MSCK REPAIR TABLE src.batches;

-- name: streamed
-- A file for each batch, with a stripe for every 5,000 rows or so, as a writer leaves that flushes often.
SET hive.execution.engine=tez;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.stats.autogather=false;
SET hive.stats.column.autogather=false;
SET tez.grouping.min-size=1;
SET tez.grouping.max-size=1;
SET mapreduce.input.fileinputformat.split.minsize=256000000;
CREATE EXTERNAL TABLE streaming ({hits}) PARTITIONED BY (dt string) STORED AS ORC LOCATION '{location}'
TBLPROPERTIES ('orc.stripe.size'='65536', 'orc.compress.size'='65536');
INSERT OVERWRITE TABLE streaming PARTITION (dt) SELECT * FROM src.batches;
-- script:
CREATE EXTERNAL TABLE src.streamed ({hits}) PARTITIONED BY (dt string) STORED AS ORC LOCATION '{location}';
MSCK REPAIR TABLE src.streamed;
