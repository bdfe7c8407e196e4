package tune_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	plainFormat = "hive.input.format=" + conf.PlainInputFormat
	noMapMerge  = "hive.merge.mapfiles=false"
)

// changedKinds returns which kinds of key a full block changes.
func changedKinds(settings []report.Setting) string {
	kinds := map[string]string{"input-format": "format", "split-size": "splits", "reducers": "reducers", "merge": "merge"}
	var found []string
	for _, setting := range settings {
		if kind := kinds[setting.Rule]; kind != "" && setting.Changed() && !slices.Contains(found, kind) {
			found = append(found, kind)
		}
	}
	return strings.Join(slices.Sorted(slices.Values(found)), " ")
}

func TestOnlyKeysThatAreKnownToKeepTheRowsChange(t *testing.T) {
	const all = "format merge reducers splits"
	for script, want := range map[string]string{
		"INSERT INTO t SELECT id, url FROM forty":                                   all,
		"INSERT INTO t SELECT id, upper(url) FROM forty DISTRIBUTE BY rand(7)":      all,
		"INSERT INTO t SELECT rank() OVER (ORDER BY id), url FROM forty":            all,
		"INSERT INTO t SELECT id, url FROM headed":                                  all,
		"INSERT INTO t SELECT id, url FROM footed":                                  "merge reducers",
		"INSERT INTO t SELECT id, url FROM delimited":                               "merge reducers",
		"INSERT INTO t SELECT id, url FROM bzipped":                                 "format merge reducers",
		"INSERT INTO t SELECT id, url FROM own_serde":                               "merge reducers",
		"INSERT INTO t SELECT id, url FROM mixed":                                   "merge reducers",
		"INSERT INTO t SELECT id, url FROM unrecorded":                              "merge reducers",
		"INSERT INTO t SELECT id, url FROM hudi":                                    "merge reducers",
		"INSERT INTO t SELECT stddev(id), url FROM forty GROUP BY url":              all,
		"INSERT INTO t SELECT sum(id), url FROM forty GROUP BY url":                 all,
		"INSERT INTO t SELECT id, url FROM forty TABLESAMPLE (10 ROWS)":             "merge reducers",
		"INSERT INTO t SELECT TRANSFORM (id) USING 'head' AS (id, url) FROM forty":  "merge reducers",
		"INSERT INTO t SELECT id, url FROM forty LIMIT 5":                           all,
		"INSERT INTO t SELECT rand(7), url FROM forty":                              "merge reducers",
		"INSERT INTO t SELECT id, url FROM forty CLUSTER BY id":                     "format reducers splits",
		"INSERT INTO csv SELECT id, url FROM forty":                                 "format reducers splits",
		"INSERT INTO spaced SELECT id, url FROM forty":                              "format reducers splits",
		"INSERT INTO nested SELECT id, url FROM forty":                              all,
		"INSERT INTO headed SELECT id, url FROM forty":                              "",
		"SET textinputformat.record.delimiter=#; INSERT INTO t SELECT * FROM forty": "",
		// Fewer writers would spare the merge, which changes these rows.
		"SET hive.merge.mapfiles=true; INSERT INTO csv SELECT id, url FROM forty": "",
	} {
		s := newSite("override", plainFormat, noMapMerge)
		s.goals.TargetFileBytes = 100 * mB
		if got := changedKinds(s.last(t, script).Settings); got != want {
			t.Errorf("%s\nchanges %q, want %q", script, got, want)
		}
	}
}

func TestTheBucketsOfATargetDecideItsReducers(t *testing.T) {
	// With an estimate this far short of the files, Tez's reducers are otherwise fixed.
	for target, fixed := range map[string]bool{"t": true, "bucketed": false} {
		s := newSite("tez")
		s.estimate = 1000
		verdict := s.last(t, "INSERT INTO "+target+" SELECT id, url FROM clicks DISTRIBUTE BY id")
		counts := func(setting report.Setting) bool {
			key := conf.Lookup(setting.Key)
			return key == conf.Reducers && setting.Changed() || !fixed && key == conf.MaxReducers
		}
		if slices.ContainsFunc(verdict.Settings, counts) != fixed {
			t.Errorf("%s: want the reducers counted: %t; got %q", target, fixed, changes(verdict.Settings))
		}
	}
	if got := changedKinds(newSite("hive=1.2").last(t, "INSERT INTO bucketed SELECT id, url FROM visits").Settings); got != "splits" {
		t.Errorf("Hive 1 may leave the buckets to the script, yet the block changes %q", got)
	}
}

