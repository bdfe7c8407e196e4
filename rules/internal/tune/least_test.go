package tune_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

func TestABlockHoldsOnlyWhatHelps(t *testing.T) {
	for script, want := range map[string][]string{
		// One mapper writes one file.
		"INSERT INTO t SELECT id, url FROM orders": nil,
		"SELECT id FROM orders":                    nil,
		load("orders", "region"):                   {"hive.exec.dynamic.partition.mode=nonstrict"},
		load("orders", "shop"):                     {"hive.exec.dynamic.partition.mode=nonstrict", "hive.exec.max.dynamic.partitions.pernode=600"},
		// Three reducers would leave three files of 3 MB.
		"SET mapred.reduce.tasks=3; INSERT INTO t SELECT id, url FROM orders DISTRIBUTE BY id": {"hive.merge.mapredfiles=true"},
	} {
		verdict := newSite("least").last(t, script)
		wantChanges(t, verdict, want...)
		if verdict.DefaultsSuffice != (want == nil) {
			t.Errorf("%s: defaults suffice is %t", script, verdict.DefaultsSuffice)
		}
	}
}

func TestEvenAFewSmallFilesShareAMapper(t *testing.T) {
	for fileBytes, want := range map[int64][]string{mB: {"hive.input.format=" + conf.CombineInputFormat}, 30 * mB: nil} {
		s := newSite("least", plainFormat)
		s.own = map[string]*hive.Input{"pair": source("pair", 0, 2, fileBytes)}
		wantChanges(t, s.last(t, "SELECT id FROM pair"), want...)
	}
}

func TestAKeyStaysToGuardTheTopOfARange(t *testing.T) {
	// On HDFS each node may keep a split of its own, so up to 40 mappers write where one is expected.
	s := newSite("least", "hive.merge.mapfiles=false", "keep=hive.merge.mapfiles")
	s.own = map[string]*hive.Input{"spread": changed(source("spread", 0, 40, mB), func(in *hive.Input) { in.Partitions[0].Location = "hdfs://nn/spread" })}
	verdict := s.last(t, "INSERT INTO t SELECT id, url FROM spread")
	wantChanges(t, verdict, "mapred.min.split.size.per.node=256000000", "mapred.min.split.size.per.rack=256000000")
	if before, after := *verdict.AsWritten.FilesLeft, *verdict.Tuned.FilesLeft; before != (hive.Range{Low: 1, Expected: 1, High: 40}) || after != hive.Exactly(1) {
		t.Errorf("files left go from %v to %v", before, after)
	}
}

func TestWhatAnEarlierBlockSetIsNotWrittenAgain(t *testing.T) {
	verdicts := newSite("least").assess(t, load("orders", "shop")+load("orders", "shop")+"RESET;"+load("orders", "shop"))
	wantChanges(t, verdicts[1])
	wantChanges(t, verdicts[2], changes(verdicts[0].Settings)...)
}

func TestALeftoverIsSetBackOnlyWhereItWouldHarm(t *testing.T) {
	const format = "hive.input.format="
	verdicts := newSite("least", plainFormat).assess(t, "SELECT id FROM forty; SELECT id FROM orders; SELECT id FROM footed; SOURCE a.hql;")
	wantChanges(t, verdicts[0], format+conf.CombineInputFormat)
	wantChanges(t, verdicts[1])
	wantChanges(t, verdicts[2], format+conf.PlainInputFormat)
	wantChanges(t, verdicts[3])

	verdicts = newSite("least", plainFormat).assess(t, "SELECT id FROM forty; SOURCE a.hql;"+load("clicks", "city"))
	wantSettings(t, verdicts[0].Undo, format+conf.PlainInputFormat)
	wantChanges(t, verdicts[1])
	wantChanges(t, verdicts[2])
}

func TestBlocksNeverTightenAndTheFiguresAreThoseOfTheSession(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		s := newSite(oneOf(t, "blocks", "least", "hive=3.1"), oneOf(t, "engine", "hive.execution.engine=mr", "tez"), oneOf(t, "mode", "nonstrict", "hive=4.0", "hive=2.3"))
		s.goals.ChangedOnly = true
		script := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
			load("orders", "region"), load("orders", "shop"), load("visits", "city"), load("days", "dt"), copyVisits,
			"INSERT INTO t PARTITION (dt='1', region) SELECT id, url, region FROM orders;", "SELECT id FROM footed;", "DELETE FROM acid;",
			"INSERT INTO headed SELECT id, url FROM forty;", "SET mapred.max.split.size=8000000;",
		}), 1, 5).Draw(t, "statements"), "\n")
		statements := s.statements(t, script)
		verdicts := tune.Assess(s.server(), statements, s.goals)
		before := statements[0].Untuned
		for i, session := range sessions(statements, func(i int) []report.Setting { return verdicts[i].Settings }, before) {
			for _, setting := range verdicts[i].Settings {
				key := conf.Lookup(setting.Key)
				limit := slices.Contains([]*conf.Key{conf.MaxPartitions, conf.MaxPartitionsPerTask, conf.MaxCreatedFiles}, key)
				if limit && session.Int(key) <= before.Int(key) || key == conf.DynamicMode && (session.StrictPartitions() || !before.StrictPartitions()) {
					t.Fatalf("statement %d writes %s=%s over %s in\n%s", i, key.Name, setting.Value, before.Text(key), script)
				}
			}
			before = session
			rerun := statements[i]
			rerun.Settings = session
			got, want := tune.Assess(s.server(), []hive.Statement{rerun}, s.goals)[0].AsWritten, verdicts[i].Tuned
			if want.Mappers != nil && (*got.Mappers != *want.Mappers || want.FilesLeft != nil && *got.FilesLeft != *want.FilesLeft) {
				t.Fatalf("statement %d gets other figures in the session than were promised, in\n%s", i, script)
			}
		}
	})
}
