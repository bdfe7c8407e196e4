INSERT INTO ${db}.t_${hour} SELECT * FROM s DISTRIBUTE BY rand();
SET hive.merge.tezfiles=true;
ALTER TABLE dw.orders CONCATENATE;