func TestFewerWritersStandInForAMergeThatIsRuledOut(t *testing.T) {
	verdict := newSite("least", plainFormat, noMapMerge).last(t, "INSERT INTO csv SELECT id, url FROM forty")
	wantFigure(t, "files as written", verdict.AsWritten.FilesLeft, 40)
	wantFigure(t, "files as tuned", verdict.Tuned.FilesLeft, 1)
	wantChanges(t, verdict, "hive.input.format="+conf.CombineInputFormat)
}

func TestAMergeOfStripesIsGuardedOnHive3(t *testing.T) {
	const guard, script = "hive.merge.orcfile.stripe.level", "INSERT INTO narrow_orc SELECT id, url FROM orders"
	for want, s := range map[string]*site{"false": newSite("tez"), "": newSite("tez", "hive=4.0")} {
		wantSettings(t, s.last(t, script).Settings, "hive.merge.tezfiles=true", guard+"="+want)
	}
	for want, s := range map[string]*site{"false": newSite(), "": newSite("hive=2.3")} {
		wantSettings(t, s.last(t, script).Settings, "hive.merge.mapredfiles=true", guard+"="+want)
	}
	const onYARN = "mapreduce.framework.name=yarn"
	for setting, want := range map[string]string{onYARN: "", "tez": "false", "hive.exec.mode.local.auto=true": "false", "mapreduce.job.ubertask.enable=true": "false"} {
		wantSettings(t, newSite(onYARN, setting).last(t, script).Settings, guard+"="+want)
	}
	wantSettings(t, newSite().last(t, "INSERT INTO narrow_parquet SELECT id, url FROM orders").Settings, guard+"=")
	wantSettings(t, newSite("refuses="+guard).last(t, script).Settings, "hive.merge.mapredfiles=")
	wantSettings(t, newSite("tez", "refuses="+guard).last(t, script).Settings, "hive.merge.tezfiles=")
}

func TestOneBlockHoldsWhatAnyStatementNeedsHeld(t *testing.T) {
	s := newSite(plainFormat)
	_, block := tune.AssessTogether(s.server(), s.statements(t, copyVisits+"SELECT id FROM footed"), s.goals)
	wantSettings(t, block.Settings, "hive.input.format=", "mapred.max.split.size=", "hive.merge.mapredfiles=true")
}

func TestFilesThatALaterStatementSamplesStayAsWritten(t *testing.T) {
	s := newSite()
	for later, want := range map[string]string{"SELECT id FROM orders TABLESAMPLE (5 ROWS)": "", "SELECT id FROM orders": "merge splits"} {
		statements := s.statements(t, "INSERT INTO orders SELECT id, url FROM visits;"+later)
		statements[1].Job.Inputs[0].Fills = []hive.Fill{{}}
		if got := changedKinds(tune.Assess(s.server(), statements, s.goals)[0].Settings); got != want {
			t.Errorf("before %s: changes %q, want %q", later, got, want)
		}
	}
}

func wantChanges(t *testing.T, verdict report.Statement, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, changes(verdict.Settings)); diff != "" {
		t.Errorf("line %d changes (-want +got):\n%s", verdict.Line, diff)
	}
}

