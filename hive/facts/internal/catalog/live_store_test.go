package catalog

import (
	"fmt"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestLiveAStoreIsListedInBatchesUntilTimeRunsOut(t *testing.T) {
	const partitions = 20
	store := hivetest.NewS3(t)
	server := hivetest.New(t, hivetest.Options{Version: hivetest.Hive4, S3: store, Conf: map[string]string{"hive.stats.autogather": "false"}})
	location := server.Warehouse + "/t"
	for p := range partitions {
		for f := range 1 + p%2 {
			must(t, store.Put(fmt.Sprintf("%s/p=%d/part-%d", location, p, f), []byte("7\n")))
		}
	}
	execute(t, connect(t, server.URL(""), ""), "CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (p int) LOCATION '"+location+"'", "MSCK REPAIR TABLE t")

	c := open(t, server.URL(""), "")
	w := tap(c)
	check(t, "totals", totalsOf(inputOf(t, c, "t")), "20 partitions, 30 files, 60 bytes, listing")
	check(t, "several batches", w.count("dfs -ls") > 1, true)

	c = open(t, server.URL(""), "")
	c.Files.storeTime, w = 0, tap(c)
	check(t, "out of time", totalsOf(inputOf(t, c, "t")), "20 partitions, 30 files, 60 bytes, show-table-extended")
	check(t, "statements", []int{w.count("dfs -ls"), w.count("SHOW TABLE")}, []int{1, partitions - firstStoreBatch})
}

func TestBatchesFollowTheStoresSpeed(t *testing.T) {
	const wanted = 15 * time.Second
	check(t, "quick", nextBatch(8, time.Second, wanted), 32)
	check(t, "slower", nextBatch(100, 30*time.Second, wanted), 50)
	check(t, "one slow directory", nextBatch(1, time.Minute, wanted), 1)
	check(t, "at once", nextBatch(1000, 0, wanted), pathsPerCommand)
}
