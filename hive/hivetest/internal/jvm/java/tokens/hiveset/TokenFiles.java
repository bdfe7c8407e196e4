package hiveset;

import java.io.DataOutputStream;
import java.io.FileOutputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;

/** Has Hadoop write a token, among others, in each of its two formats. */
public final class TokenFiles {
  public static void main(String[] args) throws Exception {
    Token<?> token = new Token<>();
    token.decodeFromUrlString(args[0]);
    Credentials credentials = new Credentials();
    credentials.addToken(new Text("a"), new Token<>(new byte[300], new byte[20], new Text("HDFS_DELEGATION_TOKEN"), new Text("127.0.0.1:8020")));
    credentials.addToken(new Text("b"), new Token<>(new byte[40], new byte[20], token.getKind(), new Text("metastore")));
    credentials.addToken(new Text("c"), token);
    credentials.addSecretKey(new Text("d"), new byte[8]);
    for (Credentials.SerializedFormat format : Credentials.SerializedFormat.values()) {
      try (DataOutputStream out = new DataOutputStream(new FileOutputStream(format.name()))) {
        credentials.writeTokenStorageToStream(out, format);
      }
    }
  }
}
