package shop;

import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMax;

/** An aggregate that Hive does not know by its class. */
public final class Latest extends GenericUDAFMax {}
