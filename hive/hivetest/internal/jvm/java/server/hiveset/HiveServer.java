package hiveset;

import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.service.server.HiveServer2;

/** Starts HiveServer2 once; its own main method would retry a failed start for half an hour. */
public final class HiveServer {
  public static void main(String[] args) {
    Daemon.run(() -> {
      HiveConf.setLoadHiveServer2Config(true);
      HiveServer2 server = new HiveServer2();
      server.init(new HiveConf());
      server.start();
      StrayFetchers.watch();
      if (Boolean.getBoolean("hiveset.compactor")) {
        Compactor.start();
      }
    });
  }
}
