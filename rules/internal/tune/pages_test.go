package tune_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/rules"
	"github.com/hiveset/hiveset/rules/report"
)

const pagesDir = "../../pages"

var updatePages = flag.Bool("update", false, "rewrite the findings shown in the rules' pages")

func TestEachRuleHasOneNameAndOnePage(t *testing.T) {
	var want []string
	for _, rule := range rules.All() {
		if !regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`).MatchString(rule.Name) || rule.Summary == "" {
			t.Errorf("%q: want a name that an ignore comment can hold, and a summary", rule.Name)
		}
		if found, _ := rules.Find(rule.Name); found != rule {
			t.Errorf("two rules are named %s", rule.Name)
		}
		if !strings.HasPrefix(rule.Page(), "# "+rule.Name+"\n") || !strings.Contains(rule.Page(), "\n## Example\n") {
			t.Errorf("%s: want a page with its name and an example", rule.Name)
		}
		for _, match := range regexp.MustCompile(`hiveset:ignore ([\w-]+)`).FindAllStringSubmatch(rule.Page(), -1) {
			if match[1] != rule.Name {
				t.Errorf("the page of %s silences %s", rule.Name, match[1])
			}
		}
		want = append(want, filepath.Join(pagesDir, rule.Name+".md"))
	}
	slices.Sort(want)
	got, _ := filepath.Glob(pagesDir + "/*")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("pages (-rules +files):\n%s", diff)
	}
	if _, err := rules.Find("no-such-rule"); err == nil {
		t.Error("Lookup found a rule that does not exist")
	}
}

func TestDocsListEveryRule(t *testing.T) {
	var want []string
	for _, rule := range rules.All() {
		want = append(want, fmt.Sprintf("[`%s`](../rules/pages/%[1]s.md)", rule.Name))
	}
	got := regexp.MustCompile(`\[[^]]*\]\(\.\./rules/pages/.*?\)`).FindAllString(readFile(t, "../../../docs/rules.md"), -1)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("docs/rules.md (-rules +links):\n%s", diff)
	}
}

// An example that needs a server is a sql block, then a text block with the
// rule's findings on it. The command's tests run the console blocks.
var serverExample = regexp.MustCompile("(?s)```sql\n([^`]*)```\n\n```text\n(.*?)```\n")

func TestPagesShowRealFindings(t *testing.T) {
	for _, rule := range rules.All() {
		page := rule.Page()
		at := serverExample.FindStringSubmatchIndex(page)
		if at == nil {
			continue
		}
		var found strings.Builder
		for _, statement := range newSite("least", "refuses=mapreduce.job.reduces").assess(t, page[at[2]:at[3]]) {
			for _, f := range statement.Findings {
				if f.Rule == rule.Name && f.Severity != report.None {
					fmt.Fprintf(&found, "load.hql:%d:%d: %s: %s [%s]\n  fix: %s\n", f.Line, f.Column, f.Severity, f.Message, f.Rule, f.Remedy)
				}
			}
		}
		switch diff := cmp.Diff(page[at[4]:at[5]], found.String()); {
		case found.Len() == 0:
			t.Errorf("%s does not fire on its own example", rule.Name)
		case diff != "" && *updatePages:
			if err := os.WriteFile(pagesDir+"/"+rule.Name+".md", []byte(page[:at[4]]+found.String()+page[at[5]:]), 0o600); err != nil {
				t.Fatal(err)
			}
		case diff != "":
			t.Errorf("%s: stale output; run go test ./rules/internal/tune -run TestPages -update (-page +real):\n%s", rule.Name, diff)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
