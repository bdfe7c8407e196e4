package safety

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

type harm struct {
	draw.Card            `yaml:",inline"`
	Hold, Hive           string
	Start, Change, Flags []string
	Sorted, Costless     bool
}

func harms() []harm { return draw.Cards[harm](os.DirFS("testdata"), "harms.hql") }

func TestEachHoldInTheDocsHasACase(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/safety.md")
	must(t, err)
	var listed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)` \\|").FindAllSubmatch(page, -1) {
		listed = append(listed, string(row[1]))
	}
	// The harm of this one is the failure that a run has met.
	shown := []string{"failed-run", "costlier"}
	for _, h := range harms() {
		shown = append(shown, h.Hold)
	}
	if slices.Sort(listed); !slices.Equal(listed, slices.Compact(slices.Sorted(slices.Values(shown)))) {
		t.Errorf("the docs list %q, and the cases show %q", listed, shown)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const harmSources = `CREATE DATABASE sources;
USE sources;
SET hive.execution.engine=mr;
CREATE TABLE whole AS SELECT id, id % 3 AS k FROM (SELECT posexplode(split(space(71), ' ')) AS (id, blank)) numbers;
SET mapred.reduce.tasks=4;
CREATE TABLE parts AS SELECT * FROM whole DISTRIBUTE BY id;
CREATE EXTERNAL TABLE headed (id INT) LOCATION '{warehouse}/sources.db/parts' TBLPROPERTIES ('skip.header.line.count'='1');
`

func startWithJar(t *testing.T, version hivetest.Version) lab {
	packed, jars := string(hivetest.JarFor(t, version, os.DirFS("testdata/java"))), t.TempDir()
	must(t, bench.WriteFile(filepath.Join(jars, "harms.jar"), packed))
	settings := serverConf()
	settings["hive.aux.jars.path"] = "file://" + filepath.Join(jars, "harms.jar")
	b, err := bench.Start(bench.Setup{Options: hivetest.Options{
		Version: version, Conf: settings, CoreConf: map[string]string{"fs.viewfs.mounttable.lab.link./jars": "file://" + jars},
	}})
	must(t, err)
	t.Cleanup(b.Stop)
	must(t, b.Provide(t.Context(), []draw.Source{{Name: "sources", Draw: func() draw.Fixture {
		return draw.Fixture{Files: draw.Files{"harms.jar": packed}, After: []string{harmSources}}
	}}}))
	return lab{b}
}

func TestOnHiveEachHoldSparesAHarm(t *testing.T) {
	version := hivetest.Default()
	l := startWithJar(t, version)
	for _, h := range harms() {
		if strings.HasPrefix(string(version), cmp.Or(h.Hive, "3")) {
			t.Run(h.Name, func(t *testing.T) { h.show(t, l) })
		}
	}
}

func (h harm) show(t *testing.T, l lab) {
	ctx := t.Context()
	fill := strings.NewReplacer("{combine}", conf.InputFormat.Name+"="+conf.CombineInputFormat).Replace
	start := append([]string{"hive.execution.engine=mr", hiveInputFormat, noMerge}, h.Start...)
	c := comparison{Job: draw.Job{Tables: draw.InNewDatabase("", h.Setup)}, targets: []target{{table: "t", sorted: h.Sorted}}}
	c.run = func(database string, scripts []string) ([][]string, error) {
		session := "SET hivevar:source=sources.headed;\n" + fill(bench.Sets(start...))
		return l.Execute(ctx, database, l.Fill(session+scripts[0], database))
	}
	database, err := l.Prepare(ctx, c.Job)
	must(t, err)
	must(t, l.Save(bench.ScriptName, l.Fill(h.Script, database)))
	args := slices.Clone(h.Flags)
	for _, setting := range start {
		args = append(args, "--hiveconf", fill(setting))
	}
	printed, err := l.Ask(ctx, l.URL(database), "check", slices.Concat(args, []string{"--format", "json", bench.ScriptName})...)
	must(t, err)
	var verdict report.Report
	must(t, json.Unmarshal([]byte(printed), &verdict))
	named := slices.ContainsFunc(verdict.Statements, func(s report.Statement) bool {
		return !s.DefaultsSuffice && slices.ContainsFunc(s.Findings, func(f report.Finding) bool { return f.Held != nil && f.Held.Name == h.Hold })
	})
	if named == h.Costless {
		t.Errorf("the hold %s is named: %t\n%.3000s", h.Hold, named, printed)
	}
	tuned, err := l.Ask(ctx, l.URL(database), "prepend", append(args, bench.ScriptName)...)
	must(t, err)
	changed := tuned != l.Fill(h.Script, database)

	want, err := l.contentsAfter(ctx, c, database, []string{h.Script})
	must(t, err)
	differences, err := l.rerun(ctx, c, []string{fill(bench.Sets(h.Change...)) + h.Script}, want)
	if must(t, err); len(differences) == 0 {
		t.Errorf("%q does no harm", h.Change)
	}
	t.Logf("%.200q", differences)
	if changed {
		differences, err = l.rerun(ctx, c, []string{strings.ReplaceAll(tuned, database, "{database}")}, want)
		if must(t, err); len(differences) > 0 {
			t.Errorf("as tuned: %q\n%s", differences, tuned)
		}
	}
}
