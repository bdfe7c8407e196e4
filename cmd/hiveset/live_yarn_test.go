package main_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func newYARNLab(t *testing.T, options hivetest.YARNOptions, defaults ...string) *lab {
	t.Helper()
	server := hivetest.New(t, hivetest.Options{YARN: hivetest.NewYARN(t, options)})
	return newLabOn(t, server, append(defaults, "hive.execution.engine=tez", "hive.stats.column.autogather=false")...)
}

// loadSales is createSales for a warehouse on HDFS.
func (l *lab) loadSales(files, regions int) (rows []string) {
	l.Helper()
	for file := range files {
		for row := range regions * regionRows {
			rows = append(rows, fmt.Sprintf("%05d,r%03d", len(rows), row%regions))
		}
		l.write(fmt.Sprintf("sales/part-%03d", file), strings.Join(rows[file*regions*regionRows:], "\n")+"\n")
	}
	l.sql("CREATE TABLE sales (id STRING, region STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
		"LOAD DATA LOCAL INPATH '"+filepath.Join(l.dir, "sales")+"' INTO TABLE sales")
	return rows
}

func TestOnYARNTheClusterIsDiscovered(t *testing.T) {
	l := newYARNLab(t, hivetest.YARNOptions{Version: hivetest.Hive4}, "tez.grouping.min-size=1000")
	rows := l.loadSales(200, 3)
	l.sql("CREATE TABLE copy LIKE sales")
	const job = "INSERT OVERWRITE TABLE copy SELECT * FROM sales;\n"
	l.write("job.hql", job)
	mappers := func(args ...string) hive.Range { return *l.check(0, append(args, "job.hql")...).AsWritten.Mappers }

	// The daemons' first answers may come too late.
	for range 10 {
		if !strings.Contains(l.hiveset(0, "check", "job.hql", "--record", "facts.json").stderr, "did not answer") {
			break
		}
	}
	discovered := *l.replayed("facts.json", "job.hql").AsWritten.Mappers
	l.same("mappers, beside those with the true figures", discovered, mappers("--no-discovery", "--slots", "5", "--nodes", "4", "--racks", "2"))
	if blind := mappers("--no-discovery"); blind.High <= 3*discovered.High || discovered.High > 3*discovered.Low {
		t.Errorf("mappers are %v, and %v without discovery", discovered, blind)
	}
	if fewer := mappers("--slots", "2"); fewer.Expected >= discovered.Expected {
		t.Errorf("--slots 2 gives %v mappers, and the queue's five %v", fewer, discovered)
	}

	const password = "Hive-s3cret"
	proxy := hivetest.NewProxy(t, l.server.Addr())
	l.env = append(l.env, "HIVESET_PASSWORD="+password)
	notes := l.hiveset(0, "check", "job.hql", "--resource-manager", proxy.Addr(), "--name-node", proxy.Addr()).stderr
	if sent := proxy.Sent(); strings.Count(notes, "ranges are wider") != 1 || !strings.Contains(sent, "GET /ws/") ||
		strings.Contains(sent, password) || strings.Contains(sent, "Authorization") {
		t.Errorf("services that are not Hadoop's were sent\n%s\nand the notes are\n%s", sent, notes)
	}

	offset := l.server.LogOffset()
	l.runInSession(job)
	if ran := l.server.Jobs(offset); len(ran) != 1 || !discovered.Holds(int64(ran[0].Mappers)) || ran[0].CPUMillis == 0 {
		t.Errorf("predicted %v mappers, and containers ran %+v", discovered, ran)
	}
	l.same("rows", l.rows("SELECT * FROM copy"), rows)
}

func skipUnlessLongYARN(t *testing.T) {
	t.Helper()
	if os.Getenv("HIVESET_TEST_YARN") == "" {
		t.Skip("takes minutes on a cluster of its own: set HIVESET_TEST_YARN=1")
	}
}

