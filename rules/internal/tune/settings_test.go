package tune_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/rules"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// load returns an insert from a source into the partitions of one column.
func load(source, column string) string {
	return "INSERT INTO t PARTITION (" + column + ") SELECT id, url, " + column + " FROM " + source + ";\n"
}

func keysOf(settings []report.Setting) []string {
	keys := []string{}
	for _, setting := range settings {
		keys = append(keys, setting.Key)
	}
	return keys
}

func find(settings []report.Setting, key string) report.Setting {
	if at := slices.IndexFunc(settings, func(s report.Setting) bool { return s.Key == key }); at >= 0 {
		return settings[at]
	}
	return report.Setting{}
}

// wantSettings checks pairs such as "key=1". "key=" wants the key left out.
func wantSettings(t *testing.T, settings []report.Setting, pairs ...string) {
	t.Helper()
	for _, pair := range pairs {
		key, want, _ := strings.Cut(pair, "=")
		if got := find(settings, key); got.Value != want {
			t.Errorf("%s is %q (%s), want %q", key, got.Value, got.Reason, want)
		}
	}
}

func findingOf(verdict report.Statement, rule string) report.Finding {
	if at := slices.IndexFunc(verdict.Findings, func(f report.Finding) bool { return f.Rule == rule }); at >= 0 {
		return verdict.Findings[at]
	}
	return report.Finding{Severity: report.None, AfterTuning: report.None}
}

func wantFinding(t *testing.T, verdict report.Statement, rule string, asWritten, tuned report.Severity) report.Finding {
	t.Helper()
	f := findingOf(verdict, rule)
	if f.Severity != asWritten || f.AfterTuning != tuned {
		t.Errorf("%s: want %s>%s, got %s", rule, asWritten, tuned, describe(f))
	}
	return f
}

func wantFigure(t *testing.T, what string, got *hive.Range, want int64) {
	t.Helper()
	if got == nil || got.Expected != want {
		t.Errorf("%s: %v, want %d expected", what, got, want)
	}
}

func fromNumbers(t tester, files, bytes int64, options facts.Options, goals report.Goals) ([]report.Statement, report.Block) {
	t.Helper()
	inspector := facts.Offline(options)
	statements, err := inspector.Numbers(files, bytes)
	if err != nil {
		t.Fatalf("%v", err)
	}
	server, err := inspector.Server(t.Context())
	if err != nil {
		t.Fatalf("%v", err)
	}
	return tune.AssessTogether(server, statements, goals)
}

func TestSplitSizeFollowsTheClassicRule(t *testing.T) {
	for name, c := range map[string]struct {
		files, bytes, mappers int64
		want                  string
	}{
		"80,000 files of 1,600 bytes":    {2_500_000, 4 * gB, 16, "128000000"},
		"4 GiB over 16 mappers":          {4096, 4 << 30, 16, "268435456"},
		"4 GiB over 64 mappers":          {4096, 4 << 30, 64, "67108864"},
		"16 mappers unless told":         {8192, 8 << 30, 0, "536870912"},
		"never over 1 GiB":               {65_536, 1 << 40, 16, "1073741824"},
		"a small input keeps a big size": {10, 10 * mB, 0, "256000000"},
	} {
		t.Run(name, func(t *testing.T) {
			goals := report.Goals{}.WithDefaults()
			goals.TargetMappers = c.mappers
			_, block := fromNumbers(t, c.files, c.bytes, facts.Options{}, goals)
			wantSettings(t, block.Settings, "mapred.max.split.size="+c.want)
			_, block = fromNumbers(t, c.files, c.bytes, facts.Options{Engine: conf.Tez}, goals)
			if got := find(block.Settings, "tez.grouping.max-size").Value; got == "" || got != find(block.Settings, "tez.grouping.min-size").Value {
				t.Errorf("Tez: want equal bounds, got %v", block.Settings)
			}
		})
	}
}

