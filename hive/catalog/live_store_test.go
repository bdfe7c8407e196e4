package catalog_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/catalog"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

var storePartitions = flag.Int("store-partitions", 60, "the partitions of TestLiveAuditOfASlowStore")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLiveAuditOfASlowStore(t *testing.T) {
	store := hivetest.NewS3(t)
	server := hivetest.New(t, hivetest.Options{Version: hivetest.Hive4, S3: store, Conf: map[string]string{"hive.stats.autogather": "false"}})
	url, err := hs2.ParseURL(server.URL(""))
	check(t, err)
	session, err := hs2.Dial(t.Context(), hs2.Config{URL: url})
	check(t, err)
	defer session.Close()
	filesOf := func(partition int) int { return 1 + partition%3 }
	location := server.Warehouse + "/t"
	for p := range *storePartitions {
		for f := range filesOf(p) {
			check(t, store.Put(fmt.Sprintf("%s/p=%d/part-%d", location, p, f), []byte("7\n")))
		}
	}
	for _, sql := range []string{"CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (p int) LOCATION '" + location + "'", "MSCK REPAIR TABLE t"} {
		check(t, session.Query(t.Context(), sql, nil))
	}

	store.Delay(50 * time.Millisecond)
	began, before, batches := time.Now(), store.Requests(), 0
	c, err := catalog.Open(t.Context(), session, catalog.Options{Progress: func(step string) {
		if strings.Contains(step, fmt.Sprintf("of %d directories", *storePartitions)) {
			batches++
		}
	}})
	check(t, err)
	w, err := c.Warehouse(t.Context(), []string{"default"}, nil, nil)
	check(t, err)
	t.Logf("%d partitions in %d batches: %s, %d requests", *storePartitions, batches, time.Since(began).Round(time.Second), store.Requests()-before)
	if len(w.Tables) != 1 || len(w.Tables[0].Partitions) != *storePartitions || batches < 2 {
		t.Fatalf("%d tables in %d batches; unreadable: %v", len(w.Tables), batches, w.Unreadable)
	}
	for _, p := range w.Tables[0].Partitions {
		var number int
		_, err := fmt.Sscan(p.Values[0], &number)
		check(t, err)
		if want, d := int64(filesOf(number)), p.Directory; d.Files != want || d.Bytes != 2*want || d.Origin != hive.FromListing {
			t.Fatalf("p=%d has %d files of %d bytes from %s, want %d listed", number, d.Files, d.Bytes, d.Origin, want)
		}
	}
}
