package tune_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// TestOnHiveErrorsComeTrue checks each script, then runs it. Hive must fail
// those that get an error, for the reason given, and no others.
func TestOnHiveErrorsComeTrue(t *testing.T) {
	server := hivetest.New(t, hivetest.Options{Conf: map[string]string{
		"hive.execution.engine": "mr", "hive.stats.autogather": "false", "hive.stats.column.autogather": "false",
		"hive.exec.dynamic.partition.mode": "nonstrict", "hive.merge.mapfiles": "false",
	}})
	rows := filepath.Join(t.TempDir(), "rows")
	if err := os.WriteFile(rows, []byte("1,a,x\n2,b,x\n3,c,x\n4,d,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := runOn(t, server, `CREATE TABLE s (id int, p string, q string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
		LOAD DATA LOCAL INPATH `+hql.QuoteString(rows)+` INTO TABLE s;
		CREATE TABLE flat (id int);
		CREATE TABLE by_p (id int) PARTITIONED BY (p string);
		CREATE TABLE by_both (id int) PARTITIONED BY (p string, q string)`); err != nil {
		t.Fatal(err)
	}
	source, err := facts.Connect(t.Context(), dial(t, server), facts.Asking{}, facts.Options{Partitions: 4})
	if err != nil {
		t.Fatal(err)
	}

	const (
		node, rack, most = "SET mapred.min.split.size.per.node=", "SET mapred.min.split.size.per.rack=", "SET mapred.max.split.size="
		static, dynamic  = "INSERT INTO flat SELECT id FROM s", "INSERT INTO by_p PARTITION (p) SELECT id, p FROM s"
	)
	for _, c := range []struct{ name, script, rule, failure string }{
		{"equal sizes", node + "9000;" + rack + "9000;" + most + "9000;" + static, "", ""},
		{"node over maximum", node + "9001;" + rack + "9001;" + most + "9000;" + static, "split-order", "pernode 9001 cannot be larger than maximum split size 9000"},
		{"rack over maximum", rack + "9001;" + most + "9000;" + static, "split-order", "per rack 9001 cannot be larger than maximum split size 9000"},
		{"node over the default for a rack", node + "9000;" + static, "split-order", "per node 9000 cannot be larger than minimum split size per rack 1"},
		{"a maximum of 0 is 1", node + "9000;" + rack + "9000;" + most + "0;" + static, "split-order", "cannot be larger than maximum split size 1"},
		{"a unit", most + "256MB;" + static, "bad-value", "256MB"},
		{"strict mode", "SET hive.exec.dynamic.partition.mode=strict;" + dynamic, "dynamic-mode", "10096"},
		{"dynamic partitions off", "SET hive.exec.dynamic.partition=false;" + dynamic, "dynamic-mode", "Dynamic partition is disabled"},
		{"one over the limit for a task", "SET hive.exec.max.dynamic.partitions.pernode=3;" + dynamic, "", ""},
		{"two over the limit for a task", "SET hive.exec.max.dynamic.partitions.pernode=2;" + dynamic, "partitions-per-task", "20004"},
		{"at the overall limit", "SET hive.exec.max.dynamic.partitions=4;" + dynamic, "", ""},
		{"one over the overall limit", "SET hive.exec.max.dynamic.partitions=3;" + dynamic, "dynamic-partitions", "more than 3"},
		{"no SET", "hive.merge.mapfiles=true;" + static, "missing-set", "ParseException"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.Join(errorsIn(t, source, c.script), " "); got != c.rule {
				t.Errorf("errors %q, want %q", got, c.rule)
			}
			offset := server.LogOffset()
			_, err := runOn(t, server, c.script)
			if (err != nil) != (c.failure != "") {
				t.Fatalf("Hive says %v, want %q", err, c.failure)
			}
			if err != nil && !strings.Contains(err.Error()+server.LogSince(offset), c.failure) {
				t.Errorf("neither the error nor the log has %q: %v", c.failure, err)
			}
		})
	}

	t.Run("columns go by position", func(t *testing.T) {
		const swapped = "INSERT INTO by_both PARTITION (p, q) SELECT id, q, p FROM s WHERE id = 1"
		if got := errorsIn(t, source, swapped); !slices.Equal(got, []string{"column-order"}) {
			t.Errorf("errors %q", got)
		}
		if got, err := runOn(t, server, swapped+"; SHOW PARTITIONS by_both"); err != nil || !slices.Equal(got, []string{"p=x/q=a"}) {
			t.Errorf("partitions %q, %v", got, err)
		}
	})
}

// errorsIn returns the rules that find an error in a script whose dynamic inserts write four partitions.
func errorsIn(t *testing.T, source *facts.Source, text string) (names []string) {
	t.Helper()
	found, err := source.Script(t.Context(), facts.Request{File: "load.hql", Script: mustRead(t, text)})
	server, serverErr := source.Server(t.Context())
	if err := errors.Join(err, serverErr); err != nil {
		t.Fatal(err)
	}
	for _, verdict := range tune.Assess(server, found.Statements, report.Goals{}.WithDefaults()) {
		for _, f := range verdict.Findings {
			if f.Severity == report.Error {
				names = append(names, f.Rule)
			}
		}
	}
	return names
}

// runOn runs a script in a new session, and returns the first column of its rows.
func runOn(t *testing.T, server *hivetest.Server, text string) (rows []string, err error) {
	t.Helper()
	session := dial(t, server)
	for _, statement := range mustRead(t, text).Statements {
		err := session.Query(t.Context(), statement.Text, func(columns []string) error {
			rows = append(rows, columns[0])
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func dial(t *testing.T, server *hivetest.Server) *hs2.Session {
	t.Helper()
	url, err := hs2.ParseURL(server.URL("default"))
	if err != nil {
		t.Fatal(err)
	}
	session, err := hs2.Dial(t.Context(), hs2.Config{URL: url, User: "test"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}
