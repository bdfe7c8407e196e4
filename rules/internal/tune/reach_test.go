package tune_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	storeGuard  = "hive.blobstore.optimizations.enabled"
	stripeGuard = "hive.merge.orcfile.stripe.level"
	blockGuard  = "hive.merge.rcfile.block.level"
)

func TestAMergeIsWithheldUntilTheTargetIsKnown(t *testing.T) {
	for _, partitions := range []int64{0, 60} {
		options := facts.Options{Partitions: partitions}
		_, block := fromNumbers(t, 4096, 4*gB, options, report.Goals{})
		for _, key := range keysOf(slices.Concat(block.Settings, block.Kept)) {
			if strings.HasPrefix(key, "hive.merge.") || key == storeGuard {
				t.Errorf("%d partitions: %s is set or kept", partitions, key)
			}
		}
		wantSettings(t, block.Withheld, "hive.merge.mapredfiles=true", storeGuard+"=false", stripeGuard+"=false")

		_, block = fromNumbers(t, 4096, 4*gB, options, report.Goals{Merge: true})
		wantSettings(t, block.Settings, "hive.merge.mapredfiles=true")
		wantSettings(t, block.Withheld, "hive.merge.mapredfiles=")
	}
}

func TestFewerWritersAreGuardedAgainstHive4sOwnMerge(t *testing.T) {
	_, block := fromNumbers(t, 4096, 4*gB, facts.Options{Version: "4.0"}, report.Goals{})
	wantSettings(t, block.Settings, storeGuard+"=false", "hive.merge.mapredfiles=")
	wantSettings(t, block.Withheld, storeGuard+"=", "hive.merge.mapredfiles=true")
}

func TestAnUnknownTargetGetsNoNumberOfReducers(t *testing.T) {
	options := facts.Options{Partitions: 5}
	goals := report.Goals{Merge: true, Keep: []string{"mapred.max.split.size"}}
	if _, block := fromNumbers(t, 100_000, 10_000*gB, options, goals); find(block.Settings, "hive.exec.reducers.max").Value == "1009" {
		t.Fatalf("a plain target gets no lower ceiling either: %v", changes(block.Settings))
	}
	goals.Merge = false
	_, block := fromNumbers(t, 100_000, 10_000*gB, options, goals)
	wantSettings(t, block.Settings, "hive.exec.reducers.max=1009", "mapred.reduce.tasks=-1")
}

func TestASuggestedMergeHasEveryGuardThatItsReleaseKnows(t *testing.T) {
	for version, want := range map[hive.Version]string{
		"1.2": "", "2.1.1": "", "2.3": storeGuard, "4.0": storeGuard, "": stripeGuard + " " + blockGuard + " " + storeGuard,
	} {
		for _, engine := range []conf.Engine{conf.MR, conf.Tez} {
			_, block := fromNumbers(t, 4096, 4*gB, facts.Options{Version: version, Engine: engine}, report.Goals{Merge: true})
			off := slices.DeleteFunc(block.Settings, func(s report.Setting) bool { return s.Value != "false" || !s.Changed() })
			if got := strings.Join(keysOf(off), " "); got != want {
				t.Errorf("Hive %q on %s turns off %q, want %q", version, engine, got, want)
			}
		}
	}
	// The script's own target is local text, but its session goes on.
	for merges, s := range map[string]*site{"true": newSite("hive=4.0"), "": newSite("hive=4.0", "refuses="+storeGuard)} {
		_, block := tune.AssessTogether(s.server(), s.statements(t, copyVisits), s.goals)
		wantSettings(t, block.Settings, "hive.merge.mapredfiles="+merges, storeGuard+"="+map[string]string{"true": "false"}[merges])
	}
}

func TestWhatAVariableMayChangeIsHeldOrGuarded(t *testing.T) {
	s := newSite("hive=4.0", plainFormat, noMapMerge)
	s.goals.TargetFileBytes = 100 * mB
	for _, c := range []struct {
		rerun        hive.Rerun
		kinds, guard string
	}{
		{hive.Rerun{}, "format merge reducers splits", ""},
		{hive.Rerun{Target: "t"}, "", ""},
		{hive.Rerun{Source: "forty"}, "merge reducers", ""},
		{hive.Rerun{Database: true}, "format merge reducers splits", "false"},
	} {
		statements := s.statements(t, load("forty", "region"))
		statements[0].Rerun = c.rerun
		settings := tune.Assess(s.server(), statements, s.goals)[0].Settings
		if got := changedKinds(settings); got != c.kinds {
			t.Errorf("%+v: changes %q, want %q", c.rerun, got, c.kinds)
		}
		wantSettings(t, settings, storeGuard+"="+c.guard)
	}
}

