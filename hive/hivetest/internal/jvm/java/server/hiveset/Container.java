package hiveset;

/** The Java agent of every container, which keeps its sockets on loopback. */
public final class Container {
  private Container() {}

  public static void premain(String arguments) throws ReflectiveOperationException {
    Daemon.narrowWildcardToLoopback();
  }
}
