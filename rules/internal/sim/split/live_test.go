package split

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/beltran/gohive"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestMain(m *testing.M) { os.Exit(hivetest.Main(m)) }

// liveTable has partitions p=0, p=1 and so on, in a directory of its own.
type liveTable struct {
	name   string
	format Format
	clause string
	// lines gives the length of each file of each partition, for a table that the
	// test writes itself. Hive fills the others from the table called plain.
	lines [][]int
}

var liveTables = []liveTable{
	{"plain", Text, "", [][]int{{900, 40, 300}, {25, 25, 610}, {150}}},
	{"zipped", Text, "", [][]int{{4000, 200}, {1500, 30, 800}}},
	{"gaps", Text, "", [][]int{{300, 0, 20}, {}, {0}, {90}}},
	{"bare", Text, "", [][]int{{}, {}, {}}},
	{"hollow", Container, "STORED AS PARQUET", [][]int{{}, {}, {}}},
	{"striped", ORC, "STORED AS ORC", nil},
	{"paged", Container, "STORED AS PARQUET", nil},
	{"acid", ACID, "CLUSTERED BY (line) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true')", nil},
	{"appended", InsertOnly, "TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')", nil},
}

// TestAgainstHive checks what the differential test cannot reach: the formats
// that need real files, and Hive's handling of empty partitions.
func TestAgainstHive(t *testing.T) {
	server := hivetest.Shared(t)
	run := connect(t, server)
	run(t, `CREATE DATABASE splits; USE splits; CREATE TABLE sink (line string);
		SET hive.exec.dynamic.partition.mode=nonstrict; SET hive.stats.autogather=false; SET hive.merge.mapfiles=false;
		SET hive.support.concurrency=true; SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager`)
	cl := Cluster{SingleHost: true, Slots: server.Slots}
	root := t.TempDir()
	for _, table := range liveTables {
		if table.format == InsertOnly && server.Version == hivetest.Hive2 {
			continue
		}
		dirs := table.list(t, table.create(t, run, server, root))
		var total int64
		for _, d := range dirs {
			total += d.Bytes
		}
		size := positiveOr(total/5, 10_000)
		onMR := fmt.Sprintf("SET hive.execution.engine=mr; SET mapred.max.split.size=%d; SET hive.input.format=org.apache.hadoop.hive.ql.io.", size)
		const onTez = "SET hive.execution.engine=tez; SET tez.grouping.min-size=%d; SET tez.grouping.max-size=%d"
		group := func(low, high int64) Result {
			return Group(dirs, Grouping{MinSize: low, MaxSize: high, MaxSplit: size, Hive4: server.Version == hivetest.Hive4}, cl)
		}
		for _, way := range []struct {
			name, settings string
			Result
		}{
			{"combine", onMR + "CombineHiveInputFormat", Combine(dirs, CombineSizes{Max: size, Node: 1, Rack: 1}, cl)},
			{"per file", onMR + "HiveInputFormat", PerFile(dirs, FileSizes{Max: size}, cl)},
			{"tez small", fmt.Sprintf(onTez, size, 4*size), group(size, 4*size)},
			{"tez large", fmt.Sprintf(onTez, 6*size, defaultMaxGroup), group(6*size, defaultMaxGroup)},
		} {
			t.Run(table.name+" "+way.name, func(t *testing.T) {
				tez := strings.HasPrefix(way.name, "tez")
				if tez && !server.HasTez() {
					t.Skip("this server has no Tez")
				}
				offset := server.LogOffset()
				run(t, way.settings+"; INSERT INTO sink SELECT line FROM "+table.name)
				jobs := server.Jobs(offset)
				if len(jobs) != 1 {
					t.Fatalf("jobs = %+v, want one", jobs)
				}
				truth := int64(jobs[0].Mappers)
				t.Logf("%d mappers; predicted %+v", truth, way.Tasks)
				weighsFooters := tez && table.format.orc()
				if !way.Tasks.Holds(truth) || !weighsFooters && way.Tasks.Expected != truth {
					t.Errorf("Hive ran %d mappers, not %+v, on %+v", truth, way.Tasks, dirs)
				}
			})
		}
	}
}

// connect returns a function that runs statements, apart by semicolons, in one session.
func connect(t *testing.T, server *hivetest.Server) func(*testing.T, string) {
	configuration := gohive.NewConnectConfiguration()
	configuration.Username, configuration.PollIntervalInMillis = "tester", 10
	connection, err := gohive.Connect(server.Host, server.Port, "NONE", configuration)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = connection.Close() })
	return func(t *testing.T, script string) {
		t.Helper()
		for statement := range strings.SplitSeq(script, ";") {
			cursor := connection.Cursor()
			if cursor.Exec(t.Context(), strings.TrimSpace(statement)); cursor.Err != nil {
				t.Fatalf("%s: %v", statement, cursor.Err)
			}
			cursor.Close()
		}
	}
}

// create returns the table's directory.
func (table liveTable) create(t *testing.T, run func(*testing.T, string), server *hivetest.Server, root string) string {
	if table.lines == nil {
		run(t, fmt.Sprintf(`SET hive.execution.engine=mr; SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;
			CREATE TABLE %[1]s (line string) PARTITIONED BY (p int) %[2]s;
			INSERT INTO %[1]s PARTITION (p) SELECT line, p FROM plain; ALTER TABLE %[1]s ADD PARTITION (p=9)`,
			table.name, table.clause))
		return filepath.Join(server.Warehouse, "splits.db", table.name)
	}
	dir := filepath.Join(root, table.name)
	run(t, fmt.Sprintf("CREATE EXTERNAL TABLE %s (line string) PARTITIONED BY (p int) %s LOCATION '%s'", table.name, table.clause, dir))
	d := newDice(1)
	for p, files := range table.lines {
		run(t, fmt.Sprintf("ALTER TABLE %s ADD PARTITION (p=%d)", table.name, p))
		for i, lines := range files {
			var data bytes.Buffer
			for range lines {
				fmt.Fprintf(&data, "%016x\n", d.Uint64())
			}
			name := filepath.Join(dir, fmt.Sprintf("p=%d", p), fmt.Sprint("f", i))
			if table.name == "zipped" {
				name, data = name+".gz", zip(t, data.Bytes())
			}
			if err := os.WriteFile(name, data.Bytes(), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func zip(t *testing.T, data []byte) (zipped bytes.Buffer) {
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatal("cannot compress: ", err)
	}
	return zipped
}

func (table liveTable) list(t *testing.T, location string) (dirs []Dir) {
	err := filepath.WalkDir(location, func(_ string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), "p="):
			dirs = append(dirs, Dir{Format: table.format})
		case !entry.IsDir() && !strings.ContainsAny(entry.Name()[:1], "._"):
			info, err := entry.Info()
			if err != nil {
				return err
			}
			dirs[len(dirs)-1].Add(hive.NewFile(info.Size(), !strings.HasSuffix(entry.Name(), ".gz")))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return dirs
}
