package tune_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// checkProperty runs a property from a fixed seed, unless -rapid.seed gives another.
func checkProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// The sizes of each engine, from the one that must be least.
var sizeChains = map[string][]*conf.Key{
	"mr":  {conf.MinSplitPerNode, conf.MinSplitPerRack, conf.MaxSplit},
	"tez": {conf.GroupMinSize, conf.GroupMaxSize},
}

func inOrder(settings conf.Values, chain []*conf.Key, counts func(*conf.Key) bool) bool {
	var last int64
	for _, key := range chain {
		if counts(key) {
			if settings.Int(key) < last {
				return false
			}
			last = settings.Int(key)
		}
	}
	return true
}

func TestSplitSizesStayInOrder(t *testing.T) {
	every := func(*conf.Key) bool { return true }
	checkProperty(t, func(t *rapid.T) {
		for range 5 {
			engine := oneOf(t, "engine", "mr", "tez")
			s, chain := newSite("hive.execution.engine="+engine), sizeChains[engine]
			s.goals.Override, s.goals.ChangedOnly = rapid.Bool().Draw(t, "override"), rapid.Bool().Draw(t, "changed only")
			s.goals.TargetMappers = oneOf[int64](t, "mappers", 0, 3, 200)
			held := map[*conf.Key]bool{}
			for _, key := range chain {
				switch oneOf(t, key.Name, "free", "free", "kept", "refused") {
				case "kept":
					s.goals.Keep, held[key] = append(s.goals.Keep, key.Name), true
				case "refused":
					s.refuse(key, hive.NotAllowed)
					held[key] = true
				}
			}
			var script strings.Builder
			for range rapid.IntRange(1, 3).Draw(t, "statements") {
				for _, key := range chain {
					if size := oneOf[int64](t, "size", 0, 0, 0, mB, 100*mB, 300*mB, 2*gB); size > 0 {
						fmt.Fprintf(&script, "SET %s=%d;\n", oneOf(t, "spelling", key.Spellings(false)...), size)
					}
				}
				fmt.Fprintf(&script, "INSERT INTO t SELECT id, url FROM %s;\n", oneOf(t, "source", "orders", "visits", "arrivals", "hidden"))
			}
			statements := s.statements(t, script.String())

			apart := tune.Assess(s.server(), statements, s.goals)
			for i, session := range sessions(statements, func(i int) []report.Setting { return apart[i].Settings }, conf.Defaults(3)) {
				pinned := func(key *conf.Key) bool {
					_, own := statements[i].Fixed[key.Name]
					return held[key] || own && !s.goals.Override || apart[i].Input == nil
				}
				ordered := inOrder(session, chain, every)
				if !ordered && inOrder(statements[i].Untuned, chain, pinned) {
					t.Fatalf("statement %d could be in order, and is not, after %v in\n%s", i, changes(apart[i].Settings), &script)
				}
				if f := findingOf(apart[i], "split-order"); ordered != (f.AfterTuning == report.None) {
					t.Fatalf("statement %d: in order is %t, but %s in\n%s", i, ordered, describe(f), &script)
				}
			}

			// One block stands before the script, whose own SETs come after it.
			s.goals.Override = false
			together, block := tune.AssessTogether(s.server(), statements, s.goals)
			start := sessions(make([]hive.Statement, 1), func(int) []report.Setting { return block.Settings }, conf.Defaults(3))[0]
			for i, session := range sessions(statements, func(int) []report.Setting { return nil }, start) {
				ordered := inOrder(session, chain, every)
				if !ordered && inOrder(statements[i].Untuned, chain, every) {
					t.Fatalf("the block %v breaks statement %d of\n%s", changes(block.Settings), i, &script)
				}
				if f := findingOf(together[i], "split-order"); ordered != (f.AfterTuning == report.None) {
					t.Fatalf("statement %d: in order is %t after %v, but %s in\n%s", i, ordered, changes(block.Settings), describe(f), &script)
				}
			}
		}
	})
}

var garbled = regexp.MustCompile(`%!|NaN|Inf\b|[ (]-[2-9]|[ (]-1[\d,]`)

// changes writes the settings that differ from those in force, for a failure's message.
func changes(settings []report.Setting) (pairs []string) {
	for _, setting := range settings {
		if setting.Changed() {
			pairs = append(pairs, setting.Key+"="+setting.Value)
		}
	}
	return pairs
}

// checkSound checks what must hold of any verdict.
func checkSound(t *rapid.T, verdict report.Statement, major int) {
	for _, figures := range []report.Figures{verdict.AsWritten, verdict.Tuned} {
		for i, r := range []*hive.Range{figures.Mappers, figures.Reducers, figures.Partitions, figures.FilesCreated, figures.FilesLeft} {
			if r != nil && (r.Low < 0 || r.Low > r.Expected || r.Expected > r.High) {
				t.Fatalf("figure %d is %v", i, *r)
			}
		}
	}
	for _, setting := range verdict.Settings {
		key := conf.Lookup(setting.Key)
		if key.Check(setting.Value) != nil || !key.ActsOn(verdict.Engine) || !key.ExistsIn(major) || key.Type == conf.Size && (conf.Values{key.Name: setting.Value}).Int(key) < 1 {
			t.Fatalf("Hive %d on %s has no use for %+v", major, verdict.Engine, setting)
		}
	}
	// No limit is raised for an insert that has too many partitions in any case.
	overall := findingOf(verdict, "dynamic-partitions")
	doomed := overall.Severity == report.Error && overall.AfterTuning == report.Error
	for _, rule := range []string{"created-files", "partitions-per-task", "dynamic-partitions", "dynamic-mode", "split-order"} {
		if f := findingOf(verdict, rule); f.AfterTuning == report.Error && f.Severity != report.Error && !doomed {
			t.Fatalf("tuning makes it worse: %s\n%v", describe(f), changes(verdict.Settings))
		}
	}
	text, err := json.Marshal(verdict)
	if err != nil || garbled.Match(text) {
		t.Fatalf("%q, %v in %s", garbled.Find(text), err, text)
	}
}

