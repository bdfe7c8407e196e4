package hiveset;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.net.InetAddress;

/** Runs a server that listens on loopback only and ends with the process that started it. */
final class Daemon {
  interface Starter {
    void start() throws Exception;
  }

  static Runnable beforeHalt = () -> {};

  private Daemon() {}

  static void run(Starter server) {
    new Thread(Daemon::haltWhenInputCloses, "parent-watch").start();
    System.setOut(staysOpen(FileDescriptor.out));
    System.setErr(staysOpen(FileDescriptor.err));
    try {
      narrowWildcardToLoopback();
      server.start();
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** Hive 2 and 3 close the standard streams along with a session. */
  private static PrintStream staysOpen(FileDescriptor stream) {
    return new PrintStream(new FileOutputStream(stream), true) {
      @Override
      public void close() {}
    };
  }

  private static void haltWhenInputCloses() {
    try {
      while (System.in.read() >= 0) {}
    } catch (IOException e) {
      e.printStackTrace();
    }
    beforeHalt.run();
    Runtime.getRuntime().halt(0);
  }

  /** Tez's application master and Hive's HTTP transport bind the wildcard address and have no key to change it. */
  static void narrowWildcardToLoopback() throws ReflectiveOperationException {
    Field implField = InetAddress.class.getDeclaredField("impl");
    implField.setAccessible(true);
    Object impl = implField.get(null);
    Field wildcard = impl.getClass().getDeclaredField("anyLocalAddress");
    wildcard.setAccessible(true);
    wildcard.set(impl, InetAddress.getLoopbackAddress());
  }
}
