package tune_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

const copyVisits = "INSERT INTO t SELECT id, url FROM visits;\n"

func TestAKeptKeyIsAssessedAndNotSet(t *testing.T) {
	for name, c := range map[string]struct {
		site   *site
		script string
	}{
		"by the script":            {newSite(), "SET mapred.max.split.size=64000000;"},
		"in the other spelling":    {newSite(), "SET mapreduce.input.fileinputformat.split.maxsize=64000000;"},
		"by --keep":                {newSite("mapred.max.split.size=64000000", "keep=mapreduce.input.fileinputformat.split.maxsize"), ""},
		"by --keep and --override": {newSite("override", "keep=mapred.max.split.size"), "SET mapred.max.split.size=64000000;"},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := c.site.last(t, c.script+copyVisits)
			wantSettings(t, verdict.Settings, "mapred.max.split.size=", "mapred.min.split.size.per.node=64000000", "mapred.min.split.size.per.rack=64000000")
			wantSettings(t, verdict.Kept, "mapred.max.split.size=64000000")
			wantFigure(t, "mappers", verdict.Tuned.Mappers, 100)
		})
	}
}

func TestOverrideReplacesAllButLimits(t *testing.T) {
	verdict := newSite("override").last(t, `
		SET mapred.max.split.size=256MB;
		SET hive.merge.mapfiles=false;
		SET hive.exec.dynamic.partition.mode=strict;
		SET hive.exec.max.dynamic.partitions=10;
		SET hive.exec.max.dynamic.partitions.pernode=10;
		SET hive.exec.max.created.files=10;
		`+load("orders", "country"))
	wantSettings(t, verdict.Settings, "mapred.max.split.size=256000000", "hive.merge.mapfiles=true", "hive.exec.dynamic.partition.mode=nonstrict",
		"hive.exec.max.dynamic.partitions=", "hive.exec.max.dynamic.partitions.pernode=", "hive.exec.max.created.files=")
	wantSettings(t, verdict.Kept, "hive.exec.max.dynamic.partitions=10", "hive.exec.max.dynamic.partitions.pernode=10", "hive.exec.max.created.files=10")
	wantFinding(t, verdict, "bad-value", report.Error, report.None)
	wantFinding(t, verdict, "dynamic-mode", report.Error, report.None)
	wantFinding(t, verdict, "dynamic-partitions", report.Error, report.Error)
	wantFinding(t, verdict, "created-files", report.Error, report.Error)
}

func TestResetFreesAKey(t *testing.T) {
	verdict := newSite().last(t, "SET hive.merge.mapfiles=false; RESET;"+copyVisits)
	wantSettings(t, verdict.Settings, "hive.merge.mapfiles=true")
}

func TestAScriptsMinimumRaisesTheSizesAboveIt(t *testing.T) {
	verdict := newSite().last(t, "SET mapred.min.split.size.per.node=900000000;\nINSERT INTO t SELECT id, url FROM orders")
	wantSettings(t, verdict.Settings, "mapred.min.split.size.per.rack=900000000", "mapred.max.split.size=900000000")
	wantFinding(t, verdict, "split-order", report.Error, report.None)
}

func TestRefusedKeysAreListedWithALineForTheAdministrator(t *testing.T) {
	s := newSite("refuses=mapred.reduce.tasks")
	for _, key := range []*conf.Key{conf.MaxSplit, conf.MinSplitPerNode, conf.MinSplitPerRack} {
		s.refuse(key, hive.NotAllowed)
	}
	s.refuse(conf.MergeMapredFiles, hive.Restricted)
	s.refuse(conf.MaxReducers, hive.Missing)
	s.goals.TargetMappers = 100
	verdict := s.last(t, "SELECT id FROM visits")

	wantSettings(t, verdict.Settings, "mapred.max.split.size=", "hive.exec.reducers.max=", "mapred.reduce.tasks=", "mapreduce.job.reduces=-1")
	// The values are those that would help; the figures are those without them.
	wantSettings(t, verdict.Refused, "mapred.max.split.size=64000000", "mapred.min.split.size.per.node=64000000", "hive.exec.reducers.max=")
	wantFigure(t, "mappers", verdict.Tuned.Mappers, 25)

	verdict = s.last(t, copyVisits)
	wantSettings(t, verdict.Refused, "hive.merge.mapredfiles=true")
	name, pattern, _ := strings.Cut(verdict.AdminLine, "=")
	if name != "hive.security.authorization.sqlstd.confwhitelist.append" {
		t.Fatalf("admin line %q", verdict.AdminLine)
	}
	for key, want := range map[string]bool{
		"mapred.max.split.size": true, "mapred.min.split.size.per.node": true, "mapred.min.split.size.per.rack": true,
		"mapredXmax.split.size": false, "hive.merge.mapredfiles": false, "hive.exec.reducers.max": false,
	} {
		if got := regexp.MustCompile("^(?:" + pattern + ")$").MatchString(key); got != want {
			t.Errorf("%s allows %s: %t", pattern, key, got)
		}
	}
	if line := newSite().last(t, copyVisits).AdminLine; line != "" {
		t.Errorf("admin line %q from a server that refuses nothing", line)
	}
}

