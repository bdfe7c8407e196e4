package facts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestOnHiveANewTableIsWhatHiveMakesOfIt(t *testing.T) {
	server := filledServer(t)
	const locks = "SET hive.support.concurrency=true;SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;"
	scripts := []string{
		"SET hive.default.fileformat=SequenceFile;CREATE TABLE %s (n int)",
		"SET hive.default.fileformat.managed=ORC;CREATE TABLE %s (n int)",
		"SET hive.default.fileformat.managed=ORC;CREATE EXTERNAL TABLE %s (n int)",
	}
	if server.Version >= hivetest.Hive3 {
		both := locks + "SET hive.create.as.insert.only=true;SET metastore.create.as.acid=true;SET hive.create.as.acid=true;"
		if server.Version == hivetest.Hive3 {
			both = strings.TrimSuffix(both, "SET hive.create.as.acid=true;")
		}
		scripts = append(scripts, both+"CREATE TABLE %s (n int) STORED AS ORC", both+"CREATE TABLE %s (n int)", both+"CREATE EXTERNAL TABLE %s (n int) STORED AS ORC")
	}
	for i, script := range scripts {
		name := fmt.Sprintf("default.by_default%d", i)
		script = fmt.Sprintf(script, name)
		statements := follow(t, inspector(t, Options{}, nil), script+";INSERT INTO "+name+" VALUES (1);")
		foreseen := statements[len(statements)-1].Inserts[0].Table
		execute(t, connect(t, server, nil), strings.Split(script, ";")...)
		sets, _, _ := strings.Cut(script, "CREATE")
		made := follow(t, inspector(t, Options{}, nil), sets+"INSERT INTO "+name+" VALUES (1);")[0].Inserts[0].Table
		check(t, script, fmt.Sprint(foreseen.Format, " ", foreseen.Transactions), fmt.Sprint(made.Format, " ", made.Transactions))
		execute(t, connect(t, server, nil), strings.Split(locks+"DROP TABLE "+name, ";")...)
	}
}
