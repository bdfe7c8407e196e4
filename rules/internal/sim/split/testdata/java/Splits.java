import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.AvailableSlotsCalculator;
import org.apache.hadoop.hive.ql.exec.tez.HiveSplitGenerator;
import org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
import org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat;
import org.apache.hadoop.hive.ql.io.HiveInputFormat;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapred.split.TezGroupedSplit;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.net.CachedDNSToSwitchMapping;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.events.InputDataInformationEvent;

/**
 * Asks Hadoop, Hive and Tez for the splits of the cases on standard input. A case is lines of:
 *
 * <pre>
 * set KEY VALUE
 * host NAME RACK
 * dir POOL
 * file LENGTH SUFFIX [HOST,HOST... for each block]
 * run plain|combine|perfile|tez|time
 * </pre>
 *
 * Each answer is a line of tasks, apart by spaces. A task is pieces, apart by commas. A piece is
 * DIR:FILE:OFFSET:LENGTH, and then :HOST for each of its hosts unless it was combined. The answer
 * to "time" is the number of splits of "plain" and the nanoseconds of its fastest of three runs.
 */
public class Splits {
  /** Hive keeps apart directories whose SerDe differs. */
  private static final String[] SERDE_OF_POOL = {
    "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
    "org.apache.hadoop.hive.serde2.OpenCSVSerde",
    "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe",
  };

  private static final Map<String, String> rackOf = new HashMap<>();

  /** Tells Tez the racks. Hadoop looks up no host name for a subclass of this one. */
  public static class Racks extends CachedDNSToSwitchMapping {
    public Racks() {
      super(null);
    }

    @Override
    public List<String> resolve(List<String> names) {
      return names.stream().map(rackOf::get).collect(Collectors.toList());
    }
  }

  /** Tells Hive the free slots. */
  public static class Slots implements AvailableSlotsCalculator {
    static int free;

    @Override
    public void initialize(Configuration conf, HiveSplitGenerator generator) {}

    @Override
    public int getAvailableSlots() {
      return free;
    }
  }

  private final JobConf conf;
  private final Map<Path, Integer> poolOf = new LinkedHashMap<>();
  private Path dir;

  private Splits(JobConf defaults) {
    conf = new JobConf(defaults);
    FakeFiles.clear();
    rackOf.clear();
  }