func TestTargetMappersAreReallyReached(t *testing.T) {
	// A sixteenth is 3.125 files, so a split of that size takes 4 and gives 13 mappers. Splits of 3 give 17.
	s := newSite()
	s.own, s.goals.TargetMappers = map[string]*hive.Input{"fifty": source("fifty", 0, 50, 10*mB)}, 16
	verdict := s.last(t, "SELECT id FROM fifty")
	wantFigure(t, "mappers", verdict.Tuned.Mappers, 17)
	wantFinding(t, verdict, "split-size", report.Info, report.None)

	// Three gzip files cannot give more than three.
	s.own["zipped"] = changed(source("zipped", 0, 0, 0), func(in *hive.Input) {
		for range 3 {
			in.Directories[0].Add(hive.NewFile(gB, false))
		}
	})
	verdict = s.last(t, "SELECT id FROM zipped")
	wantFigure(t, "mappers", verdict.Tuned.Mappers, 3)
	wantFinding(t, verdict, "split-size", report.Info, report.Info)
}

func TestBlockHoldsTheKeysOfItsEngineAndVersion(t *testing.T) {
	shared := []string{
		"hive.merge.size.per.task", "hive.merge.smallfiles.avgsize", "hive.exec.reducers.bytes.per.reducer", "hive.exec.reducers.max",
		"mapred.reduce.tasks", "hive.exec.dynamic.partition", "hive.exec.dynamic.partition.mode",
		"hive.exec.max.dynamic.partitions", "hive.exec.max.dynamic.partitions.pernode",
	}
	engines := map[string][]string{
		"mr": {
			"hive.input.format", "mapred.max.split.size", "mapred.min.split.size.per.node", "mapred.min.split.size.per.rack",
			"hive.merge.mapfiles", "hive.merge.mapredfiles", "hive.exec.max.created.files",
		},
		"tez": {"hive.tez.input.format", "tez.grouping.min-size", "tez.grouping.max-size", "hive.merge.tezfiles", "hive.tez.auto.reducer.parallelism"},
	}
	for version, sortKey := range map[string]string{
		"2.3.9": "hive.optimize.sort.dynamic.partition", "3.1.3": "hive.optimize.sort.dynamic.partition", "4.0.1": "hive.optimize.sort.dynamic.partition.threshold",
	} {
		for engine, own := range engines {
			block := newSite("hive="+version, "hive.execution.engine="+engine).last(t, load("visits", "country")).Block
			want, got := slices.Concat(shared, own, []string{sortKey}), keysOf(slices.Concat(block.Settings, block.Kept))
			if version == "4.0.1" && find(block.Kept, "hive.exec.dynamic.partition.mode").Value != "nonstrict" {
				t.Errorf("Hive 4 on %s: the mode in force is not kept: %+v", engine, block)
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
				t.Errorf("Hive %s on %s (-want +got):\n%s", version, engine, diff)
			}
			for _, setting := range block.Settings {
				if _, err := rules.Find(setting.Rule); err != nil || setting.Reason == "" || strings.ContainsAny(setting.Reason, "\n%") {
					t.Errorf("want a rule and a one-line reason: %+v", setting)
				}
			}
		}
	}
}

func TestKeysThatAStatementHasNoUseForAreLeftOut(t *testing.T) {
	for script, pairs := range map[string][]string{
		"SELECT id FROM visits":                        {"hive.merge.mapfiles=", "hive.exec.max.created.files=", "mapred.max.split.size=1073741824"},
		"INSERT INTO t SELECT id, url FROM orders":     {"hive.exec.dynamic.partition=", "hive.optimize.sort.dynamic.partition=", "hive.merge.mapfiles=true"},
		"INSERT INTO acid SELECT * FROM orders":        {"hive.merge.mapfiles=", "hive.merge.size.per.task="},
		"INSERT INTO iceberg SELECT * FROM orders":     {"hive.merge.mapfiles="},
		"INSERT INTO bucketed SELECT * FROM orders":    {"hive.merge.mapredfiles="},
		"INSERT INTO t SELECT id, url FROM hudi":       {"hive.input.format="},
		"INSERT INTO t SELECT id, url FROM hidden":     {"mapred.max.split.size="},
		"INSERT INTO t SELECT id, url FROM ${unknown}": {"hive.input.format=", "mapred.max.split.size="},
	} {
		t.Run(script, func(t *testing.T) { wantSettings(t, newSite().last(t, script).Settings, pairs...) })
	}
}

