package shop;

import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Hides the digits of any value. */
public final class Mask extends GenericUDF {
  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object value = arguments[0].get();
    return value == null ? null : value.toString().replaceAll("[0-9]", "*");
  }

  @Override
  public String getDisplayString(String[] children) {
    return "hide_digits(" + children[0] + ")";
  }
}
