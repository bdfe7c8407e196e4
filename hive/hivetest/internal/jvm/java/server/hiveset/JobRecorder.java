package hiveset;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapred.YARNRunner;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;

/** Provides Hadoop's job runner, local or on YARN, and records what passes through it. */
public final class JobRecorder extends ClientProtocolProvider {
  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    ClientProtocol runner;
    if ("yarn".equals(conf.get("mapreduce.framework.name"))) {
      runner = new YARNRunner(conf);
    } else {
      conf.setInt("mapreduce.job.maps", 1); // As LocalClientProtocolProvider does.
      runner = new LocalJobRunner(conf);
    }
    return (ClientProtocol) Proxy.newProxyInstance(
        JobRecorder.class.getClassLoader(), new Class<?>[] {ClientProtocol.class}, new Watcher(runner, conf));
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return null;
  }

  @Override
  public void close(ClientProtocol runner) {}

  private static final class Watcher implements InvocationHandler {
    private final ClientProtocol runner;
    private final Configuration conf;
    private final Set<String> running = ConcurrentHashMap.newKeySet();

    Watcher(ClientProtocol runner, Configuration conf) {
      this.runner = runner;
      this.conf = conf;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      switch (method.getName()) {
        case "getJobStatus":
          return status((JobID) arguments[0]);
        case "submitJob":
          recordStart((JobID) arguments[0], (String) arguments[1]);
          break;
        case "killJob":
          recordEnd((JobID) arguments[0], true);
          break;
        default:
      }
      try {
        return method.invoke(runner, arguments);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }

    private void recordStart(JobID id, String directory) throws IOException {
      Path file = new Path(directory, "job.xml");
      Configuration job = new Configuration(false);
      JsonObject record = Records.of(id);
      try (InputStream xml = file.getFileSystem(conf).open(file)) {
        job.addResource(xml);
        record.addProperty("Engine", "mr");
        record.addProperty("Name", job.getRaw("mapreduce.job.name"));
        record.addProperty("QueryID", job.get("hive.query.id"));
        // The submitter has by now replaced this key with the number of splits.
        record.addProperty("Mappers", job.getInt("mapreduce.job.maps", 0));
        record.addProperty("Reducers", job.getInt("mapreduce.job.reduces", 0));
        // Only a merge reads what its own statement has staged for the target.
        record.addProperty("Merge", job.get("mapreduce.input.fileinputformat.inputdir", "").contains("/-ext-1"));
      }
      Records.write(record);
      running.add(id.toString());
    }

    private JobStatus status(JobID id) throws IOException, InterruptedException {
      JobStatus status = runner.getJobStatus(id);
      if (status == null) {
        return null;
      }
      // The local runner changes its status in place, and the caller must not see an end that we missed.
      status = (JobStatus) status.clone();
      if (status.isJobComplete()) {
        recordEnd(id, status.getState() != JobStatus.State.SUCCEEDED);
      }
      return status;
    }

    private void recordEnd(JobID id, boolean failed) throws IOException, InterruptedException {
      if (!running.remove(id.toString())) {
        return;
      }
      JsonObject record = Records.of(id);
      record.addProperty("Failed", failed);
      Counters counters = runner.getJobCounters(id);
      if (counters != null) {
        record.addProperty("CreatedFiles", counters.findCounter("HIVE", "CREATED_FILES").getValue());
        record.addProperty("CPUMillis", counters.findCounter(TaskCounter.CPU_MILLISECONDS).getValue());
      }
      Records.write(record);
    }
  }
}
