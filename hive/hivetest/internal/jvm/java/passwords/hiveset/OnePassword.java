package hiveset;

import javax.security.sasl.AuthenticationException;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** CUSTOM authentication that lets in any user who knows the password in hive-site.xml. */
public final class OnePassword implements PasswdAuthenticationProvider {
  private static final String PASSWORD = new HiveConf().get("hiveset.gate");

  public void Authenticate(String user, String password) throws AuthenticationException {
    authenticate(user, password);
  }

  /** Hive 4 spells it this way. */
  public void authenticate(String user, String password) throws AuthenticationException {
    if (!PASSWORD.equals(password)) {
      throw new AuthenticationException("wrong password");
    }
  }
}
