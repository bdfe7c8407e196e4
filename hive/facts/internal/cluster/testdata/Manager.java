import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.util.Records;

/**
 * Runs a ResourceManager with the settings on the class path. Its nodes start no process, so they can be of any size.
 * Each line of input gets one line of output:
 *
 * <pre>
 * node MB [LABEL]     adds a node
 * run USER QUEUE MB   starts an application that holds so much, and answers with its queue and its headroom
 * kill                ends the last application
 * </pre>
 */
public final class Manager {
  /** Longer than the fair scheduler takes to work out its shares again. */
  private static final int SETTLE_MILLIS = 1500;

  private final ResourceManager manager = new ResourceManager();
  private final List<NodeId> nodes = new ArrayList<>();
  private ApplicationId last;

  public static void main(String[] args) {
    try {
      new Manager().serve();
    } catch (Exception e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }

  private void serve() throws Exception {
    manager.init(new YarnConfiguration());
    manager.start();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ");
      String answer = "done";
      switch (words[0]) {
        case "node" -> addNode(Integer.parseInt(words[1]), words.length > 2 ? words[2] : null);
        case "run" -> answer = run(words[1], words[2], Integer.parseInt(words[3]));
        default -> manager.getClientRMService().forceKillApplication(KillApplicationRequest.newInstance(last));
      }
      Thread.sleep(SETTLE_MILLIS);
      System.out.println(answer);
    }
  }

  private void addNode(int megabytes, String label) throws Exception {
    NodeId id = NodeId.newInstance("127.0.0.1", nodes.size() + 1);
    if (label != null) {
      manager.getRMContext().getNodeLabelManager().addToCluserNodeLabels(List.of(NodeLabel.newInstance(label)));
      manager.getRMContext().getNodeLabelManager().addLabelsToNode(Map.of(id, Set.of(label)));
    }
    Resource size = Resource.newInstance(megabytes, 1000);
    manager.getResourceTrackerService()
        .registerNodeManager(RegisterNodeManagerRequest.newInstance(id, 0, size, "3.3.6", List.of(), List.of()));
    nodes.add(id);
  }

  private String run(String user, String queue, int megabytes) throws Exception {
    RMApp app = as(UserGroupInformation.createRemoteUser(user), () -> submit(queue));
    while (app.getCurrentAppAttempt() == null || !app.getCurrentAppAttempt().getAppAttemptState().name().equals("LAUNCHED")) {
      if (app.getState() == RMAppState.FAILED) {
        throw new IllegalStateException(app.getDiagnostics().toString());
      }
      Thread.sleep(50);
    }
    UserGroupInformation master = UserGroupInformation.createRemoteUser(user);
    master.addTokenIdentifier(app.getCurrentAppAttempt().getAMRMToken().decodeIdentifier());
    return as(master, () -> {
      manager.getApplicationMasterService().registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, ""));
      Resource size = Resource.newInstance(megabytes, 1);
      AllocateResponse reply = allocate(0, List.of(ResourceRequest.newInstance(Priority.newInstance(1), ResourceRequest.ANY, size, 1)));
      while (reply.getAllocatedContainers().isEmpty()) {
        Thread.sleep(100);
        for (NodeId id : nodes) {
          manager.getResourceScheduler().handle(new NodeUpdateSchedulerEvent(manager.getRMContext().getRMNodes().get(id)));
        }
        reply = allocate(reply.getResponseId(), List.of());
      }
      Thread.sleep(SETTLE_MILLIS);
      return app.getQueue() + " " + allocate(reply.getResponseId(), List.of()).getAvailableResources().getMemorySize();
    });
  }

  private RMApp submit(String queue) throws Exception {
    last = manager.getClientRMService().getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(last);
    context.setQueue(queue);
    context.setUnmanagedAM(true);
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    manager.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(context));
    return manager.getRMContext().getRMApps().get(last);
  }

  private AllocateResponse allocate(int lastResponse, List<ResourceRequest> asks) throws Exception {
    return manager.getApplicationMasterService().allocate(AllocateRequest.newInstance(lastResponse, 0, asks, List.of(), null));
  }

  private static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> action) throws Exception {
    return user.doAs(action);
  }
}