func TestAMergeOnAnObjectStoreIsGuardedOrLeftOff(t *testing.T) {
	const guard = "hive.blobstore.optimizations.enabled"
	const dynamic, union = "INSERT INTO lake PARTITION (region) SELECT id, url, region FROM orders", "INSERT INTO lake SELECT id, url FROM orders UNION ALL SELECT id, url FROM orders"
	wantSettings(t, newSite("hive=4.0").last(t, dynamic).Settings, "hive.merge.mapredfiles=true", guard+"=false")
	wantSettings(t, newSite("hive=4.0", "refuses="+guard).last(t, dynamic).Settings, "hive.merge.mapredfiles=")
	wantSettings(t, newSite().last(t, dynamic).Settings, guard+"=")
	wantSettings(t, newSite("hive.execution.engine=spark").last(t, union).Settings, "hive.merge.sparkfiles=true", guard+"=false")
	wantSettings(t, newSite("hive.execution.engine=spark", "refuses="+guard).last(t, union).Settings, "hive.merge.sparkfiles=")

	spark := newSite("hive.execution.engine=spark")
	ofView := spark.statements(t, "INSERT INTO lake SELECT id, url FROM orders")
	sink := &ofView[0].Job.Plan.Stages[0].Sinks[0]
	sink.Feeds = append(sink.Feeds, sink.Feeds[0])
	wantSettings(t, tune.Assess(spark.server(), ofView, spark.goals)[0].Settings, "hive.merge.sparkfiles=true", guard+"=false")
}

func TestAnEarlierBlocksMergeDoesNotReachAStoreUnguarded(t *testing.T) {
	const script = "INSERT INTO t SELECT id, url FROM visits DISTRIBUTE BY id; INSERT INTO lake PARTITION (region) SELECT id, url, region FROM orders"
	session := map[string]string{}
	for i, verdict := range newSite("hive=4.0", "least", "mapred.reduce.tasks=500", "keep=mapred.reduce.tasks").assess(t, script) {
		for _, setting := range verdict.Settings {
			session[setting.Key] = setting.Value
		}
		merges, guarded := session["hive.merge.mapredfiles"] == "true", session["hive.blobstore.optimizations.enabled"] == "false"
		if i == 0 && !merges || i == 1 && merges && !guarded {
			t.Errorf("statement %d runs under %v", i, session)
		}
	}
}

func TestAMergeSaysWhatItCostsOnAStore(t *testing.T) {
	for _, c := range []struct{ version, table, want string }{
		{"3.1.3", "t", "merge them to 256 MB"}, {"3.1.3", "lake", "copies the data once more"}, {"3.1.3-amzn-4", "lake", "optimized committer off"},
	} {
		settings := newSite("hive="+c.version, "hive.execution.engine=mr").last(t, "INSERT INTO "+c.table+" SELECT id, url FROM orders").Settings
		at := slices.IndexFunc(settings, func(s report.Setting) bool { return s.Key == "hive.merge.mapredfiles" })
		if at < 0 || !strings.HasSuffix(settings[at].Reason, c.want) {
			t.Errorf("%s on %s: want a reason that ends in %q: %v", c.table, c.version, c.want, settings)
		}
	}
}

func TestHive1IsToldToCombineCompressedText(t *testing.T) {
	const key = "hive.hadoop.supports.splittable.combineinputformat"
	for version, want := range map[string]string{"1.2.2": "true", "2.3.9": ""} {
		s := newSite("hive=" + version)
		s.own = map[string]*hive.Input{"logs": changed(source("logs", 0, 0, 0), func(in *hive.Input) {
			for range 40 {
				in.Directories[0].Add(hive.NewFile(mB, false))
			}
			in.Directories[0].Codecs = []hive.Codec{hive.Gzip}
		})}
		wantSettings(t, s.last(t, "INSERT INTO t SELECT id, url FROM logs").Settings, key+"="+want)
	}
}

func TestAFilterOnIcebergMayPruneTheTasksAway(t *testing.T) {
	s := newSite("nonstrict", "hive.exec.max.created.files=100")
	s.own = map[string]*hive.Input{"ice": changed(source("ice", 0, 2000, 32*mB), func(in *hive.Input) { in.Table.Format = hive.Iceberg })}
	for where, want := range map[string]report.Severity{"": report.Error, "WHERE id = 1": report.Warning} {
		findings := s.last(t, "INSERT INTO t SELECT id, url FROM ice "+where).Findings
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Rule == "created-files" && f.Severity == want }) ||
			want != report.Error && slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Severity == report.Error }) {
			t.Errorf("%q: want created-files as %s, and nothing worse: %v", where, want, findings)
		}
	}
}
