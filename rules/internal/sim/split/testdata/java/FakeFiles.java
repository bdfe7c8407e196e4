import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** A file system of names, lengths and block places, with no data behind them. */
public class FakeFiles extends RawLocalFileSystem {
  static final Map<Path, List<FileStatus>> listings = new HashMap<>();
  static final Map<Path, FileStatus> files = new HashMap<>();
  /** A file that is missing here is where Hadoop says by default: on localhost. */
  static final Map<Path, BlockLocation[]> blocks = new HashMap<>();

  static void clear() {
    listings.clear();
    files.clear();
    blocks.clear();
  }

  static Path addDirectory() {
    Path dir = new Path(String.format("fake:///%06d", listings.size()));
    listings.put(dir, new ArrayList<>());
    return dir;
  }

  static Path addFile(Path dir, long length, String suffix, long blockSize) {
    Path path = new Path(dir, String.format("%07d%s", files.size(), suffix));
    FileStatus status = new FileStatus(length, false, 3, blockSize, 0, path);
    listings.get(dir).add(status);
    files.put(path, status);
    return path;
  }

  @Override
  public URI getUri() {
    return URI.create("fake:///");
  }

  @Override
  public String getScheme() {
    return "fake";
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    if (listings.containsKey(path)) {
      return new FileStatus(0, true, 0, 0, 0, path);
    }
    FileStatus status = files.get(path);
    if (status == null) {
      throw new FileNotFoundException(path.toString());
    }
    return status;
  }

  @Override
  public FileStatus[] listStatus(Path dir) {
    return listings.get(dir).toArray(new FileStatus[0]);
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) throws IOException {
    BlockLocation[] known = blocks.get(file.getPath());
    return known != null ? known : super.getFileBlockLocations(file, start, length);
  }
}
