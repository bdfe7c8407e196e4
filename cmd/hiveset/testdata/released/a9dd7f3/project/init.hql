SET hive.exec.dynamic.partition.mode=nonstrict;
