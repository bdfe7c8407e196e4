package hiveset;

import org.apache.zookeeper.server.ZooKeeperServerMain;

/** Runs one ZooKeeper with the configuration file that it is given. */
public final class ZooKeeper {
  public static void main(String[] args) {
    Daemon.run(() -> ZooKeeperServerMain.main(args));
  }
}
