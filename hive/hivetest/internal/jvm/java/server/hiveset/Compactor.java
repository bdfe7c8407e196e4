package hiveset;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.txn.compactor.Cleaner;
import org.apache.hadoop.hive.ql.txn.compactor.Worker;

/** Runs Hive's compaction worker and cleaner, which an embedded metastore does not start. Nothing compacts unasked. */
final class Compactor {
  private Compactor() {}

  static void start() throws Exception {
    start(new Worker());
    start(new Cleaner());
  }

  /** Reflection bridges the releases, which name the setter differently and pass init one flag or two. */
  private static void start(Thread thread) throws Exception {
    HiveConf conf = new HiveConf();
    conf.set("hive.support.concurrency", "true");
    conf.set("hive.txn.manager", "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager");
    conf.set("hive.compactor.cleaner.run.interval", "1s");
    // Before Hive 4 an idle worker always sleeps for five seconds.
    conf.set("hive.compactor.worker.sleep.time", "1s");
    conf.set("hive.compactor.worker.max.sleep.time", "1s");
    method(thread, "setConf|setHiveConf").invoke(thread, conf);
    Method init = method(thread, "init");
    Object[] flags = new Object[init.getParameterCount()];
    Arrays.setAll(flags, i -> new AtomicBoolean());
    init.invoke(thread, flags);
    thread.start();
  }

  private static Method method(Object target, String names) {
    Method found = Arrays.stream(target.getClass().getMethods()).filter(m -> m.getName().matches(names)).findFirst().get();
    found.setAccessible(true);
    return found;
  }
}
