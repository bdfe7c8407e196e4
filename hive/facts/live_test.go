package facts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

func TestMain(m *testing.M) { os.Exit(hivetest.Main(m)) }

var (
	filled  sync.Once
	servers = map[*testing.T]*hivetest.Server{}
)

// filledServer returns a test's one server, which has a transcript unless the test has called liveServer first.
func filledServer(t *testing.T) *hivetest.Server {
	if servers[t] == nil {
		if !testing.Short() {
			liveServer(t)
		}
		servers[t] = hivetest.Transcribed(t, nil)
	}
	return servers[t]
}

// liveServer returns the shared server, with these tables in the database dw.
//
//	src    days 2024-01-30, -31 and 2024-02-01; each has two files of 20 rows and 200 bytes
//	flat   one such file, in which ids are 10 to 29 and regions r0 to r4
//	dim    five regions in two zones; 30 bytes
//	late   a view of src from 2024-01-31
//	seven  a target with seven partitions; the other tables are empty
func liveServer(t *testing.T) *hivetest.Server {
	server := hivetest.Shared(t)
	servers[t] = server
	filled.Do(func() {
		const text = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
		execute(t, connect(t, server, nil), "CREATE DATABASE dw", "USE dw",
			"CREATE EXTERNAL TABLE src (id int, region string, amount int) PARTITIONED BY (dt string)"+text,
			"ALTER TABLE src ADD PARTITION (dt='2024-01-30') PARTITION (dt='2024-01-31') PARTITION (dt='2024-02-01')",
			"CREATE EXTERNAL TABLE flat (id int, region string, amount int)"+text,
			"CREATE EXTERNAL TABLE dim (region string, zone string)"+text,
			"CREATE EXTERNAL TABLE vacant (id int, region string)",
			"CREATE VIEW late AS SELECT * FROM src WHERE dt >= '2024-01-31'",
			"CREATE EXTERNAL TABLE dst (id int) PARTITIONED BY (p string)",
			"CREATE EXTERNAL TABLE by_day (id int, region string, amount int) PARTITIONED BY (dt string)",
			"CREATE EXTERNAL TABLE by_region (id int) PARTITIONED BY (region string)",
			"CREATE EXTERNAL TABLE seven LIKE dst",
			"ALTER TABLE seven ADD PARTITION (p=1) PARTITION (p=2) PARTITION (p=3) PARTITION (p=4) PARTITION (p=5) PARTITION (p=6) PARTITION (p=7)")
		for _, day := range []string{"2024-01-30", "2024-01-31", "2024-02-01"} {
			addFile(t, server, "src/dt="+day+"/a", twentyRows())
			addFile(t, server, "src/dt="+day+"/b", twentyRows())
		}
		addFile(t, server, "flat/a", twentyRows())
		addFile(t, server, "dim/a", "r0,z0\nr1,z1\nr2,z0\nr3,z1\nr4,z0\n")
	})
	return server
}

func twentyRows() (rows string) {
	for id := 10; id < 30; id++ {
		rows += fmt.Sprintf("%d,r%d,100\n", id, id%5)
	}
	return rows
}

func addFile(t *testing.T, server *hivetest.Server, path, text string) {
	path = filepath.Join(server.Warehouse, "dw.db", path)
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// connect opens a session, which adds each statement to sent, if not nil.
func connect(t *testing.T, server *hivetest.Server, sent *[]string) *hs2.Session {
	url, err := hs2.ParseURL(server.URL(""))
	must(t, err)
	session, err := hs2.Dial(t.Context(), hs2.Config{URL: url, User: "etl", Trace: func(statement string, _ time.Duration) {
		if sent != nil {
			*sent = append(*sent, statement)
		}
	}})
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// execute runs statements, and returns the first column of the last one's rows.
func execute(t *testing.T, session *hs2.Session, statements ...string) (lines []string) {
	t.Helper()
	for _, statement := range statements {
		lines = nil
		if err := session.Query(t.Context(), statement, func(row []string) error { lines = append(lines, row[0]); return nil }); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return lines
}

func inspector(t *testing.T, options Options, sent *[]string) *Source {
	options.Database = "dw"
	source, err := Connect(t.Context(), connect(t, filledServer(t), sent), Asking{}, options)
	must(t, err)
	return source
}

// lasting lists all that a client could leave behind: files, databases, tables, partitions and functions.
func lasting(t *testing.T, server *hivetest.Server) (all []string) {
	must(t, filepath.WalkDir(server.Warehouse, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			all = append(all, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	session := connect(t, server, nil)
	for _, what := range []string{"DATABASES", "TABLES IN dw", "PARTITIONS dw.dst", "PARTITIONS dw.src", "FUNCTIONS"} {
		all = append(all, strings.Join(execute(t, session, "SHOW "+what), " "))
	}
	return all
}
