package hiveset;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk, behaving like HDFS where Hive can tell: listings are sorted, a rename never replaces
 * a file, and there are no .crc files. Unlike Hadoop's own, it forks no process to read or set a mode.
 */
public final class LocalDisk extends LocalFileSystem {
  public LocalDisk() {
    super(new Posix());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  /** Parquet 1.10 cannot read through the wrapper that skips checksums. */
  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return getRawFileSystem().open(path, bufferSize);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    File from = pathToFile(source);
    File to = pathToFile(target);
    if (from.equals(to)) {
      return from.exists();
    }
    if (to.isDirectory()) {
      to = new File(to, from.getName());
    }
    if (to.exists() || !from.exists()) {
      return false;
    }
    // Hive counts on a local rename to make the parent.
    Files.createDirectories(to.toPath().getParent());
    return from.renameTo(to);
  }

  private static final class Posix extends RawLocalFileSystem {
    private static final String USER = System.getProperty("user.name");

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      File file = pathToFile(path);
      PosixFileAttributes stat;
      try {
        stat = Files.readAttributes(file.toPath(), PosixFileAttributes.class);
      } catch (FileSystemException e) {
        throw new FileNotFoundException("File " + path + " does not exist");
      }
      int mode = stat.permissions().stream().mapToInt(Posix::bit).sum();
      return new FileStatus(stat.isDirectory() ? 0 : stat.size(), stat.isDirectory(), 1, getDefaultBlockSize(path),
          stat.lastModifiedTime().toMillis(), stat.lastAccessTime().toMillis(), new FsPermission((short) mode),
          USER, USER, makeQualified(new Path(file.getPath())));
    }

    @Override
    public FileStatus[] listStatus(Path directory) throws IOException {
      FileStatus[] listing = super.listStatus(directory);
      Arrays.sort(listing, (a, b) -> a.getPath().getName().compareTo(b.getPath().getName()));
      return listing;
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      Set<PosixFilePermission> granted = EnumSet.allOf(PosixFilePermission.class);
      granted.removeIf(p -> (permission.toShort() & bit(p)) == 0);
      Files.setPosixFilePermissions(pathToFile(path).toPath(), granted);
    }

    /** Every file belongs to the one user who runs the server. */
    @Override
    public void setOwner(Path path, String user, String group) {}

    private static int bit(PosixFilePermission permission) {
      return 0400 >> permission.ordinal();
    }
  }
}
