package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// One node has two slots, so each container runs several of the eight merge tasks.
func TestOnYARNHive3MergesORCInReusedContainers(t *testing.T) {
	skipUnlessLongYARN(t)
	l := newYARNLab(t, hivetest.YARNOptions{Version: hivetest.Hive3, Nodes: 1},
		"tez.grouping.min-size=1000", "hive.exec.dynamic.partition.mode=nonstrict", "hive.fetch.task.conversion=more")
	rows := l.loadSales(40, 8)
	l.sql("CREATE TABLE by_region (id STRING) PARTITIONED BY (region STRING) STORED AS ORC")
	l.write("job.hql", "SET tez.grouping.max-size=10000;\nSET hive.optimize.sort.dynamic.partition=false;\n"+
		"INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales;\n")
	tuned := l.hiveset(0, "prepend", "--partitions", "8", "job.hql").stdout
	const guard = "hive.merge.orcfile.stripe.level="
	l.wantText(tuned, "hive.merge.tezfiles=true", guard+"false")

	offset := l.server.LogOffset()
	l.runInSession(tuned)
	l.same("rows with the guard", l.rows("SELECT * FROM by_region"), rows)
	if ran := l.server.Jobs(offset); len(ran) != 2 || ran[1].Mappers != 8 {
		t.Errorf("want a merge of eight tasks, but ran %+v", ran)
	}

	l.sql("TRUNCATE TABLE by_region")
	offset = l.server.LogOffset()
	var failure error
	session := l.freshSession()
	defer session.Close()
	for _, statement := range l.statementsOf(strings.Replace(tuned, guard+"false", guard+"true", 1)) {
		failure = session.Query(t.Context(), statement.Text, nil)
	}
	left := l.rows("SELECT * FROM by_region")
	t.Logf("without the guard: %d rows of %d, error %.900v, jobs %+v", len(left), len(rows), failure, l.server.Jobs(offset))
	if failure == nil && slices.Equal(left, rows) {
		t.Error("the merge by stripes did no harm, so this does not test the guard")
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