func TestMergeFollowsTheTargetFileSize(t *testing.T) {
	s := newSite()
	s.goals.TargetFileBytes = 100 * mB
	wantSettings(t, s.last(t, load("orders", "region")).Settings,
		"hive.merge.mapfiles=true", "hive.merge.mapredfiles=true", "hive.merge.size.per.task=100000000", "hive.merge.smallfiles.avgsize=80000000")
	// Hive fills a file to the greater of the two, so a larger average would undo the script's size.
	wantSettings(t, s.last(t, "SET hive.merge.size.per.task=50000000;"+load("orders", "region")).Settings, "hive.merge.smallfiles.avgsize=40000000")
	// An average of 0 would turn the merge off.
	wantSettings(t, s.last(t, "SET hive.merge.size.per.task=1;"+load("orders", "region")).Settings, "hive.merge.smallfiles.avgsize=1")
}

func TestStrictModeIsLiftedOnlyWhereNeeded(t *testing.T) {
	const mode = "hive.exec.dynamic.partition.mode"
	wantSettings(t, newSite().last(t, load("orders", "region")).Settings, mode+"=nonstrict")
	const static = "INSERT INTO t PARTITION (dt='1', region) SELECT id, url, region FROM orders"
	wantSettings(t, newSite().last(t, static).Settings, mode+"=")
	wantSettings(t, newSite("nonstrict").last(t, load("orders", "region")).Settings, mode+"=")
	wantSettings(t, newSite().last(t, "INSERT INTO t PARTITION (dt='1', city) SELECT id, url, city FROM clicks").Settings,
		mode+"=nonstrict", "hive.optimize.sort.dynamic.partition=true")
}

func TestAnAssumedDefaultIsNeverMadeStricter(t *testing.T) {
	// The real server may well be nonstrict, and the last statement may rely on that.
	script := "INSERT INTO t PARTITION (dt='1', region) SELECT id, region FROM s;" + load("s", "region") + "SOURCE /etl/more.hql;"
	for _, verdict := range newSite("offline").assess(t, script) {
		if setting := find(verdict.Settings, "hive.exec.dynamic.partition.mode"); setting.Value == "strict" {
			t.Errorf("statement %d: %+v", verdict.Index, setting)
		}
	}
}

func TestSortingIsChosenWhenWritersTimesPartitionsIsTooMany(t *testing.T) {
	// Even the largest split leaves 471 mappers: 942,000 files.
	for version, on := range map[string]string{"3.1": "hive.optimize.sort.dynamic.partition=true", "4.0": "hive.optimize.sort.dynamic.partition.threshold=1"} {
		verdict := newSite("hive="+version).last(t, load("clicks", "city"))
		wantSettings(t, verdict.Settings, on, "hive.exec.max.created.files=")
		wantFigure(t, "files created", verdict.Tuned.FilesCreated, 2000)
		wantFigure(t, "files left", verdict.Tuned.FilesLeft, 2000)
		if f := findingOf(verdict, "created-files"); f.AfterTuning != report.None {
			t.Error(describe(f))
		}
	}
}

func TestSortingIsNotChosen(t *testing.T) {
	for why, script := range map[string]string{
		"one huge partition would be one file":     load("clicks", "site"),
		"one mapper needs no shuffle":              load("orders", "country"),
		"each mapper sees one day":                 load("days", "dt"),
		"Hive 3 can crash on a second shuffle too": "INSERT INTO t PARTITION (city) SELECT id, url, city FROM clicks DISTRIBUTE BY id",
	} {
		t.Run(why, func(t *testing.T) {
			verdict := newSite().last(t, script)
			wantSettings(t, verdict.Settings, "hive.optimize.sort.dynamic.partition=false")
		})
	}
}

