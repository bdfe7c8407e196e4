package shop;

import java.util.Collections;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Makes a row of each item between commas. */
public final class Items extends GenericUDTF {
  @Override
  public StructObjectInspector initialize(StructObjectInspector arguments) {
    ObjectInspector text = PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        Collections.singletonList("item"), Collections.singletonList(text));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    for (String item : String.valueOf(arguments[0]).split(",")) {
      forward(new Object[] {item});
    }
  }

  @Override
  public void close() {}
}
