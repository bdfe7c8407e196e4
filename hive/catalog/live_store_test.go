package catalog

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
)

var storePartitions = flag.Int("store-partitions", 60, "the partitions of TestLiveAuditOfASlowStore")

func TestLiveAuditOfASlowStore(t *testing.T) {
	store := hivetest.NewS3(t)
	server := hivetest.New(t, hivetest.Options{Version: hivetest.Hive4, S3: store, Conf: map[string]string{"hive.stats.autogather": "false"}})
	session := connect(t, server.URL(""), "")
	filesOf := func(partition int) int { return 1 + partition%3 }
	location := server.Warehouse + "/t"
	for p := range *storePartitions {
		for f := range filesOf(p) {
			must(t, store.Put(fmt.Sprintf("%s/p=%d/part-%d", location, p, f), []byte("7\n")))
		}
	}
	execute(t, session, "CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (p int) LOCATION '"+location+"'", "MSCK REPAIR TABLE t")

	store.Delay(50 * time.Millisecond)
	began, before, batches := time.Now(), store.Requests(), 0
	c, err := Open(t.Context(), session, Options{Progress: func(step string) {
		if strings.Contains(step, fmt.Sprintf("of %d directories", *storePartitions)) {
			batches++
		}
	}})
	must(t, err)
	w, err := c.Warehouse(t.Context(), []string{"default"}, nil, nil)
	must(t, err)
	t.Logf("%d partitions in %d batches: %s, %d requests", *storePartitions, batches, time.Since(began).Round(time.Second), store.Requests()-before)
	if len(w.Tables) != 1 || len(w.Tables[0].Partitions) != *storePartitions || batches < 2 {
		t.Fatalf("%d tables in %d batches; unreadable: %v", len(w.Tables), batches, w.Unreadable)
	}
	for _, p := range w.Tables[0].Partitions {
		var number int
		_, err := fmt.Sscan(p.Values[0], &number)
		must(t, err)
		if want, d := int64(filesOf(number)), p.Directory; d.Files != want || d.Bytes != 2*want || d.Origin != hive.FromListing {
			t.Fatalf("p=%d has %d files of %d bytes from %s, want %d listed", number, d.Files, d.Bytes, d.Origin, want)
		}
	}
}

func TestBatchesFollowTheStoresSpeed(t *testing.T) {
	const wanted = 15 * time.Second
	check(t, "quick", nextBatch(8, time.Second, wanted), 32)
	check(t, "slower", nextBatch(100, 30*time.Second, wanted), 50)
	check(t, "one slow directory", nextBatch(1, time.Minute, wanted), 1)
	check(t, "at once", nextBatch(1000, 0, wanted), pathsPerCommand)
}
