package catalog

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestOnHiveACompactedPartitionIsOneFileWithoutDFS(t *testing.T) {
	if hivetest.Default() == hivetest.Hive2 {
		t.Skip("Hive 2 cannot count the files of an ACID table without dfs")
	}
	server := hivetest.New(t, hivetest.Options{Compactor: true, Conf: map[string]string{
		Concurrency: "true", conf.TransactionManager: acidManager, "hive.stats.autogather": "false", "hive.stats.column.autogather": "false",
	}})
	execute(t, connect(t, server.URL(""), ""), "CREATE TABLE t (id int) PARTITIONED BY (p int) STORED AS ORC TBLPROPERTIES ('transactional'='true')",
		"INSERT INTO t PARTITION (p=1) VALUES (1)", "INSERT INTO t PARTITION (p=1) VALUES (2)", "ALTER TABLE t PARTITION (p=1) COMPACT 'major'")
	named := func(pattern string) int {
		paths, _ := filepath.Glob(server.Warehouse + "/t/p=1/" + pattern)
		return len(paths)
	}
	for deadline := time.Now().Add(3 * time.Minute); named("delta_*") > 0; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the deltas were not cleaned away")
		}
	}
	check(t, "data files", named("base_*/bucket_*"), 1)
	check(t, "hidden files beside it", named("base_*/_*") > 0, true)

	c := open(t, server.URL(""), "")
	c.session.dfsRefused = true
	files, _, origin := inputOf(t, c, "t").Totals()
	check(t, "files by "+string(origin), files, 1)
}
