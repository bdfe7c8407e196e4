import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** Takes the first line that it gets for a header. */
public class FirstLineSerDe extends LazySimpleSerDe {
  private boolean begun;

  public FirstLineSerDe() throws SerDeException {}

  @Override
  public Object doDeserialize(Writable line) throws SerDeException {
    Writable row = begun ? line : new Text("-1");
    begun = true;
    return super.doDeserialize(row);
  }
}
