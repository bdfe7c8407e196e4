package shop;

import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;

public class Functions {
  @UDFType(stateful = true)
  public static class Counting extends UDF {
    static final long FIRST = 1L << 40;
    static final double STEP = 0.5;
  }

  @UDFType(deterministic = true, stateful = false)
  public static class Plain extends UDF {}

  public static class Heir extends Counting {}
}
