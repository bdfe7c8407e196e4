package tune

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/report"
)

func plainJobOf(files int, fileBytes int64, splittable bool) PlainJob {
	job := PlainJob{ClientHeapBytes: 1e9}
	for range files {
		job.Input.Add(hive.NewFile(fileBytes, splittable))
	}
	return job
}

// plainVerdict returns a job's settings as "key=value", and its findings' text by rule.
func plainVerdict(job PlainJob, mappers int64) (settings []string, findings map[string]string) {
	statement, findings := Plain(job, hive.Cluster{}, report.Goals{TargetMappers: mappers}).Statements[0], map[string]string{}
	for _, setting := range statement.Settings {
		settings = append(settings, setting.Key+"="+setting.Value)
	}
	for _, finding := range statement.Findings {
		findings[finding.Rule] += finding.Message + "; " + finding.Remedy
	}
	return settings, findings
}

func TestPlainSplitFollowsTheClassicRule(t *testing.T) {
	for want, job := range map[string]PlainJob{"128000000": plainJobOf(2_500_000, 1600, true), "268435456": plainJobOf(4096, 1<<20, true)} {
		if settings, _ := plainVerdict(job, 16); !slices.Contains(settings, "mapred.max.split.size="+want) {
			t.Errorf("want a split of %s in %q", want, settings)
		}
	}
}

func TestPlainKeepsAFullSizeSplitForASmallInput(t *testing.T) {
	if settings, _ := plainVerdict(plainJobOf(10, 100, true), 0); !slices.Contains(settings, "mapred.max.split.size=256000000") {
		t.Errorf("got %q", settings)
	}
}

func TestPlainSaysWhenTheMappersCannotBeHad(t *testing.T) {
	if _, findings := plainVerdict(plainJobOf(3, 1e6, false), 8); !strings.Contains(findings["split-size"], "only 3 of the 8") {
		t.Errorf("got %q", findings)
	}
}

func TestPlainClientHeap(t *testing.T) {
	// (1,000,000,000 - 26,214,400) / 1,496 = 650,926.2
	if _, findings := plainVerdict(plainJobOf(650_926, 10, true), 0); findings["client-heap"] != "" {
		t.Errorf("warned of files that fit: %s", findings["client-heap"])
	}
	// That is 954 MiB, and 1,192 with a quarter more.
	if _, findings := plainVerdict(plainJobOf(650_927, 10, true), 0); !strings.Contains(findings["client-heap"], "HADOOP_HEAPSIZE=1536 ") {
		t.Errorf("got %q", findings)
	}
}

func TestPlainJVMReuse(t *testing.T) {
	for _, test := range []struct {
		hadoop1         bool
		files           int
		fileBytes       int64
		mappers         int64
		perJVM, instead string
	}{
		{true, 4000, 1000, 200, "10", ""},
		{true, 4000, 1000, 4000, "20", ""},
		{true, 1500, 1000, 1500, "15", ""},
		{true, 99, 1000, 99, "", ""},
		{true, 100, 32 << 20, 100, "10", ""},
		{true, 100, 32<<20 + 1, 100, "", ""},
		{true, 100_000, 10, 100, "10", ""},
		{true, 100_100, 10, 100, "", ""},
		{false, 9, 1000, 9, "", "ubertask"},
		{false, 10, 1000, 10, "", "tez.am.container.reuse.enabled"},
		{false, 8, 16 << 20, 8, "", "ubertask"},
		{false, 8, 16<<20 + 1, 8, "", "tez.am.container.reuse.enabled"},
		{false, 4000, 1000, 200, "", "tez.am.container.reuse.enabled"},
		{false, 4000, 1000, 4, "", "ubertask"},
		{false, 4000, 100_000, 4, "", "tez.am.container.reuse.enabled"},
	} {
		job := plainJobOf(test.files, test.fileBytes, true)
		job.Hadoop1 = test.hadoop1
		settings, findings := plainVerdict(job, test.mappers)
		var perJVM string
		for _, setting := range settings {
			if value, ok := strings.CutPrefix(setting, "mapreduce.job.jvm.numtasks="); ok {
				perJVM = value
			}
		}
		if perJVM != test.perJVM || !strings.Contains(findings["jvm-reuse"], test.instead) || test.hadoop1 != (findings["jvm-reuse"] == "") {
			t.Errorf("%+v: settings %q, findings %q", test, settings, findings)
		}
	}
}

func TestPlainDescendsOnlyWhereItMustAndCan(t *testing.T) {
	for _, c := range []struct{ subdirectories, hadoop1, combines, descends bool }{
		{false, false, true, false}, {true, false, true, true}, {true, true, false, false},
	} {
		job := plainJobOf(10, 100, true)
		job.Subdirectories, job.Hadoop1 = c.subdirectories, c.hadoop1
		settings, _ := plainVerdict(job, 0)
		if slices.Contains(settings, "mapred.input.dir.recursive=true") != c.descends || strings.HasSuffix(settings[0], ".CombineTextInputFormat") != c.combines {
			t.Errorf("%+v: %q", c, settings)
		}
	}
}
