-- site: hive=4.0
SELECT id FROM headed; -- want `unsafe-combine warning>warning: Hive 4 reads the header`
SET hive.execution.engine=tez;
SELECT id FROM headed;
