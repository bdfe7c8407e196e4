import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;

@UDFType(deterministic = false, stateful = true)
public class Numbering extends UDF {
  private int last;

  public int evaluate() {
    return ++last;
  }
}
