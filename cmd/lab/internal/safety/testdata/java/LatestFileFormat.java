import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TextInputFormat;

/** Reads only the last of a table's files, as a format with versions of its files does. */
public class LatestFileFormat extends TextInputFormat {
  @Override
  protected FileStatus[] listStatus(JobConf job) throws IOException {
    FileStatus[] all = super.listStatus(job);
    Arrays.sort(all);
    return new FileStatus[] {all[all.length - 1]};
  }
}
