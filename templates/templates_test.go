package templates

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

func sampleReport() report.Report {
	exactly := func(n int64) *hive.Range { return new(hive.Exactly(n)) }
	return report.Report{Format: 1, HiveVersion: "3.1.3", Statements: []report.Statement{{
		File: "jobs/a b,c.hql", Line: 3, Column: 1, Engine: conf.MR,
		Inserts: []report.Insert{{Target: "dw.events", DynamicColumns: []string{"dt"}}},
		Input:   &report.Input{Partitions: 1, Files: 2000, Bytes: 13_000_000, Origin: hive.FromListing},
		AsWritten: report.Figures{
			Mappers: &hive.Range{Low: 1900, Expected: 2000, High: 2100}, Reducers: exactly(0),
			Partitions: exactly(60), FilesCreated: exactly(120_000),
		},
		Tuned: report.Figures{
			Mappers: exactly(16), Reducers: exactly(0), Partitions: exactly(60), FilesCreated: exactly(960), FilesLeft: exactly(60),
		},
		Block: report.Block{Settings: []report.Setting{
			{Key: "mapred.max.split.size", Value: "800000", Current: "6500", Reason: "16 mappers"},
			{Key: "hive.merge.mapfiles", Value: "true", Current: "true", Reason: "merge"},
		}},
		Findings: []report.Finding{
			{Rule: "created-files", Figure: report.FilesCreated, Severity: report.Error, AfterTuning: report.None, Line: 3, Column: 1, Message: "120% of the cap", Remedy: "use fewer writers"},
			{Rule: "split-order", Severity: report.Warning, AfterTuning: report.Warning, Line: 1, Column: 5, Message: "node over rack"},
			{Rule: "writer-memory", Severity: report.None, AfterTuning: report.Info, Line: 3, Column: 1, Message: "as written", TunedMessage: "only when tuned"},
		},
	}}}
}

func sampleSuggestion() report.Suggestion {
	result := sampleReport()
	return report.Suggestion{Report: result, Block: result.Statements[0].Block}
}

func rendered[T any](t *testing.T, formats Formats[T], name string, data T, style Style) string {
	t.Helper()
	render, err := formats.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := render(&out, data, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s\ngot:\n%s", diff, got)
	}
}

func TestCheckText(t *testing.T) {
	wantText(t, rendered(t, Check, "", sampleReport(), Style{}), `jobs/a b,c.hql:3  insert into dw.events by dt
  MapReduce reads 13 MB in 2,000 files, 1 partition (listed)

                  as written                    tuned
  mappers              2,000 (1,900 to 2,100)      16
  partitions              60                       60
  files created      120,000                      960
  files left         unknown                       60

  mapred.max.split.size   6500 -> 800000

jobs/a b,c.hql:3:1: error: 120% of the cap [created-files]
  fix: use fewer writers
jobs/a b,c.hql:1:5: warning: node over rack [split-order]

1 statement checked: 1 error, 1 warning. hiveset prepend clears 1 of them.
`)
}

func TestColourChangesNothingElse(t *testing.T) {
	coloured := rendered(t, Check, "text", sampleReport(), Style{Colour: true})
	if !strings.Contains(coloured, "\x1b[1;31merror\x1b[0m") || !strings.Contains(coloured, "\x1b[1;31m120,000\x1b[0m") {
		t.Errorf("the error or its figure is not red: %q", coloured)
	}
	wantText(t, regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""), rendered(t, Check, "text", sampleReport(), Style{}))
}

func TestRemainingShowsWhatTuningLeaves(t *testing.T) {
	wantText(t, rendered(t, Formats[report.Report]{{"text", Remaining}}, "", sampleReport(), Style{}),
		"jobs/a b,c.hql:1:5: warning: node over rack [split-order]\njobs/a b,c.hql:3:1: info: only when tuned [writer-memory]\n")
}

func TestGitHub(t *testing.T) {
	wantText(t, rendered(t, Check, "github", sampleReport(), Style{}),
		"::error file=jobs/a b%2Cc.hql,line=3,col=1,title=created-files::120%25 of the cap%0AFix: use fewer writers\n"+
			"::warning file=jobs/a b%2Cc.hql,line=1,col=5,title=split-order::node over rack\n")
}

func TestSuggestionFormats(t *testing.T) {
	for format, want := range map[string]string{
		"pre-sql":  "SET mapred.max.split.size=800000\nSET hive.merge.mapfiles=true\n",
		"bare":     "SET mapred.max.split.size=800000;\nSET hive.merge.mapfiles=true;\n",
		"hiveconf": "--hiveconf mapred.max.split.size=800000 --hiveconf hive.merge.mapfiles=true\n",
		"jdbc":     "?mapred.max.split.size=800000;hive.merge.mapfiles=true\n",
		"airflow":  "{\n  \"mapred.max.split.size\": \"800000\",\n  \"hive.merge.mapfiles\": \"true\"\n}\n",
		"hql": `-- Settings from hiveset for Hive 3.1.3 on MapReduce
-- jobs/a b,c.hql:3: insert into dw.events by dt
--   reads 13 MB in 2,000 files, 1 partition (listed)
--   expect mappers 16, partitions 60, files created 960, files left 60
-- They last for the session. If it runs other jobs too, use hiveset prepend instead.

-- 16 mappers (was 6500)
SET mapred.max.split.size=800000;
-- merge
SET hive.merge.mapfiles=true;
`,
	} {
		t.Run(format, func(t *testing.T) { wantText(t, rendered(t, Suggest, format, sampleSuggestion(), Style{}), want) })
	}
}

