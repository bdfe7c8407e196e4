package explain

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

var record = flag.Bool("record", false, "record the plans in testdata from real servers")

var sampleTables = []string{
	"CREATE EXTERNAL TABLE src (id int, region string, amount int) PARTITIONED BY (dt string)",
	"ALTER TABLE src ADD PARTITION (dt='a') PARTITION (dt='b')",
	`CREATE EXTERNAL TABLE dim (region string COMMENT 'two\nlines', zone string) COMMENT 'a\n  Stage: Stage-9\nSTAGE PLANS:'`,
	"CREATE EXTERNAL TABLE dst (id int) PARTITIONED BY (p string)",
	"CREATE VIEW v AS SELECT id, dt FROM src WHERE dt = 'b'",
}

var dagName = regexp.MustCompile(`(Dag\w+: )\S+`)

func planFile(name string) string { return filepath.Join("testdata", name+".plan") }

// recordPlans asks each release for the plans that are missing from testdata.
func recordPlans(t *testing.T) {
	for _, version := range []hivetest.Version{hivetest.Hive1, hivetest.Hive2, hivetest.Hive3, hivetest.Hive4} {
		var server *hivetest.Server
		for name, c := range planCases {
			if _, err := os.Stat(planFile(name)); err == nil || c.version != version {
				continue
			}
			if server == nil {
				server = hivetest.New(t, hivetest.Options{Version: version, Spark: version == hivetest.Hive2})
				fill(t, server)
			}
			statements := []string{"SET hive.exec.dynamic.partition.mode=nonstrict"}
			if version != hivetest.Hive1 {
				statements = append(statements, "SET hive.stats.column.autogather=false")
			}
			for _, setting := range strings.Fields(c.settings) {
				statements = append(statements, "SET "+setting)
			}
			text := run(t, server, append(statements, "EXPLAIN EXTENDED "+c.sql)...)
			must(t, os.WriteFile(planFile(name), []byte(dagName.ReplaceAllString(strings.ReplaceAll(text, server.Dir, "/srv"), "${1}dag")), 0o600))
		}
		if server != nil {
			server.Stop()
		}
	}
}

func fill(t *testing.T, server *hivetest.Server) {
	run(t, server, sampleTables...)
	for path, rows := range map[string]int{"src/dt=a/f": 500, "src/dt=b/f": 500, "dim/f": 5} {
		must(t, os.WriteFile(filepath.Join(server.Warehouse, path), []byte(strings.Repeat("1\x01r\x011\n", rows)), 0o600))
	}
}

// run sends statements in one session, and returns the last one's rows.
func run(t *testing.T, server *hivetest.Server, statements ...string) string {
	url, err := hs2.ParseURL(server.URL(""))
	must(t, err)
	session, err := hs2.Dial(t.Context(), hs2.Config{URL: url})
	must(t, err)
	defer session.Close()
	var text strings.Builder
	for _, statement := range statements {
		text.Reset()
		must(t, session.Query(t.Context(), statement, func(row []string) error { text.WriteString(row[0] + "\n"); return nil }))
	}
	return text.String()
}
