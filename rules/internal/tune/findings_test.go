package tune_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/rules"
	"github.com/hiveset/hiveset/rules/report"
)

var (
	siteLine = regexp.MustCompile(`^-- site: (.*)`)
	wanted   = regexp.MustCompile("`([^`]*)`")
)

// TestFindings checks the scripts in testdata. A comment "-- want" holds, in
// backquotes, a pattern for the start of each finding on its line, as describe
// writes it. A first line "-- site:" holds the words for newSite.
func TestFindings(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.hql")
	var all strings.Builder
	for _, path := range paths {
		script := readFile(t, path)
		all.WriteString(script)
		t.Run(filepath.Base(path), func(t *testing.T) {
			var words []string
			if match := siteLine.FindStringSubmatch(script); match != nil {
				words = strings.Fields(match[1])
			}
			checkWants(t, path, script, newSite(append(words, "least")...).assess(t, script))
		})
	}
	onlySet := []string{"split-minimums", "merge", "reducers", "sorted-partitions", "restore"}
	ofPlainJobs := []string{"client-heap", "jvm-reuse"} // No script can raise these.
	for _, rule := range rules.All() {
		if !strings.Contains(all.String(), "`"+rule.Name+" ") && !slices.Contains(slices.Concat(onlySet, ofPlainJobs), rule.Name) {
			t.Errorf("no script wants a finding of %s", rule.Name)
		}
	}
}

func checkWants(t *testing.T, path, script string, verdicts []report.Statement) {
	found := map[int][]string{}
	for _, verdict := range verdicts {
		for _, f := range verdict.Findings {
			found[f.Line] = append(found[f.Line], describe(f))
			if f.Message == "" || f.Remedy == "" {
				t.Errorf("%s:%d: no message or no remedy: %s", path, f.Line, describe(f))
			}
		}
	}
	for i, text := range strings.Split(script, "\n") {
		_, wants, _ := strings.Cut(text, "-- want ")
		for _, want := range wanted.FindAllStringSubmatch(wants, -1) {
			if at := slices.IndexFunc(found[i+1], regexp.MustCompile("^"+want[1]).MatchString); at >= 0 {
				found[i+1] = slices.Delete(found[i+1], at, at+1)
			} else {
				t.Errorf("%s:%d: no finding matches %s", path, i+1, want[0])
			}
		}
	}
	for line, findings := range found {
		for _, finding := range findings {
			t.Errorf("%s:%d: unexpected: %s", path, line, finding)
		}
	}
}

func TestSeveritiesCanBeChanged(t *testing.T) {
	s := newSite()
	s.goals.Severities = map[string]report.Severity{"random-distribute": report.Error, "dynamic-mode": report.Warning, "column-order": report.None}
	const script = "INSERT INTO t PARTITION (region) SELECT region, id, url FROM orders DISTRIBUTE BY rand(); " +
		"-- want `random-distribute error>error` `dynamic-mode warning>none`"
	checkWants(t, "script", script, s.assess(t, script))
}

func TestAWarningSaysWhenItsSizeIsAssumed(t *testing.T) {
	// Text that is copied whole keeps its size, and nothing has measured what ORC makes of it.
	for table, assumed := range map[string]bool{"t": false, "narrow_orc": true} {
		verdict := newSite().last(t, "SET mapred.reduce.tasks=50; INSERT INTO "+table+" SELECT id, url FROM orders DISTRIBUTE BY id")
		f := wantFinding(t, verdict, "small-files", report.Warning, report.None)
		if strings.Contains(f.Message, "size is assumed") != assumed {
			t.Errorf("%s: %s", table, f.Message)
		}
	}
}