const hostile = "x';\nDROP TABLE t;\r${env:HOME} {{ y }} \x1b[2J\u2028\\"

func hostileSuggestion() report.Suggestion {
	s := sampleSuggestion()
	other := report.Setting{Key: hostile, Value: hostile, Current: hostile, Reason: hostile}
	s.HiveVersion, s.AdminLine, s.Kept, s.Refused = hostile, hostile, []report.Setting{other}, []report.Setting{other}
	s.Settings[0].Reason, s.Settings[0].Current = hostile, hostile
	statement := &s.Statements[0]
	statement.File, statement.Engine, statement.Input.Origin = hostile, hostile, hostile
	statement.Inserts = []report.Insert{{Target: hostile, DynamicColumns: []string{hostile}}}
	statement.Findings[0].Message, statement.Findings[0].Remedy = hostile, hostile
	return s
}

func TestOutsideTextCannotBecomeAStatement(t *testing.T) {
	for _, formats := range []Formats[report.Suggestion]{Suggest, Prepend} {
		text := rendered(t, formats, "hql", hostileSuggestion(), Style{})
		script, err := hql.Read([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, statement := range script.Statements {
			got = append(got, statement.Text)
		}
		wantText(t, strings.Join(got, "|"), "SET mapred.max.split.size=800000|SET hive.merge.mapfiles=true")
		if strings.Contains(text, "${") || strings.Contains(text, "{{") {
			t.Errorf("a placeholder survives:\n%s", text)
		}
	}
}

func TestOutsideTextCannotDriveATerminal(t *testing.T) {
	stats := report.Stats{Tables: []report.TableStats{{Name: hostile, FileFormat: hostile, Origin: hostile}}}
	for _, text := range []string{rendered(t, Check, "text", hostileSuggestion().Report, Style{}), rendered(t, Stats, "text", stats, Style{})} {
		if strings.ContainsAny(text, "\x1b\r\u2028") || strings.Contains(text, "\nDROP") {
			t.Errorf("control characters survive: %q", text)
		}
	}
}

func TestValueThatWouldNeedQuotingIsRefused(t *testing.T) {
	custom, err := Custom[report.Suggestion]("mine", "{{range .Settings}}{{.Value}}{{end}}")
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{"1;DROP TABLE t", "1\n", "${x}", "it's", "1 2", "1--2", "$(id)"} {
		s := sampleSuggestion()
		s.Settings[0].Value = value
		for _, format := range append(Formats[report.Suggestion]{{"custom", custom}}, Suggest...) {
			var out strings.Builder
			if err := format.Render(&out, s, Style{}); format.Name != "json" && (err == nil || out.Len() > 0) {
				t.Errorf("%s wrote the value %q: %s", format.Name, value, &out)
			}
		}
	}
}

func TestStatsText(t *testing.T) {
	stats := report.Stats{Tables: []report.TableStats{
		{
			Name: "dw.events", FileFormat: hive.ORC, Partitions: 2, Files: 1001, Bytes: 550_000, MeanBytes: 549, Origin: hive.FromListing, StaleBytes: 7000,
			Sizes: &report.Sizes{Min: 500, Median: 500, Max: 50_000, Histogram: []report.Bucket{
				{From: 1, Below: 1000, Files: 1000, Bytes: 500_000}, {From: 1000, Below: 10_000}, {From: 10_000, Below: 100_000, Files: 1, Bytes: 50_000},
			}},
		},
		{Name: "dw.locked", FileFormat: hive.Text, Files: 2, Bytes: 60, MeanBytes: 30, Origin: hive.FromMetastore},
		{Name: "dw.dark", FileFormat: hive.Text, Partitions: 3, Origin: hive.FromNowhere},
	}}
	wantText(t, rendered(t, Stats, "text", stats, Style{}), `dw.events  orc
  550 kB in 1,001 files, 2 partitions (listed)
  the metastore's figure of 7,000 bytes is stale: the files hold 550,000
  smallest 500 B, median 500 B, mean 549 B, largest 50 kB

  file size         files    bytes
  1 B to 1 kB       1,000   500 kB  ████████████████████████████████████
  1 kB to 10 kB         0      0 B
  10 kB to 100 kB       1    50 kB  █

dw.locked  text
  60 B in 2 files (from the metastore, may be stale)
  mean 30 B; each file's size is not known

dw.dark  text
  3 partitions; the server tells neither the number of files nor their size
`)
}

func TestCustomTemplateHasOnlyTheAllowedFunctions(t *testing.T) {
	for _, name := range strings.Fields("env expandenv getHostByName now randInt uuidv4 until repeat keys genPrivateKey") {
		if _, err := Custom[report.Suggestion]("mine", "{{"+name+"}}"); err == nil {
			t.Errorf("%s is allowed", name)
		}
	}
}
