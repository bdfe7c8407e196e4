package hiveset;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;

/** Writes the log lines that Server.Jobs reads: a marker, then some fields of the Job with that id. */
final class Records {
  private Records() {}

  static JsonObject of(Object id) {
    JsonObject record = new JsonObject();
    record.addProperty("ID", id.toString());
    return record;
  }

  static void write(JsonObject record) {
    String line = "hiveset-job " + new Gson().toJson(record) + "\n";
    // An application master on YARN is told where the server's log is.
    String log = System.getProperty("hiveset.records");
    if (log == null) {
      System.err.print(line);
      return;
    }
    try {
      Files.write(Paths.get(log), line.getBytes(StandardCharsets.UTF_8), StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
