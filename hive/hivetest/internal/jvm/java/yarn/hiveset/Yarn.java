package hiveset;

import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.LocalDirsHandlerService;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.ResourceView;
import org.apache.hadoop.yarn.server.nodemanager.webapp.WebServer;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.security.ApplicationACLsManager;

/** Runs a history server, a ResourceManager and the given number of NodeManagers, then creates the file "ready". */
public final class Yarn {
  public static void main(String[] args) {
    int nodes = Integer.parseInt(args[0]);
    // Containers have sessions of their own, and would outlive this process.
    Daemon.beforeHalt = () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Daemon.run(() -> {
      DefaultMetricsSystem.setMiniClusterMode(true);
      // A JVM serves only the web application that started last.
      launch(new JobHistoryServer(), siteFiles());
      ResourceManager manager = new ResourceManager();
      launch(manager, siteFiles());
      for (int node = 0; node < nodes; node++) {
        Configuration own = siteFiles();
        own.set(YarnConfiguration.NM_LOCAL_DIRS, new File("node" + node).getAbsolutePath());
        own.set(YarnConfiguration.NM_LOG_DIRS, new File("containers" + node).getAbsolutePath());
        launch(new NodeWithoutPages(), own);
      }
      while (manager.getResourceScheduler().getNumClusterNodes() < nodes) {
        Thread.sleep(50);
      }
      new File("ready").createNewFile();
    });
  }

  private static Configuration siteFiles() {
    return new YarnConfiguration(new JobConf());
  }

  private static void launch(Service daemon, Configuration conf) {
    daemon.init(conf);
    daemon.start();
  }

  private static final class NodeWithoutPages extends NodeManager {
    @Override
    protected WebServer createWebServer(
        Context context, ResourceView view, ApplicationACLsManager access, LocalDirsHandlerService directories) {
      return new WebServer(context, view, access, directories) {
        @Override
        protected void serviceStart() {}
      };
    }
  }
}
