package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
)

// createRepository writes twelve jobs over three tables, each with settings of its own.
func (l *lab) createRepository() {
	l.Helper()
	l.createSales(6, 3)
	l.analyzeSales()
	l.sql("CREATE TABLE totals (id STRING)", "CREATE TABLE days (id STRING) PARTITIONED BY (dt STRING)")
	for day := range 4 {
		l.sql(fmt.Sprintf("ALTER TABLE days ADD PARTITION (dt='%d')", day))
		l.write(l.stored("days", fmt.Sprintf("dt=%d", day), "part-0"), strings.Repeat("a\n", day+1))
	}
	for i := range 4 {
		l.write(fmt.Sprintf("jobs/%d_regions.hql", i), fmt.Sprintf("SET hive.exec.dynamic.partition.mode=nonstrict;\nSET hive.exec.max.dynamic.partitions=%d;\n"+
			"INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales;\n", 1+10*i))
		l.write(fmt.Sprintf("jobs/%d_days.hql", i), fmt.Sprintf("INSERT INTO totals SELECT id FROM days WHERE dt >= '%d';\n", i))
		l.write(fmt.Sprintf("jobs/%d_same.hql", i), "INSERT INTO totals SELECT max(id) FROM sales GROUP BY region;\n")
	}
}

func verdictsIn(l *lab, stdout string) (verdicts []string) {
	l.Helper()
	var result report.Report
	l.must(json.Unmarshal([]byte(stdout), &result))
	for _, script := range result.Scripts {
		verdicts = append(verdicts, script.File+" "+string(script.Verdict))
	}
	return verdicts
}

func TestOnHiveSessionsSideBySide(t *testing.T) {
	l := newReplayLab(t)
	l.createRepository()
	check := func(args ...string) ran {
		return l.hiveset(1, "check", append(args, "jobs", "--format", "json", "--no-discovery", "--verbose")...)
	}
	one, usual, four := check("--jobs", "1"), check(), check("--jobs", "4", "--record", "facts.json")
	l.same("the report without the flag", usual.stdout, one.stdout)
	l.same("the report of four sessions", four.stdout, one.stdout)
	l.same("its replay", l.finish(l.command("hiveset", "check", "jobs", "--format", "json", "--snapshot", "facts.json"), 1).stdout, one.stdout)
	sessions := func(r ran) int { return strings.Count(r.stderr, " SET -v\n") }
	l.same("sessions", []int{sessions(one), sessions(usual), sessions(four)}, []int{1, 2, 4})
	for _, question := range []string{`EXPLAIN EXTENDED INSERT INTO totals SELECT max`, `DESCRIBE FORMATTED \S*totals\S*\n`, `dfs -ls -R \S*/sales\n`} {
		l.same("times that "+question+" was sent", len(regexp.MustCompile(question).FindAllString(four.stderr, -1)), 1)
	}
	// Asking which keys the server takes must leave nothing behind that a plan would see.
	var all report.Report
	l.must(json.Unmarshal([]byte(one.stdout), &all))
	l.same("the first script, checked alone", l.check(0, "jobs/0_days.hql", "--no-discovery"), all.Statements[0])
	l.same("the second", l.check(1, "jobs/0_regions.hql", "--no-discovery"), all.Statements[1])
}

func TestOnHiveOneScriptsFaultLosesNoOther(t *testing.T) {
	l := newReplayLab(t)
	l.createSales(2, 2)
	l.write("jobs/a.hql", "SELECT max(id) FROM sales;\n")
	l.write("jobs/b.hql", "SET a=b;\n  SELECT max(id) AS stuck FROM sales;\n")
	l.write("jobs/c.hql", "SELECT min(id) FROM sales;\n")
	proxy := hivetest.NewProxy(t, l.server.Addr())
	check := func(status int, args ...string) ran {
		return l.finish(l.command("hiveset", append([]string{"check", "jobs", "-u", proxy.URL(l.database), "-n", labUser, "--no-discovery"}, args...)...), status)
	}
	check(0, "--write-baseline", "clean.json")
	timeout := map[bool]string{false: "10s", true: "2s"}[testing.Short()]
	for _, effect := range []hivetest.Effect{hivetest.Silence, hivetest.Cut} {
		proxy.Inject(hivetest.Fault{Request: "AS stuck", Effect: effect})
		got := check(3, "--format", "json", "--timeout", timeout, "--baseline", "clean.json")
		l.same("verdicts", verdictsIn(l, got.stdout), []string{"jobs/a.hql ok", "jobs/b.hql unchecked", "jobs/c.hql ok"})
		if !strings.HasPrefix(got.stderr, "hiveset: jobs/b.hql:2: the script was not checked: ") || strings.Count(got.stderr, "\n") != 1 {
			t.Errorf("stderr: %s", got.stderr)
		}
	}
	check(0, "--write-baseline", "known.json")
	check(0, "--baseline", "known.json")

	proxy.Inject(hivetest.Fault{Request: "EXPLAIN", Effect: hivetest.Cut})
	l.write("jobs/d.hql", "SELECT count(id) FROM sales;\n")
	got := check(3, "--format", "json", "--write-baseline", "lost.json")
	l.same("verdicts", verdictsIn(l, got.stdout), []string{"jobs/a.hql unchecked", "jobs/b.hql unchecked", "jobs/c.hql unchecked"})
	if _, err := os.Stat(filepath.Join(l.dir, "lost.json")); err == nil || !strings.Contains(got.stderr, "stopped with 1 of 4 scripts not checked") {
		t.Errorf("a baseline was written, or stderr is wrong: %s", got.stderr)
	}
}

