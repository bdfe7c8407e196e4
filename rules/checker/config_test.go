package checker_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
)

func environment(pairs ...string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value, true
			}
		}
		return "", false
	}
}

// inProject moves the test into a directory below one that has this project file.
func inProject(t *testing.T, text string) (root string) {
	t.Helper()
	root = t.TempDir()
	below := filepath.Join(root, "jobs")
	if err := errors.Join(os.Mkdir(below, 0o700), os.WriteFile(filepath.Join(root, ".hiveset.yaml"), []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(below)
	return root
}

func TestPrecedence(t *testing.T) {
	inProject(t, "target-file-size: 4MB\n")
	variable, flag := environment("HIVESET_TARGET_FILE_SIZE=3MB"), map[string]string{"target-file-size": "2MB"}
	for want, config := range map[int64]checker.Config{
		1_000_000:   {Goals: report.Goals{TargetFileBytes: 1_000_000}, Flags: flag, LookupEnv: variable},
		2_000_000:   {Flags: flag, LookupEnv: variable},
		3_000_000:   {LookupEnv: variable},
		4_000_000:   {LookupEnv: environment()},
		256_000_000: {LookupEnv: environment(), Project: &checker.Project{}},
	} {
		if goals, _, err := config.ResolveGoals(); err != nil || goals.TargetFileBytes != want {
			t.Errorf("target %d, %v; want %d", goals.TargetFileBytes, err, want)
		}
	}
}

func TestGoalsAddToTheProjects(t *testing.T) {
	inProject(t, "nodes: 9\nracks: 3\nkeep: [hive.merge.mapfiles]\nseverities: {small-files: off, no-input: error}\n")
	goals, cluster, err := checker.Config{
		LookupEnv: environment(), Cluster: hive.Cluster{Nodes: 12},
		Goals: report.Goals{Keep: []string{"mapred.reduce.tasks"}, Severities: map[string]report.Severity{"no-input": report.Info}},
	}.ResolveGoals()
	want := report.Goals{
		TargetFileBytes: 256_000_000, MaxSplitBytes: 1 << 30, MaxFilesPerSplit: 80_000,
		Keep:       []string{"hive.merge.mapfiles", "mapred.reduce.tasks"},
		Severities: map[string]report.Severity{"small-files": report.None, "no-input": report.Info},
	}
	if diff := cmp.Diff(want, goals); diff != "" || err != nil || cluster != (hive.Cluster{Nodes: 12, Racks: 3}) {
		t.Errorf("cluster %+v, error %v, goals (-want +got):\n%s", cluster, err, diff)
	}
}

func TestSessionLayers(t *testing.T) {
	root := inProject(t, "engine: tez\ninit: start.hql\nvariables: {day: project, zone: project}\n")
	config := checker.Config{
		LookupEnv: environment("HIVESET_URL=jdbc:hive2://127.0.0.1:1/dw#day=url", "HIVESET_PASSWORD=from-variable"),
		HiveConf:  []conf.Pair{{Key: "hive.execution.engine", Value: "mr"}},
		HiveVars:  []conf.Pair{{Key: "hour", Value: "own"}}, InitFiles: []string{"own.hql"},
	}
	server, session, err := config.ResolveSession()
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(server.URL.Database, " ", server.Password, session.HiveConf, session.HiveVars, session.InitFiles)
	want := "dw from-variable[{hive.execution.engine tez}] [{zone project} {hour own}] [" + filepath.Join(root, "start.hql") + " own.hql]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	config.URL, config.Flags = "jdbc:hive2://127.0.0.1:1/other", map[string]string{"password": ""}
	if server, _, err = config.ResolveSession(); err != nil || server.URL.Database != "other" || server.Password != "" {
		t.Errorf("the environment beat the config: %v, %v", server.URL, err)
	}
}

func TestABadVariableFailsOnlyTheWorkThatUsesIt(t *testing.T) {
	c := open(t, checker.Config{Snapshot: demoSnapshot, LookupEnv: environment("HIVESET_NODES=many", "HIVESET_TIMEOUT=soon")})
	if _, err := c.Stats(t.Context(), checker.Workload{Script: demoScript(t)}); err != nil {
		t.Errorf("Stats: %v", err)
	}
	_, err := c.CheckScripts(t.Context(), demoScript(t))
	wantInputError(t, err, `HIVESET_NODES: bad number "many"`)
}

func TestBadConfigs(t *testing.T) {
	for want, config := range map[string]checker.Config{
		"do not go together":   {Offline: true, Snapshot: demoSnapshot},
		"Probe needs a server": {Offline: true, Probe: true},
		"missing.json":         {Snapshot: "missing.json"},
		"snapshot: ":           {SnapshotReader: strings.NewReader("SELECT 1")},
		`unknown flag "nods"`:  {Offline: true, Flags: map[string]string{"nods": "3"}},
		"--engine: ":           {Offline: true, Flags: map[string]string{"engine": "llap"}},
		"jdbc:hive2":           {URL: "postgres://127.0.0.1:1/dw"},
	} {
		config.LookupEnv, config.Project = environment(), &checker.Project{}
		_, err := checker.Open(t.Context(), config)
		wantInputError(t, err, want)
	}
}