func TestSortingStandsInForARefusedSplitSize(t *testing.T) {
	s := newSite()
	s.refuse(conf.MaxSplit, hive.NotAllowed)
	verdict := s.last(t, load("clicks", "country"))
	wantSettings(t, verdict.Settings, "hive.optimize.sort.dynamic.partition=true", "hive.exec.max.created.files=")
	wantFinding(t, verdict, "created-files", report.Error, report.None)
}

// sessions plays a script with each block in front of its statement, and
// returns the settings under which each statement would run.
func sessions(statements []hive.Statement, blockOf func(int) []report.Setting, start conf.Values) (all []conf.Values) {
	session := start.Clone()
	for i, statement := range statements {
		for _, set := range statement.Assignments {
			if key := conf.Lookup(set.Key); key != nil && set.Rejection == "" {
				session[key.Name] = set.Value
			}
		}
		for _, setting := range blockOf(i) {
			session[conf.Lookup(setting.Key).Name] = setting.Value
		}
		all = append(all, session.Clone())
	}
	return all
}

func TestABlockDoesNotLeakIntoLaterStatements(t *testing.T) {
	for _, changedOnly := range []bool{false, true} {
		s := newSite()
		s.goals.ChangedOnly = changedOnly
		statements := s.statements(t, load("clicks", "city")+"SET hive.merge.smallfiles.avgsize=5000000;"+
			"DELETE FROM acid WHERE id = 1;"+load("clicks", "city")+load("orders", "region"))
		verdicts := tune.Assess(s.server(), statements, s.goals)
		got := sessions(statements, func(i int) []report.Setting { return verdicts[i].Settings }, conf.Defaults(3))

		want := conf.Defaults(3)
		want["hive.merge.smallfiles.avgsize"] = "5000000"
		// What was raised stays raised.
		want["hive.exec.dynamic.partition.mode"], want["hive.exec.max.dynamic.partitions"], want["hive.exec.max.dynamic.partitions.pernode"] = "nonstrict", "2400", "2400"
		if diff := cmp.Diff(want, got[1]); diff != "" {
			t.Errorf("the DELETE runs under (-its own +got):\n%s", diff)
		}
		for i, want := range map[int][2]string{0: {"true", "2400"}, 2: {"true", "2400"}, 3: {"false", "2400"}} {
			if got := [2]string{got[i].Text(conf.SortPartitions), got[i].Text(conf.MaxPartitions)}; got != want {
				t.Errorf("changed only %t: statement %d has sorting and limit %v, want %v", changedOnly, i, got, want)
			}
		}
	}
}

func TestOneBlockServesEveryStatement(t *testing.T) {
	s := newSite()
	statements := s.statements(t, load("orders", "city")+load("clicks", "country")+load("orders", "shop"))
	verdicts, block := tune.AssessTogether(s.server(), statements, s.goals)
	wantSettings(t, block.Settings, "hive.exec.max.dynamic.partitions=2400", "hive.exec.max.created.files=")
	for i, verdict := range verdicts {
		for _, f := range verdict.Findings {
			if f.AfterTuning == report.Error {
				t.Errorf("statement %d: %s", i, describe(f))
			}
		}
	}
}
