import java.net.URI;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.mapred.JobConf;

/**
 * Combines as many files as its argument says, and prints how many the splits hold. The listing is
 * made up as it is read, in the shape that HDFS gives it, so the heap holds only what Hadoop keeps.
 */
public class Heap extends RawLocalFileSystem {
  private static final String ROOT = "heap://nameservice1";
  private static final int NODES = 100;
  private static final int REPLICAS = 3;
  private static int files;

  private final Random random = new Random(1);

  public static void main(String[] args) throws Exception {
    files = Integer.parseInt(args[0]);
    JobConf conf = new JobConf(new Configuration());
    conf.set("fs.heap.impl", Heap.class.getName());
    conf.set("mapreduce.input.fileinputformat.inputdir", ROOT + "/warehouse/tablespace/external/hive/sales.db/events/dt=2024-01-01");
    conf.set("mapreduce.input.fileinputformat.split.maxsize", "256000000");
    long combined = 0;
    for (Object split : new CombineTextInputFormat().getSplits(new JobContextImpl(conf, new JobID()))) {
      combined += ((CombineFileSplit) split).getNumPaths();
    }
    System.out.println(combined);
  }

  @Override
  public URI getUri() {
    return URI.create(ROOT);
  }

  @Override
  public FileStatus getFileStatus(Path path) {
    return new FileStatus(0, true, 0, 0, 0, path);
  }

  @Override
  public RemoteIterator<LocatedFileStatus> listLocatedStatus(Path dir) {
    return new RemoteIterator<>() {
      private int listed;

      @Override
      public boolean hasNext() {
        return listed < files;
      }

      @Override
      public LocatedFileStatus next() {
        Path path = new Path(dir, String.format("part-%07d-3f2a9c1e-7b44-4d0e.txt", listed++));
        long length = 1600;
        // Each reply of a NameNode brings strings of its own.
        return new LocatedFileStatus(length, false, REPLICAS, 128 << 20, 0, 0, new FsPermission((short) 0644),
            new String("hive".toCharArray()), new String("hadoop".toCharArray()), null, path, false, false, false,
            new BlockLocation[] {block(length)});
      }
    };
  }

  private BlockLocation block(long length) {
    String[] names = new String[REPLICAS], hosts = new String[REPLICAS], paths = new String[REPLICAS], disks = new String[REPLICAS];
    int first = random.nextInt(NODES), step = 1 + random.nextInt(NODES / REPLICAS);
    for (int i = 0; i < REPLICAS; i++) {
      int node = (first + i * step) % NODES;
      names[i] = "192.0.2." + node + ":9866";
      hosts[i] = "worker" + node + ".cluster.example";
      paths[i] = "/rack" + node % 5 + "/" + names[i];
      disks[i] = "DS-5d1c0b7e-93a4-4f6b-8c21-" + (100_000_000_000L + node);
    }
    StorageType[] kinds = {StorageType.DISK, StorageType.DISK, StorageType.DISK};
    return new BlockLocation(names, hosts, new String[0], paths, disks, kinds, 0, length, false);
  }
}
