package hiveset;

import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Hadoop's local fetcher retries for ever once its job is killed, and takes a whole core from every later test. */
final class StrayFetchers {
  static void watch() {
    Executors.newSingleThreadScheduledExecutor().scheduleWithFixedDelay(StrayFetchers::end, 10, 10, TimeUnit.SECONDS);
  }

  /** A fetcher reports each failure and goes on; with a reporter that throws, it ends at the next. */
  private static void end() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!thread.getName().startsWith("localfetcher#")) {
        continue;
      }
      try {
        Field field = thread.getClass().getSuperclass().getDeclaredField("exceptionReporter");
        field.setAccessible(true);
        Object reporter = field.get(thread);
        field.set(thread, Proxy.newProxyInstance(field.getType().getClassLoader(), new Class<?>[] {field.getType()}, (proxy, method, args) -> {
          method.invoke(reporter, args);
          throw new IllegalStateException("the fetcher's job has failed");
        }));
      } catch (ReflectiveOperationException e) {
        e.printStackTrace();
      }
    }
  }
}