func TestOneHugePartitionGetsFilesNearTheTarget(t *testing.T) {
	// 512 GB is 2,000 files of 256 MB. Twice that size makes 1,000, and a quarter more makes 2,500.
	for _, engine := range []string{"mr", "tez"} {
		for _, version := range []string{"3.1", "4.0"} {
			verdict := newSite("hive="+version, "hive.execution.engine="+engine).last(t, load("clicks", "site"))
			if left := verdict.Tuned.FilesLeft.Expected; left < 1000 || left > 2500 || findingOf(verdict, "large-files").AfterTuning != report.None {
				t.Errorf("Hive %s on %s leaves %d files: %v", version, engine, left, verdict.Findings)
			}
		}
	}
}

func TestDistributeByIsAdvisedWhereNoSettingHelps(t *testing.T) {
	const noSorting = "keep=hive.optimize.sort.dynamic.partition"
	for name, c := range map[string]struct {
		site   *site
		script string
		want   string
	}{
		"small partitions": {newSite(noSorting), load("clicks", "city"), `^city$`},
		// Unmerged, 60 partitions of 8.5 GB are too many files by mappers, and too large by sorting.
		"large partitions":      {newSite(), strings.Replace(load("clicks", "country"), " t ", " acid ", 1), `^pmod\(hash\(id, url\), \d+\), country$`},
		"settings are enough":   {newSite(), load("clicks", "city"), `^$`},
		"it has its own clause": {newSite(noSorting), "INSERT INTO t PARTITION (city) SELECT id, url, city FROM clicks ORDER BY id", `^$`},
		"a keyword for a name":  {newSite(noSorting), "INSERT INTO t PARTITION (city) SELECT id, url, `date` FROM clicks", "^`date`$"},
		"never a random salt": {
			newSite(), "INSERT INTO acid PARTITION (country) SELECT r, url, country FROM (SELECT rand() AS r, * FROM clicks) c", `^(country)?$`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := c.site.last(t, c.script)
			keys := verdict.Inserts[0].DistributeBy
			if !regexp.MustCompile(c.want).MatchString(keys) {
				t.Errorf("DISTRIBUTE BY %q, want %s", keys, c.want)
			}
			told := slices.ContainsFunc(verdict.Findings, func(f report.Finding) bool { return strings.Contains(f.Remedy, "DISTRIBUTE BY "+keys) })
			if keys != "" && !told {
				t.Errorf("no finding gives the clause: %v", verdict.Findings)
			}
		})
	}
}

func TestTheFileCapIsRaisedAsALastResort(t *testing.T) {
	const limit = "hive.exec.max.created.files"
	fewerWriters := newSite().last(t, load("clicks", "country"))
	wantSettings(t, fewerWriters.Settings, limit+"=")
	wantFinding(t, fewerWriters, "created-files", report.Error, report.None)

	cornered := newSite("keep=mapred.max.split.size", "keep=hive.optimize.sort.dynamic.partition")
	verdict := cornered.last(t, load("clicks", "country"))
	wantFigure(t, "files created", verdict.Tuned.FilesCreated, 120_000)
	wantSettings(t, verdict.Settings, limit+"=150000") // 144,000, rounded up.
	f := wantFinding(t, verdict, "created-files", report.Error, report.Warning)
	if !strings.Contains(find(verdict.Settings, limit).Reason, "last resort") || !strings.Contains(f.TunedMessage, "last resort") {
		t.Errorf("the last resort does not say so: %+v, %+v", find(verdict.Settings, limit), f)
	}

	verdict = cornered.last(t, "SET "+limit+"=110000;"+load("clicks", "country"))
	wantSettings(t, verdict.Settings, limit+"=")
	wantFinding(t, verdict, "created-files", report.Error, report.Error)
}

