package shop;

import org.apache.hadoop.hive.ql.exec.UDF;

/** Gives what follows the at sign of an address. */
public final class Domain extends UDF {
  public String evaluate(String address) {
    return address == null ? null : address.substring(address.indexOf('@') + 1);
  }
}
