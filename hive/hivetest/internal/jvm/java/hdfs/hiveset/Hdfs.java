package hiveset;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.DNSToSwitchMapping;

/** Runs a NameNode and a DataNode for each pair of host name and rack given, then creates the file "ready". */
public final class Hdfs {
  private static final Map<String, String> RACK_OF_HOST = new TreeMap<>();

  public static void main(String[] args) {
    for (int i = 0; i < args.length; i += 2) {
      RACK_OF_HOST.put(args[i], args[i + 1]);
    }
    Daemon.run(() -> {
      DefaultMetricsSystem.setMiniClusterMode(true);
      Configuration conf = new HdfsConfiguration();
      NameNode.format(conf);
      NameNode nameNode = new NameNode(conf);
      for (String host : RACK_OF_HOST.keySet()) {
        Configuration own = new HdfsConfiguration();
        own.set("dfs.datanode.hostname", host);
        own.set("dfs.datanode.data.dir", new File("data-" + host).getAbsolutePath());
        DataNode.createDataNode(new String[0], own);
      }
      while (nameNode.isInSafeMode() || reporting(nameNode) < RACK_OF_HOST.size()) {
        Thread.sleep(50);
      }
      new File("ready").createNewFile();
    });
  }

  /** A node is offered blocks only once its first heartbeat has told its capacity. */
  private static long reporting(NameNode nameNode) {
    return nameNode.getNamesystem().getBlockManager().getDatanodeManager().getDatanodes().stream()
        .filter(node -> node.getRemaining() > 0).count();
  }

  /** Hadoop's own mappings are asked by IP address, which all these nodes share. */
  public static final class Racks implements DNSToSwitchMapping {
    @Override
    public List<String> resolve(List<String> hosts) {
      return hosts.stream().map(host -> RACK_OF_HOST.getOrDefault(host, "/default-rack")).toList();
    }

    @Override
    public void reloadCachedMappings() {}

    @Override
    public void reloadCachedMappings(List<String> hosts) {}
  }
}