func TestWhatIsSetBackAfterTheLastJob(t *testing.T) {
	const mode = "hive.exec.dynamic.partition.mode="
	wantSettings(t, newSite("least").last(t, load("orders", "shop")).Undo, mode+"strict", "hive.exec.max.dynamic.partitions.pernode=100")
	wantSettings(t, newSite("least", "offline").last(t, load("orders", "shop")).Undo, mode)
	wantSettings(t, newSite("least", "offline", "override").last(t, "SET "+mode+"strict;"+load("orders", "shop")).Undo, mode+"strict")

	// A larger minimum from earlier in the session would be over the maximum, and a merge would lose its guard.
	wantSettings(t, newSite("least").last(t, "INSERT INTO narrow_orc SELECT id, url FROM clicks").Undo,
		"mapred.max.split.size=256000000", "mapred.min.split.size.per.node=1", stripeGuard+"=true", "hive.merge.mapredfiles=false", "hive.merge.mapfiles=")

	lake := newSite("hive=4.0").last(t, "INSERT INTO lake PARTITION (region) SELECT id, url, region FROM orders")
	wantSettings(t, lake.Settings, storeGuard+"=false")
	wantSettings(t, lake.Undo, "hive.merge.mapredfiles=false", storeGuard+"=")
}

func TestAStoredSplitSizeBringsItsMinimums(t *testing.T) {
	s := newSite("least")
	s.goals.ChangedOnly, s.goals.TargetMappers = true, 5
	verdict := s.last(t, "SELECT id FROM orders")
	wantChanges(t, verdict, "mapred.max.split.size=2000000")
	wantSettings(t, verdict.Restated, "mapred.min.split.size.per.node=1", "mapred.min.split.size.per.rack=1", "tez.grouping.min-size=")
}

func TestNoBlockReachesIntoAnotherBranchOfATemplate(t *testing.T) {
	s := newSite("least", plainFormat)
	statements := s.statements(t, "SELECT id FROM forty; SELECT id FROM forty;")
	statements[0].Rerun.Branches, statements[1].Rerun.Branches = true, true
	for _, verdict := range tune.Assess(s.server(), statements, s.goals) {
		wantChanges(t, verdict, "hive.input.format="+conf.CombineInputFormat)
		wantSettings(t, verdict.Undo, plainFormat)
	}
}

func prepended(t tester, s *site, script string) string {
	lines := func(settings []report.Setting) (text string) {
		for _, setting := range settings {
			text += fmt.Sprintf("SET %s=%s;\n", setting.Key, setting.Value)
		}
		return text
	}
	var edits []hql.Edit
	for _, verdict := range s.assess(t, script) {
		edits = append(edits, hql.Edit{Statement: verdict.Index, Block: lines(verdict.Settings) + lines(verdict.Restated), After: lines(verdict.Undo)})
	}
	return string(mustRead(t, script).Apply(edits))
}

func TestAPrependedScriptIsFreshAndEndsAsWritten(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		s := newSite(oneOf(t, "blocks", "least", "hive=3.1"), oneOf(t, "engine", "hive.execution.engine=mr", "tez"),
			oneOf(t, "site", "nonstrict", "hive=4.0", "hive=2.3", plainFormat, "override"))
		s.goals.ChangedOnly = true
		script := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
			load("orders", "shop"), load("visits", "city"), copyVisits, "SELECT id FROM footed;", "DELETE FROM acid;", "RESET;",
			"INSERT INTO narrow_orc SELECT id, url FROM visits DISTRIBUTE BY id;", "INSERT INTO csv SELECT id, url FROM forty;",
			"INSERT INTO lake PARTITION (region) SELECT id, url, region FROM orders;", "ALTER TABLE narrow_orc CONCATENATE;",
			"SET mapred.max.split.size=8000000;", "SET hive.merge.mapredfiles=true;", "SET hive.exec.max.dynamic.partitions.pernode=7;",
		}), 1, 5).Draw(t, "statements"), "\n")
		tuned := prepended(t, s, script)
		for _, verdict := range s.assess(t, tuned) {
			if f := findingOf(verdict, "stale-block"); f.Severity != report.None {
				t.Fatalf("line %d: %s in\n%s", f.Line, describe(f), tuned)
			}
		}
		ending := func(script string) conf.Values {
			statements := s.statements(t, script+"\nSELECT id FROM orders")
			settings := statements[len(statements)-1].Settings.Clone()
			delete(settings, storeGuard)
			return settings
		}
		if diff := cmp.Diff(ending(script), ending(tuned)); diff != "" {
			t.Fatalf("the session after\n%s\n(-as written +tuned):\n%s", tuned, diff)
		}
	})
}
