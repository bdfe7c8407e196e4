package main_test

import (
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
)

var slowStore = flag.Int("slow-store", 0, "audit this many partitions in an S3 server that answers 50 ms late")

func TestAuditOfASlowStore(t *testing.T) {
	if *slowStore == 0 {
		t.Skip("needs -slow-store PARTITIONS")
	}
	store := hivetest.NewS3(t)
	l := newLabOn(t, hivetest.New(t, hivetest.Options{Version: hivetest.Hive4, S3: store, Conf: map[string]string{"hive.stats.autogather": "false"}}))
	location, files := l.server.Warehouse+"/lake", 0
	for p := range *slowStore {
		for f := range 1 + p%3 {
			l.must(store.Put(fmt.Sprintf("%s/p=%d/part-%d", location, p, f), []byte("7\n")))
			files++
		}
	}
	l.sql("CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (p int) LOCATION '"+location+"'", "MSCK REPAIR TABLE t")

	store.Delay(50 * time.Millisecond)
	began, before := time.Now(), store.Requests()
	// script(1) gives it a terminal to draw its progress on.
	terminal := l.finish(l.command("script", "-qec", "hiveset audit -u "+l.url()+" --format csv "+l.database+" >audit.csv", os.DevNull), 0).stdout
	t.Logf("%s, %d requests", time.Since(began).Round(time.Second), store.Requests()-before)
	if !strings.Contains(terminal, fmt.Sprintf("8 of %d directories", *slowStore)) {
		t.Errorf("no progress in %.500q", terminal)
	}
	text, err := os.ReadFile(filepath.Join(l.dir, "audit.csv"))
	l.must(err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	l.must(err)
	const partitionsColumn, originColumn = 2, 11
	l.same("partitions, files, bytes and origin", append(rows[1][partitionsColumn:partitionsColumn+3:partitionsColumn+3], rows[1][originColumn]),
		[]string{strconv.Itoa(*slowStore), strconv.Itoa(files), strconv.Itoa(2 * files), "listing"})
}