func TestVerdictsAreSound(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		for range 3 {
			s := newSite(oneOf(t, "version", "hive=2.3", "hive=3.1", "hive=4.0"), oneOf(t, "engine", "hive.execution.engine=mr", "tez"))
			input := source("s", oneOf(t, "partitions", 0, 1, 7), oneOf(t, "files", 0, 1, 3, 150), oneOf[int64](t, "bytes", 0, 1, 5*kB, 40*mB, 3*gB))
			if oneOf(t, "file system", "file", "hdfs") == "hdfs" {
				for i := range input.Partitions {
					input.Partitions[i].Location = "hdfs" + strings.TrimPrefix(input.Partitions[i].Location, "file")
				}
			}
			input.Table.Format = oneOf(t, "format", hive.Text, hive.ORC, hive.Parquet, hive.Unfamiliar)
			input.Table.Storage = hive.DefaultStorage(input.Table.Format)
			s.own = map[string]*hive.Input{"s": input}
			s.goals.TargetMappers, s.goals.TargetFileBytes = oneOf[int64](t, "mappers", 0, 1, 500), oneOf[int64](t, "target", 256*mB, mB, 10*gB)
			s.goals.Override = rapid.Bool().Draw(t, "override")
			for _, key := range rapid.SliceOfN(rapid.SampledFrom(conf.Tunable), 0, 3).Draw(t, "refused") {
				s.refuse(key, hive.NotAllowed)
			}
			column := oneOf(t, "column", "dt", "site", "region", "brand", "shop", "city", "buyer", "hinted", "agent")
			if _, bytes, _ := input.Totals(); bytes == 0 {
				s.counts = map[string]count{column: {hive.Exactly(0), "the number of rows"}}
			}
			script := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
				"SET hive.exec.dynamic.partition.mode=nonstrict;", "SET hive.optimize.sort.dynamic.partition=true;",
				"SET hive.exec.max.created.files=0;", "SET hive.exec.max.created.files=700;",
				"SET hive.exec.max.dynamic.partitions.pernode=0;", "SET hive.exec.max.dynamic.partitions.pernode=20;",
				"SET mapred.reduce.tasks=0;", "SET mapred.reduce.tasks=300;", "SET hive.exec.reducers.max=0;",
				"SET mapred.max.split.size=0;", "SET mapred.max.split.size=8000000;", "SET hive.merge.size.per.task=0;",
				"SET hive.exec.reducers.bytes.per.reducer=0;", "SET hive.tez.auto.reducer.parallelism=true;",
				"SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat;",
			}), 0, 4).Draw(t, "sets"), "\n") + fmt.Sprintf("\nINSERT INTO %s PARTITION (%s) SELECT id, url, %[2]s FROM s %s",
				oneOf(t, "table", "t", "wide_orc", "acid", "bucketed"), column, oneOf(t, "clause", "", "", "DISTRIBUTE BY id", "DISTRIBUTE BY "+column, "ORDER BY id"))
			checkSound(t, s.last(t, script), s.version.Major())
		}
	})
}

func TestExtremeNumbersAreSound(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		extreme := func(label string, values ...int64) int64 {
			return oneOf(t, label, append(values, 1, 1000, 1<<31, 1<<56)...)
		}
		options := facts.Options{
			Version: oneOf[hive.Version](t, "version", "2.3", "4.0"), Engine: oneOf(t, "engine", conf.MR, conf.Tez), Partitions: extreme("partitions", 0),
		}
		goals := report.Goals{
			TargetFileBytes: extreme("target", 256*mB), TargetMappers: extreme("mappers", 0),
			MaxSplitBytes: extreme("split", 1<<30), MaxFilesPerSplit: extreme("files a split", 80_000),
		}
		verdicts, _ := fromNumbers(t, extreme("files"), extreme("bytes", 0), options, goals)
		checkSound(t, verdicts[0], options.Version.Major())
	})
}

func TestNoStatementsGetNoSettings(t *testing.T) {
	s := newSite()
	verdicts, block := tune.AssessTogether(s.server(), nil, s.goals)
	if len(verdicts)+len(block.Settings)+len(s.assess(t, "")) > 0 || block.DefaultsSuffice {
		t.Errorf("%v, %+v", verdicts, block)
	}
	if verdict := s.last(t, "SET hive.merge.mapfiles=true"); len(verdict.Settings) > 0 {
		t.Errorf("settings for a script without a job: %v", verdict.Settings)
	}
}