  public static void main(String[] args) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    JobConf defaults = defaults();
    Splits current = new Splits(defaults);
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = lines.readLine()) != null; ) {
      String[] words = line.split(" ");
      if (words[0].equals("run")) {
        answers.println(current.run(words[1]));
        current = new Splits(defaults);
      } else {
        current.describe(words);
      }
    }
    answers.flush();
    System.exit(0);
  }

  /** Reads no configuration file: copying a thousand keys for each case would take most of the time. */
  private static JobConf defaults() {
    JobConf conf = new JobConf(false);
    conf.set("fs.fake.impl", FakeFiles.class.getName());
    conf.set("fs.defaultFS", "fake:///");
    conf.set("hive.exec.plan", "fake:///plan");
    conf.set("hive.rpc.query.plan", "true");
    conf.set("mapred.mapper.class", "org.apache.hadoop.hive.ql.exec.mr.ExecMapper");
    conf.set("net.topology.node.switch.mapping.impl", Racks.class.getName());
    conf.set("hive.splits.available.slots.calculator.class.name", Slots.class.getName());
    conf.set("mapred.input.format.class", HiveInputFormat.class.getName());
    conf.set("mapreduce.tez.input.initializer.serialize.event.payload", "false");
    conf.setWorkingDirectory(new Path("fake:///"));
    return conf;
  }

  private void describe(String[] words) {
    switch (words[0]) {
      case "set" -> conf.set(words[1], words[2]);
      case "host" -> rackOf.put(words[1], words[2]);
      case "dir" -> poolOf.put(dir = FakeFiles.addDirectory(), Integer.parseInt(words[1]));
      case "file" -> addFile(Long.parseLong(words[1]), words[2], Arrays.copyOfRange(words, 3, words.length));
      default -> throw new IllegalArgumentException(words[0]);
    }
  }

  private void addFile(long length, String suffix, String[] places) {
    long blockSize = conf.getLong("fake.block.size", 0);
    Path path = FakeFiles.addFile(dir, length, suffix, blockSize);
    if (places.length == 0) {
      return;
    }
    BlockLocation[] blocks = new BlockLocation[places.length];
    for (int i = 0; i < blocks.length; i++) {
      String[] hosts = places[i].split(",");
      String[] paths = Arrays.stream(hosts).map(h -> rackOf.get(h) + "/" + h).toArray(String[]::new);
      blocks[i] = new BlockLocation(hosts, hosts, paths, i * blockSize, Math.min(blockSize, length - i * blockSize));
    }
    FakeFiles.blocks.put(path, blocks);
  }

  private String run(String mode) throws Exception {
    FileInputFormat.setInputPaths(conf, poolOf.keySet().toArray(new Path[0]));
    conf.set("hive.execution.engine", mode.equals("tez") ? "tez" : "mr");
    return switch (mode) {
      case "plain" -> tasks(plain());
      case "combine" -> tasks(Arrays.asList(onMapReduce(new CombineHiveInputFormat<>())));
      case "perfile" -> tasks(Arrays.asList(onMapReduce(new HiveInputFormat<>())));
      case "tez" -> tasks(onTez());
      case "time" -> time();
      default -> throw new IllegalArgumentException(mode);
    };
  }

  private List<?> plain() throws Exception {
    return new CombineTextInputFormat() {
      {
        // Hadoop needs no filter for the last pool: it takes whatever is left.
        List<Integer> pools = poolOf.values().stream().distinct().collect(Collectors.toList());
        for (int pool : pools.subList(0, pools.size() - 1)) {
          createPool(path -> poolOf.get(path.getParent()) == pool);
        }
      }
    }.getSplits(new JobContextImpl(conf, new JobID()));
  }

  private String time() throws Exception {
    long fastest = Long.MAX_VALUE;
    int splits = 0;
    for (int i = 0; i < 3; i++) {
      long start = System.nanoTime();
      splits = plain().size();
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    return splits + " " + fastest;
  }

  private InputSplit[] onMapReduce(HiveInputFormat<?, ?> format) throws Exception {
    Utilities.setMapWork(conf, plan());
    return format.getSplits(conf, conf.getInt("mapreduce.job.maps", 2));
  }

  private List<Object> onTez() throws Exception {
    Slots.free = conf.getInt("fake.slots", 0);
    List<Object> splits = new ArrayList<>();
    MapWork work = plan();
    // Hive forgets the plan after cutting the files, and reads it back from the configuration.
    Utilities.setMapWork(conf, work, new Path("fake:///"), false);
    for (Event event : new HiveSplitGenerator(conf, work, false).initialize()) {
      if (event instanceof InputDataInformationEvent input) {
        splits.add(input.getDeserializedUserPayload());
      }
    }
    return splits;
  }

  private MapWork plan() {
    MapWork work = new MapWork();
    TableScanOperator scan = new TableScanOperator(new CompilationOpContext());
    scan.setConf(new TableScanDesc());
    scan.setNeededColumnIDs(List.of(0));
    scan.setNeededColumns(List.of("line"));
    work.getAliasToWork().put("scan", scan);
    poolOf.forEach((path, pool) -> {
      Properties properties = new Properties();
      properties.setProperty("name", "default.t" + pool);
      properties.setProperty("columns", "line");
      properties.setProperty("columns.types", "string");
      properties.setProperty("serialization.lib", SERDE_OF_POOL[pool]);
      TableDesc table = new TableDesc(TextInputFormat.class, HiveIgnoreKeyTextOutputFormat.class, properties);
      work.addPathToAlias(path, "scan");
      work.addPathToPartitionInfo(path, new PartitionDesc(table, new LinkedHashMap<>()));
    });
    work.deriveLlap(conf, false);
    return work;
  }

  private static String tasks(List<?> splits) throws Exception {
    StringJoiner tasks = new StringJoiner(" ");
    for (Object split : splits) {
      tasks.add(pieces(split));
    }
    return tasks.toString();
  }

  private static String pieces(Object split) throws Exception {
    StringJoiner pieces = new StringJoiner(",");
    if (split instanceof TezGroupedSplit group) {
      for (InputSplit member : group.getGroupedSplits()) {
        pieces.add(pieces(member));
      }
    } else if (split instanceof CombineHiveInputFormat.CombineHiveInputSplit combined) {
      pieces.add(pieces(combined.getInputSplitShim()));
    } else if (split instanceof CombineFileSplit combined) {
      for (int i = 0; i < combined.getNumPaths(); i++) {
        pieces.add(piece(combined.getPath(i), combined.getOffset(i), combined.getLength(i)));
      }
    } else {
      FileSplit file = (FileSplit) split;
      pieces.add(piece(file.getPath(), file.getStart(), file.getLength(), file.getLocations()));
    }
    return pieces.toString();
  }

  private static String piece(Path path, long offset, long length, String... hosts) {
    StringJoiner fields = new StringJoiner(":");
    fields.add(path.getParent().getName()).add(path.getName().substring(0, 7)).add("" + offset).add("" + length);
    Arrays.stream(hosts).forEach(fields::add);
    return fields.toString();
  }
}