// One node has two slots, so each container runs several merge tasks. Their files clash only within one directory.
func TestOnYARNHive3MergesORCInReusedContainers(t *testing.T) {
	skipUnlessLongYARN(t)
	l := newYARNLab(t, hivetest.YARNOptions{Version: hivetest.Hive3, Nodes: 1},
		"tez.grouping.min-size=1000", "hive.fetch.task.conversion=more")
	rows := l.loadSales(20, 8)
	l.sql("CREATE TABLE copy (id STRING, region STRING) STORED AS ORC")
	l.write("job.hql", "SET tez.grouping.max-size=1000;\nINSERT OVERWRITE TABLE copy SELECT id, region FROM sales;\n")
	tuned := l.hiveset(0, "prepend", "--target-file-size", "3000", "job.hql").stdout
	const guard = "hive.merge.orcfile.stripe.level="
	l.wantText(tuned, "hive.merge.tezfiles=true", guard+"false")

	clashes := func(script string) int {
		offset := l.server.LogOffset()
		session := l.freshSession()
		defer session.Close()
		var failure error
		for _, statement := range l.statementsOf(script) {
			failure = errors.Join(failure, session.Query(t.Context(), statement.Text, nil))
		}
		ran := l.server.Jobs(offset)
		if len(ran) != 2 || ran[1].Mappers < 4 {
			t.Fatalf("want a merge of four tasks or more, but ran %+v: %v", ran, failure)
		}
		if failure == nil {
			l.same("rows", l.rows("SELECT * FROM copy"), rows)
		}
		renames := strings.Count(l.server.TaskLogs(ran[1]), "Unable to rename")
		t.Logf("%d merge tasks, %d reports of a failed rename, error %.300v", ran[1].Mappers, renames, failure)
		return renames
	}
	if clashes(tuned) > 0 {
		t.Error("merge tasks failed despite the guard")
	}
	if clashes(strings.Replace(tuned, guard+"false", guard+"true", 1)) == 0 {
		t.Error("no merge task failed without the guard, so this does not test it")
	}
}

func TestOnYARNTunedUnionsKeepTheirRowsBesideOtherJobs(t *testing.T) {
	skipUnlessLongYARN(t)
	l := newYARNLab(t, hivetest.YARNOptions{Version: hivetest.Default()}, "tez.grouping.min-size=1000", "hive.exec.dynamic.partition.mode=nonstrict")
	rows := l.loadSales(40, 4)
	l.sql("CREATE TABLE flat LIKE sales", "CREATE TABLE by_region (id STRING) PARTITIONED BY (region STRING)", "CREATE TABLE other LIKE sales",
		"SET mapreduce.input.fileinputformat.input.dir.recursive=true")
	const union = " SELECT * FROM sales WHERE id < '00800' UNION ALL SELECT * FROM sales WHERE id >= '00800';\n"
	tuned := map[string]string{}
	for table, clause := range map[string]string{"flat": "", "by_region": " PARTITION (region)"} {
		l.write("job.hql", "SET tez.grouping.max-size=10000;\nINSERT OVERWRITE TABLE "+table+clause+union)
		tuned[table] = l.hiveset(0, "prepend", "--partitions", "4", "job.hql").stdout
		t.Log(tuned[table])
	}
	other := l.freshSession()
	defer other.Close()
	for range 5 {
		var beside sync.WaitGroup
		statements := l.statementsOf("INSERT OVERWRITE TABLE other" + union + "INSERT OVERWRITE TABLE other" + union)
		beside.Go(func() {
			for _, statement := range statements {
				if err := other.Query(t.Context(), statement.Text, nil); err != nil {
					t.Errorf("the other job: %v", err)
				}
			}
		})
		for table, script := range tuned {
			l.runInSession(script)
			l.same("rows of "+table, l.rows("SELECT * FROM "+table), rows)
		}
		beside.Wait()
	}
}