func TestPartitionLimitsAreRaisedToTheNeedAndAFifth(t *testing.T) {
	const total, perTask = "hive.exec.max.dynamic.partitions", "hive.exec.max.dynamic.partitions.pernode"
	for name, c := range map[string]struct {
		count          count
		total, perTask string
		tuned          report.Severity
	}{
		"within both":      {counted(100), "", "", report.None},
		"at the limit":     {counted(1000), "", "1200", report.None},
		"over it":          {counted(1001), "1300", "1300", report.None},
		"top of the range": {count{hive.Range{Low: 1, Expected: 900, High: 2000}, hive.ByStatistics}, "2400", "2400", report.None},
		"10,000":           {counted(10_000), "12000", "12000", report.None},
		"10,001":           {counted(10_001), "", "", report.Error},
		"maybe 50,000":     {count{hive.Range{Low: 1, Expected: 5000, High: 50_000}, hive.ByStatistics}, "12000", "12000", report.Warning},
		"unknown":          {count{}, "", "1000", report.None},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite("keep=hive.optimize.sort.dynamic.partition")
			s.counts = map[string]count{"p": c.count}
			verdict := s.last(t, load("orders", "p"))
			wantSettings(t, verdict.Settings, total+"="+c.total, perTask+"="+c.perTask)
			if f := findingOf(verdict, "dynamic-partitions"); f.AfterTuning != c.tuned {
				t.Errorf("want %s once tuned: %s", c.tuned, describe(f))
			}
		})
	}
}

func TestPastTenThousandPartitionsNoCapIsRaised(t *testing.T) {
	verdict := newSite("keep=hive.optimize.sort.dynamic.partition").last(t, load("clicks", "buyer"))
	wantSettings(t, verdict.Settings, "hive.exec.max.created.files=", "hive.exec.max.dynamic.partitions=")
	if f := wantFinding(t, verdict, "dynamic-partitions", report.Error, report.Error); !strings.Contains(f.Remedy, "last columns selected") {
		t.Error(describe(f))
	}
}

func TestReducersSpreadPartitionsUnderALimitThatStays(t *testing.T) {
	// 500 partitions at 101 a task need 5 reducers at the very least; 10 MB would get one.
	verdict := newSite("keep=hive.exec.max.dynamic.partitions.pernode").last(t, load("orders", "shop"))
	if got := verdict.Tuned.Reducers.Expected; got < 5 || findingOf(verdict, "partitions-per-task").AfterTuning == report.Error {
		t.Errorf("%d reducers: %v", got, verdict.Findings)
	}
}

func TestReducersAreFixedOnlyWhereTezMisjudgesTheShuffle(t *testing.T) {
	// 6.4 GB is 25 reducers of 256 MB.
	for estimate, want := range map[int64]string{6400 * mB: "-1", mB: "25"} {
		s := newSite("tez", "keep=hive.exec.reducers.bytes.per.reducer")
		s.estimate = estimate
		verdict := s.last(t, "INSERT INTO t SELECT id, url FROM visits DISTRIBUTE BY id")
		wantSettings(t, verdict.Settings, "mapred.reduce.tasks="+want, "hive.exec.reducers.max=1009")
		wantFigure(t, "reducers", verdict.Tuned.Reducers, 25)
	}
}

func TestDefaultsSuffice(t *testing.T) {
	for script, want := range map[string]bool{
		load("orders", "region"):  true,
		load("clicks", "country"): false,
		load("orders", "shop"):    false,
		load("orders", "agent"):   false,
		load("hidden", "region"):  false,
	} {
		if got := newSite("nonstrict").last(t, script).DefaultsSuffice; got != want {
			t.Errorf("%s: defaults suffice is %t", script, got)
		}
	}
}

