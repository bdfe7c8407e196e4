package org.apache.tez.dag.app.launcher;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.LocalResource;

/**
 * Hides Tez 0.10's class of this name, which copies Hive's 80 MB jar for every task in local mode.
 * The tasks run in the server's JVM and already have it.
 */
public class TezLocalCacheManager {
  public TezLocalCacheManager(Map<String, LocalResource> resources, Configuration conf) {}

  public void localize() {}

  public void cleanup() {}
}
