package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

// plainInput returns log-normal files, with all that a job's directory may also hold.
func plainInput(files int) map[string]string {
	dice := rand.New(rand.NewPCG(1, 2))
	input := map[string]string{"_SUCCESS": "", "empty": "", "_logs/history": "hidden", "a/.hidden": "hidden", "a/large": strings.Repeat("x", 2_500_000)}
	for i := range files {
		name := fmt.Sprintf("%spart-%04d%s", []string{"", "a/", "b c/d/"}[i%3], i, []string{"", "", "", ".gz"}[i%4])
		input[name] = strings.Repeat("x", int(20_000*math.Exp(dice.NormFloat64())))
	}
	return input
}

func TestLivePathSettingsGiveThePredictedSplits(t *testing.T) {
	cluster := hivetest.StartHDFS(t)
	client, local := hdfsClientOf(t, cluster), t.TempDir()
	tree := fstest.MapFS{}
	for name, text := range plainInput(600) {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(local, tree); err != nil {
		t.Fatal(err)
	}
	for name, text := range plainInput(90) {
		putOnHDFS(t, client, "/_in/"+name, text)
	}
	saved, err := cluster.DFS("-ls", "-R", "/_in")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", cluster.ConfDir)
	// Hadoop itself refuses a hidden root, so the job reads it under another name.
	if err := client.Rename("/_in", "/in"); err != nil {
		t.Fatal(err)
	}
	hiveset(t, "suggest", "--path", cluster.URI+"/_in").wantError(t, exitUsage, "does not exist")

	type trial struct {
		name      string
		wanted    int64
		statement report.Statement
	}
	var trials []trial
	var jobs strings.Builder
	for _, source := range []struct {
		path, stdin, jobReads string
		files                 int64
	}{
		{local, "", "file://" + local, 602},
		{cluster.URI + "/in", "", cluster.URI + "/in", 92},
		{"hdfs:///in", "", cluster.URI + "/in", 92},
		{"-", saved, cluster.URI + "/in", 92},
	} {
		for i, wanted := range []int64{1, 16} {
			args := []string{"suggest", "--path", source.path, "--target-mappers", fmt.Sprint(wanted), "--key-names", []string{"classic", "modern"}[i%2]}
			printed := func(format string) string {
				return hivesetWith(t, source.stdin, append(args, "--format", format)...).want(t, 0)
			}
			var result report.Report
			if err := json.Unmarshal([]byte(printed("json")), &result); err != nil || result.Statements[0].Input.Files != source.files {
				t.Fatalf("%s: want %d files: %v\n%s", source.path, source.files, err, printed("json"))
			}
			site := filepath.Join(t.TempDir(), "job.xml")
			if err := os.WriteFile(site, []byte(printed("xml")), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, settings := range []string{strings.TrimSpace(printed("args")), "-conf " + site} {
				fmt.Fprintln(&jobs, settings, source.jobReads)
				trials = append(trials, trial{source.path + " " + settings[:2], wanted, result.Statements[0]})
			}
		}
	}
	for i, splits := range realSplits(t, jobs.String()) {
		trial := trials[i]
		predicted := *trial.statement.Tuned.Mappers
		t.Logf("%s, %d wanted: predicted %+v, made %d", trial.name, trial.wanted, predicted, splits)
		if splits < trial.wanted || !predicted.Holds(splits) || strings.HasPrefix(trial.name, local) && predicted.Low != predicted.High {
			t.Errorf("%s, %d wanted: predicted %+v, but Hadoop made %d", trial.name, trial.wanted, predicted, splits)
		}
	}

	lines := hiveset(t, "suggest", "--path", local, "--format", "java").want(t, 0)
	source := "class Lines { static void tune(org.apache.hadoop.mapreduce.Job job) {\n" + lines + "} }"
	hivetest.CompileJava(t, hivetest.Hive4, fstest.MapFS{"Lines.java": {Data: []byte(source)}})
}

// realSplits has Hadoop make the splits of each line's job.
func realSplits(t *testing.T, jobs string) (splits []int64) {
	t.Helper()
	java, classpath := hivetest.HadoopJava(t, hivetest.Hive4)
	classes := hivetest.CompileJava(t, hivetest.Hive4, os.DirFS(filepath.Join("testdata", "path_java")))
	cmd := exec.CommandContext(t.Context(), java, slices.Concat(hivetest.JVMFlags(hivetest.Hive4), []string{"PlainSplits"})...)
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(jobs)
	cmd.Env = append(os.Environ(), "CLASSPATH="+classes+string(os.PathListSeparator)+classpath)
	out, err := cmd.CombinedOutput()
	for _, match := range regexp.MustCompile(`(?m)^splits (\d+)$`).FindAllSubmatch(out, -1) {
		n, _ := strconv.ParseInt(string(match[1]), 10, 64)
		splits = append(splits, n)
	}
	if err != nil || len(splits) != strings.Count(jobs, "\n") {
		t.Fatalf("Hadoop answered for %d jobs: %v\n%s", len(splits), err, out)
	}
	return splits
}
