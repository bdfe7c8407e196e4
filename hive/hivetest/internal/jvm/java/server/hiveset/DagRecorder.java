package hiveset;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.app.AppContext;
import org.apache.tez.dag.app.dag.DAG;
import org.apache.tez.dag.app.dag.DAGState;
import org.apache.tez.dag.app.dag.Vertex;
import org.apache.tez.dag.history.DAGHistoryEvent;
import org.apache.tez.dag.history.HistoryEvent;
import org.apache.tez.dag.history.events.DAGFinishedEvent;
import org.apache.tez.dag.history.events.DAGInitializedEvent;
import org.apache.tez.dag.history.recovery.RecoveryService;

/**
 * Records the start and end of each DAG, before the client can see the final state. It stands in for the
 * recovery log, which tests have no use for, because local mode ignores the history service's key.
 */
public final class DagRecorder extends RecoveryService {
  private final AppContext appContext;

  public DagRecorder(AppContext appContext) {
    super(appContext);
    this.appContext = appContext;
  }

  @Override
  public void serviceInit(Configuration conf) {}

  @Override
  public void serviceStart() {}

  @Override
  public void serviceStop() {}

  @Override
  public void handle(DAGHistoryEvent wrapper) {
    HistoryEvent event = wrapper.getHistoryEvent();
    if (event instanceof DAGInitializedEvent) {
      recordStart(appContext.getCurrentDAG());
    } else if (event instanceof DAGFinishedEvent) {
      recordEnd(appContext.getCurrentDAG(), (DAGFinishedEvent) event);
    }
  }

  private static void recordStart(DAG dag) {
    JsonObject record = Records.of(dag.getID());
    record.addProperty("Engine", "tez");
    record.addProperty("Name", dag.getName());
    record.addProperty("QueryID", dag.getJobPlan().getCallerContext().getCallerId());
    Records.write(record);
  }

  private static void recordEnd(DAG dag, DAGFinishedEvent end) {
    JsonObject record = Records.of(dag.getID());
    record.addProperty("Failed", end.getState() != DAGState.SUCCEEDED);
    record.addProperty("CreatedFiles", createdFiles(end.getTezCounters()));
    record.addProperty("CPUMillis", cpuMillis(end.getTezCounters()));
    JsonArray vertices = new JsonArray();
    for (Vertex vertex : dag.getVertices().values()) {
      JsonObject entry = new JsonObject();
      entry.addProperty("Name", vertex.getName());
      entry.addProperty("Tasks", vertex.getTotalTasks());
      entry.addProperty("CreatedFiles", createdFiles(vertex.getAllCounters()));
      entry.addProperty("CPUMillis", cpuMillis(vertex.getAllCounters()));
      vertices.add(entry);
    }
    record.add("Vertices", vertices);
    Records.write(record);
  }

  private static long cpuMillis(TezCounters counters) {
    return counters == null ? 0 : counters.findCounter(TaskCounter.CPU_MILLISECONDS).getValue();
  }

  private static long createdFiles(TezCounters counters) {
    return counters == null ? 0 : counters.findCounter("HIVE", "CREATED_FILES").getValue();
  }
}
