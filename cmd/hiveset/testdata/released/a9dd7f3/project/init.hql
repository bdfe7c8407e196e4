SET hive.exec.max.created.files=200000;
