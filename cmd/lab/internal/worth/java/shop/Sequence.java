package shop;

import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;

/** Numbers the rows of a task. */
@UDFType(deterministic = false, stateful = true)
public final class Sequence extends UDF {
  private long last;

  public long evaluate() {
    return ++last;
  }
}
