package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func TestOnHiveNoPartitionValueHidesAFile(t *testing.T) {
	for name, values := range map[string][]string{
		// A command that is cut at the dashes still names a directory, and so does not fail.
		"dashes after another value": {"La Paz", "Lima", "Lima--east", "Quito"},
		"punctuation": {
			"a -- b", "--", "-R", "a,b", "{a,b}", "a}", "[ab]", "a*", "a?", "a;b",
			"it's", `say "hi"`, `back\slash`, "${x}", "two  spaces", "/* c */", "#d", "50%", "zurich",
		},
	} {
		t.Run(name, func(t *testing.T) { newReplayLab(t).wantEveryFileCounted(values) })
	}
}

// wantEveryFileCounted puts a file into a partition for each value, and three into a table that is listed later.
func (l *lab) wantEveryFileCounted(values []string) {
	var specs []string
	for _, value := range values {
		specs = append(specs, "PARTITION (p="+hql.QuoteString(value)+")")
	}
	l.sql("CREATE TABLE a_odd (id INT) PARTITIONED BY (p STRING)", "ALTER TABLE a_odd ADD "+strings.Join(specs, " "))
	directories := l.glob("a_odd", "*")
	l.same("directories", len(directories), len(values))
	for _, directory := range directories {
		l.write(filepath.Join(directory, "part-0"), "1\n")
	}
	l.createIDs("b_later", 3, 1, "")

	type totals struct{ Files, Bytes int }
	totalsBy := func(command string, args ...string) map[string]totals {
		var report struct {
			Tables []struct {
				Name string
				totals
			}
		}
		l.must(json.Unmarshal([]byte(l.hiveset(0, command, append(args, "--format", "json")...).stdout), &report))
		tables := map[string]totals{}
		for _, table := range report.Tables {
			tables[strings.TrimPrefix(table.Name, l.database+".")] = table.totals
		}
		return tables
	}
	want := map[string]totals{"a_odd": {len(values), 2 * len(values)}, "b_later": {3, 3 * idLineBytes}}
	l.same("audit", totalsBy("audit", l.database), want)
	l.same("stats", totalsBy("stats", "a_odd", "b_later"), want)
	// A part of a table is listed by the names of its partitions.
	part := len(values) - 1
	l.same("stats of a part", totalsBy("stats", "a_odd", "--where", "p <> "+hql.QuoteString(values[0])),
		map[string]totals{"a_odd": {part, 2 * part}})
}

func TestLiveSecretsReachNoOutputOrSnapshot(t *testing.T) {
	l := newReplayLab(t, noStatistics, anyPartitions)
	l.createSales(2, 2)
	const secret = "tr0ub4dor9x"
	uses := func(variable string) string {
		return fmt.Sprintf("INSERT INTO by_region PARTITION (region) SELECT id, concat(region, '%[1]s') FROM sales WHERE id <> '%[1]s';\n"+
			"INSERT OVERWRITE DIRECTORY 'file://%[2]s/out/%[1]s' SELECT id FROM sales;\n", "${"+variable+"}", l.dir)
	}
	flag := []string{"--hivevar", "db_password=" + secret}
	for name, c := range map[string]struct {
		script string
		args   []string
	}{
		"from a flag":       {uses("db_password"), flag},
		"set by the script": {"SET hivevar:db_password=" + secret + ";\n" + uses("hivevar:db_password"), nil},
		"derived":           {"SET hivevar:login=etl-${db_password};\n" + uses("login"), flag},
		"in Hive's error":   {"INSERT INTO sales SELECT id, ${db_password} FROM sales;\n", flag},
		// The local file system takes the form of an object store's address, and contacts nobody.
		"in a location": {"INSERT OVERWRITE DIRECTORY 'file://id:" + secret + "@localhost" + l.dir + "/out' SELECT id FROM sales;\n", nil},
	} {
		l.subtest(name, func(l *lab) {
			l.write("job.hql", c.script)
			for _, format := range []string{"text", "json"} {
				args := append([]string{"job.hql", "--format", format}, c.args...)
				live := l.withAnyVerdict("check", append(args, "--verbose", "--record", "facts.json")...)
				snapshot, err := os.ReadFile(filepath.Join(l.dir, "facts.json"))
				l.must(err)
				replayed := l.finish(l.command("hiveset", append([]string{"check", "--snapshot", "facts.json"}, args...)...), live.status)
				l.same(format+" replayed", replayed.stdout, live.stdout)
				for place, text := range map[string]string{
					"stdout": live.stdout, "stderr": live.stderr, "the snapshot": string(snapshot), "the replay's stderr": replayed.stderr,
				} {
					if at := strings.Index(strings.ToLower(text), secret); at >= 0 {
						l.Errorf("with %s, the secret is in %s: %q", format, place, text[max(at-60, 0):at+len(secret)])
					}
				}
			}
		})
	}
}

func TestOnHiveCheckLoadsNoHookOfTheScript(t *testing.T) {
	l := newReplayLab(t)
	l.createIDs("plain", 1, 3, "")
	l.sql("CREATE TABLE ids (id INT)")
	// The class does not exist, so a session that tried to load it could plan nothing.
	const hook = "org.example.AbsentHook"
	var script strings.Builder
	for _, key := range []string{
		"hive.exec.pre.hooks", "hive.exec.post.hooks", "hive.exec.failure.hooks", "hive.exec.driver.run.hooks",
		"hive.semantic.analyzer.hook", "hive.query.lifetime.hooks", "hiveconf:hive.exec.query.redactor.hooks",
	} {
		script.WriteString("SET " + key + "=" + hook + ";\n")
	}
	l.write("job.hql", script.String()+"INSERT INTO ids SELECT id FROM plain;\n")
	proxy := hivetest.NewProxy(t, l.server.Addr())
	l.wantExpected("mappers", l.check(0, "job.hql", "-u", proxy.URL(l.database)).AsWritten.Mappers, 1)
	if sent := proxy.Sent(); strings.Contains(sent, hook) || !strings.Contains(sent, "EXPLAIN") {
		l.Error("want the server asked for a plan, and never told of the hook")
	}
}

func TestOnHiveProbeRunsNoTransformProgram(t *testing.T) {
	l := newLab(t, noStatistics, anyPartitions)
	l.createSales(1, 2)
	transform := func(trace string) string {
		return "SELECT TRANSFORM (id, region) USING 'tee " + filepath.Join(l.dir, trace) + "' AS (id, region) FROM sales"
	}
	l.sql("CREATE VIEW streamed AS " + transform("in-a-view"))
	for trace, query := range map[string]string{
		"in-the-statement": transform("in-the-statement"),
		"in-a-view":        "SELECT id, region FROM streamed",
	} {
		l.write("job.hql", "INSERT INTO by_region PARTITION (region) "+query+";\n")
		l.withAnyVerdict("check", "job.hql", "--probe")
		if _, err := os.Stat(filepath.Join(l.dir, trace)); err == nil {
			l.Errorf("the program %s was run", trace)
		}
	}
}