func TestUnknownIsNotZero(t *testing.T) {
	verdict := newSite().last(t, load("hidden", "region"))
	if verdict.Input != nil || verdict.AsWritten != (report.Figures{}) || verdict.Tuned != (report.Figures{}) {
		t.Errorf("figures for an input of unknown size: %+v", verdict)
	}
	verdict = newSite().last(t, load("visits", "agent"))
	wantFigure(t, "mappers", verdict.AsWritten.Mappers, 25)
	if f := verdict.AsWritten; f.Partitions != nil || f.FilesCreated != nil || f.FilesLeft != nil {
		t.Errorf("figures for an unknown number of partitions: %+v", f)
	}
}

func TestChangedOnlyAndModernKeys(t *testing.T) {
	s := newSite()
	s.goals.ChangedOnly, s.goals.ModernKeys = true, true
	want := []string{
		"mapreduce.input.fileinputformat.split.minsize.per.node", "mapreduce.input.fileinputformat.split.minsize.per.rack",
		"hive.merge.mapredfiles", "hive.merge.smallfiles.avgsize",
	}
	if diff := cmp.Diff(want, keysOf(s.last(t, "INSERT INTO t SELECT id, url FROM orders").Settings)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheLimitForATaskAllowsForSortedBuckets(t *testing.T) {
	// One reducer counts 500 partitions x 64 buckets, though the insert is far from 10,000 partitions.
	verdict := newSite("nonstrict").last(t, "SET hive.optimize.sort.dynamic.partition=true; SET mapred.reduce.tasks=1;"+
		"INSERT INTO bucketed PARTITION (shop) SELECT id, url, shop FROM orders")
	wantSettings(t, verdict.Settings, "hive.exec.max.dynamic.partitions.pernode=39000")
	wantFinding(t, verdict, "partitions-per-task", report.Error, report.None)
}

func TestSortingInForceStaysWithoutACount(t *testing.T) {
	s := newSite("hive.optimize.sort.dynamic.partition=true")
	wantSettings(t, s.last(t, load("orders", "agent")).Settings, "hive.optimize.sort.dynamic.partition=true")
	wantSettings(t, s.last(t, load("orders", "region")).Settings, "hive.optimize.sort.dynamic.partition=false")
}

func TestReducersThatNoPartitionReachesAreNotStarted(t *testing.T) {
	// 6.4 GB asks for 25 reducers, and 4 keys can use 4. The first prime from 8 is 11.
	verdict := newSite("keep=hive.exec.reducers.bytes.per.reducer").last(t, "INSERT INTO t PARTITION (region) SELECT id, url, region FROM visits DISTRIBUTE BY region")
	wantSettings(t, verdict.Settings, "hive.exec.reducers.max=11")
	verdict = newSite().last(t, "INSERT INTO t PARTITION (region) SELECT id, url, region FROM visits DISTRIBUTE BY id")
	wantSettings(t, verdict.Settings, "hive.exec.reducers.max=1009")
}

func TestASpecialInputFormatIsLeftAlone(t *testing.T) {
	const format = "hive.input.format=org.apache.hadoop.hive.ql.io."
	wantSettings(t, newSite(format+"BucketizedHiveInputFormat").last(t, copyVisits).Settings, "hive.input.format=")
	wantSettings(t, newSite(format+"HiveInputFormat").last(t, copyVisits).Settings, format+"CombineHiveInputFormat")
}

func TestATaskMayWriteAllThatTheScriptAllows(t *testing.T) {
	verdict := newSite().last(t, "SET hive.exec.max.dynamic.partitions=50000;"+load("orders", "buyer"))
	wantSettings(t, verdict.Settings, "hive.exec.max.dynamic.partitions.pernode=24000")
	wantFinding(t, verdict, "partitions-per-task", report.Error, report.None)
}

func TestSortingThatAJobNeedsIsNotTurnedOffForItsOwnShuffle(t *testing.T) {
	verdict := newSite("nonstrict", "hive.optimize.sort.dynamic.partition=true").
		last(t, "INSERT INTO t PARTITION (city) SELECT id, url, city FROM clicks DISTRIBUTE BY id")
	wantSettings(t, verdict.Settings, "hive.optimize.sort.dynamic.partition=true", "hive.exec.max.created.files=")
}