func TestOnHiveALostServerLeavesWhatIsDone(t *testing.T) {
	l := newReplayLab(t)
	l.createSales(2, 2)
	proxy := hivetest.NewProxy(t, l.server.Addr())
	c, err := checker.Open(t.Context(), checker.Config{
		URL: proxy.URL(l.database), User: labUser, NoDiscovery: true,
		Project: &checker.Project{}, LookupEnv: func(string) (string, bool) { return "", false },
	})
	l.must(err)
	defer c.Close()
	var sources []checker.Source
	for _, name := range []string{"max", "min", "count"} {
		sources = append(sources, checker.Source{Name: name, Text: []byte("SELECT " + name + "(id) FROM sales")})
	}
	// The second script can fail only if the first is passed on before it is checked.
	result, err := c.CheckAll(t.Context(), checker.Batch{Sources: sources, Each: func(report.Report) { proxy.Close() }})
	text, _ := json.Marshal(result)
	l.same("verdicts", verdictsIn(l, string(text)), []string{"max ok", "min unchecked"})
	if err == nil || !strings.Contains(err.Error(), "1 of 3 scripts not checked") {
		t.Errorf("error: %v", err)
	}
}

func TestOnHiveWrappersAndTemplates(t *testing.T) {
	l := newReplayLab(t)
	l.createSales(2, 3)
	l.analyzeSales()
	l.write("jobs/load.hql", "INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM ${source};\n")
	l.write("jobs/run.sh", "beeline -u jdbc:hive2://127.0.0.1:1/"+l.database+" --hivevar source=sales -f load.hql \\\n"+
		"  --hiveconf hive.exec.dynamic.partition.mode=nonstrict --hiveconf hive.exec.max.dynamic.partitions=2\n")
	l.write("jobs/text.hql", "SELECT count(regexp_replace('Hi {{name}}', 'x', 'y')) FROM "+l.database+".sales;\n")
	got := l.finish(l.command("hiveset", "check", "jobs", "-u", l.server.URL("default"), "-n", labUser, "--format", "json"), 1)
	l.same("verdicts", verdictsIn(l, got.stdout), []string{"jobs/load.hql error", "jobs/run.sh ok", "jobs/text.hql ok"})
	if !strings.Contains(got.stdout, `"worst_rule": "dynamic-partitions"`) {
		t.Errorf("three regions are not held against the wrapper's limit of two:\n%s", got.stdout)
	}

	// Beeline gets the variables of the script's glob, and the values that were assessed.
	l.write(".hiveset.yaml", "scripts:\n  daily.hql:\n    variables: {ds: 2026-03-01, table: made}\n")
	l.write("daily.hql", "{# A day's table. #}\n{% if ds %}CREATE TABLE ${table}_{{ yesterday_ds_nodash }}_{{ y + m }} (id STRING);{% endif %}\n")
	run := []string{"-f", "daily.hql", "-p", "any", "--hivevar", "y=2026", "--hivevar", "m=10"}
	l.wantText(l.hiveset(1, "beeline", run...).stderr, "daily.hql:2:34", "give the variable yesterday_ds_nodash")
	l.hiveset(0, "beeline", append(run, "--hivevar", "yesterday_ds=2026-02-28")...)
	l.same("tables", l.rows("SHOW TABLES"), []string{"by_region", "made_20260228_202610", "sales"})
}
