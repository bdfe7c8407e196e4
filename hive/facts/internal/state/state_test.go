package state

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// check compares values as they print.
func check(t *testing.T, what, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("%s:\n got %s\nwant %s", what, text, want)
	}
}

// after returns the state that some statements leave on Hive 3.
func after(t *testing.T, script string) *State {
	return run(t, New(catalog.Offline("3.1", nil), Start{}), script)
}

// run numbers the statements as lines, and the inserts among them from 0.
func run(t *testing.T, s *State, script string) *State {
	t.Helper()
	jobs := 0
	for i, text := range strings.Split(script, ";") {
		switch command := hql.Parse(strings.TrimSpace(text)); command.Kind {
		case hql.Set, hql.BareSetting:
			if own, ok := s.Session.Set(hql.Statement{}, command, !strings.Contains(text, "${")); ok {
				s.Session.Assign(own)
			}
		case hql.Query:
			inserts, err := s.Tables.Inserts(t.Context(), command)
			must(t, err)
			s.Tables.NoteWrites(jobs, &hive.Statement{Command: command, Inserts: inserts}, make([]Trace, len(inserts)))
			jobs++
		default:
			must(t, s.Apply(t.Context(), command, i+1))
		}
	}
	return s
}

func TestWhatLeavesALaterStatementProvisional(t *testing.T) {
	for script, want := range map[string]string{
		"USE default":                             "false false",
		"INSERT INTO other SELECT 1":              "false false",
		"INSERT INTO t SELECT 1":                  "true false",
		"INSERT INTO under_view SELECT 1":         "true false",
		"ALTER TABLE t DROP PARTITION (p=1)":      "true false",
		"ALTER TABLE t SET FILEFORMAT ORC":        "true false",
		"INSERT OVERWRITE DIRECTORY 'd' SELECT 1": "true true",
		"dfs -ls /d":                              "false true",
		"dfs -rm /d; dfs -ls /d":                  "true true",
		"!sh touch d":                             "true true",
		"!sql SELECT 1":                           "true true",
	} {
		s := after(t, script)
		job := &hive.Job{Inputs: []*hive.Input{{Table: &hive.Table{Name: "default.under_view"}}}}
		check(t, script+": provisional, may have moved files", want,
			s.Provisional(&hive.Statement{Command: hql.Parse("SELECT * FROM t"), Job: job}), s.Doubts.MovesFiles)
	}
	for kind, want := range map[hive.GapKind]string{
		hive.NeedsFunction: "true", hive.ReadsScriptTable: "true", hive.Undecided: "true", hive.Rejected: "false", hive.NotModelled: "false",
	} {
		check(t, fmt.Sprint("gap ", kind), want, after(t, "USE a").Provisional(&hive.Statement{Gap: hive.Gap{Kind: kind}}))
	}
}

func TestDoubtsLast(t *testing.T) {
	check(t, "a jar, a file", "true false", after(t, "ADD JAR a; ADD FILE b").Doubts.AddsJars, after(t, "ADD FILE b").Doubts.AddsJars)
	check(t, "the first that is unread", "the command !sql", after(t, "!sql a; !call b").Doubts.Unread.File)
}

func TestFunctionsAndMacros(t *testing.T) {
	const create = "CREATE TEMPORARY FUNCTION lower AS 'a.Lower'"
	for script, want := range map[string]string{
		"USE a": "false false", create: "true true", create + "; DROP TEMPORARY FUNCTION lower": "false false",
	} {
		f := after(t, script).Functions
		check(t, script+": lacking, a user's", want, f.Has("lower"), !f.IsFamiliar("lower"))
	}

	class := after(t, "ADD JAR /a.jar b.jar; ADD FILE c; CREATE FUNCTION d.f AS 'x.F' USING JAR 'file:///e.jar', FILE 'g'; ADD JAR h").Functions.ClassOf("d.f")
	check(t, "the class, and the jars before it", "{x.F [/a.jar b.jar file:///e.jar]}", class)

	var client Functions
	client.Create(hql.Parse(create))
	client.Create(hql.Parse("CREATE TEMPORARY MACRO twice(n int) 2 * n"))
	f := client.inherited(true)
	check(t, "a client's: lacking, a user's", "false true", f.Has("lower"), !f.IsFamiliar("lower"))
	expands := func(f *Functions) bool { return !strings.Contains(f.Expand("SELECT twice(a) FROM t"), "twice") }
	check(t, "a macro is written out, or counts as a function", "true false", expands(f), expands(client.inherited(false)))
	f.drop("twice")
	check(t, "once dropped, and in the next script", "false true", expands(f), expands(client.inherited(true)))
}

func TestANewConnectionStartsAgain(t *testing.T) {
	start := Start{Database: "DW", Settings: []conf.Pair{{Key: "a", Value: "given"}}, Variables: []conf.Pair{{Key: "v", Value: "given"}}}
	const changes = "USE other; SET a=own; SET hivevar:v=own; SET mapred.reduce.tasks=3"
	for script, want := range map[string]string{changes: "other own own 1", changes + "; !reconnect": "dw given given 0"} {
		s := run(t, New(catalog.Offline("3.1", nil), start), script).Session
		variable, _ := s.Defined("", "v")
		check(t, script, want, s.Database(), s.Value(t.Context(), "a"), variable, len(s.InForce().Fixed))
	}
}

func TestWhichSettingsReachAPlan(t *testing.T) {
	for script, want := range map[string]string{
		"SET hive.auto.convert.join=false":                                "map[hive.auto.convert.join:false]",
		"SET hiveconf:hive.a=1":                                           "map[hive.a:1]",
		"SET mapreduce.map.memory.mb=4096":                                "map[]",
		"SET hive.a=${unknown}":                                           "map[]",
		"SET hive.a=${unknown}; SET hive.a=1":                             "map[hive.a:1]",
		"SET system:a=1; SET hivevar:b=1; SET hive.a=\xff":                "map[]",
		"hive.auto.convert.join=false":                                    "map[]",
		"SET hive.a=1; SET mapred.b=1; SET tez.c=1; SET d=1; RESET":       "map[d:1 tez.c:1]",
		"SET hive.a=1; SET hive.b=1; RESET hive.a":                        "map[hive.b:1]",
		"SET mapred.b=1; RESET -d mapred.b":                               "map[mapred.b:1]",
		"SET hive.groupby.skewindata=1; RESET -d hive.groupby.skewindata": "map[hive.groupby.skewindata:false]",
	} {
		check(t, script, want, after(t, script).Session.Scope().Settings)
	}
	s := after(t, "USE a").Session
	check(t, "a SET that the server refuses", "false map[]",
		s.Assign(hive.Assignment{Pair: conf.Pair{Key: "hive.a", Value: "1"}, Rejection: "no"}), s.Scope().Settings)
	check(t, "without strict checks", "map[hive.mapred.mode:nonstrict hive.strict.checks.no.partition.filter:false]", s.Lenient(s.Scope()).Settings)

	s = run(t, New(catalog.Offline("3.1", nil), Start{Engine: conf.Tez}), "SET hive.execution.engine=mr; RESET").Session
	check(t, "the engine that stands for the server's", "tez", s.InForce().Untuned.Engine())
}

func TestKeysThatWereGivenAValue(t *testing.T) {
	const key = "hive.merge.size.per.task"
	for script, want := range map[string]string{
		"SET a=1": "", "SET " + key + "=1; SET " + key + "=2": key, "RESET " + key: key, "RESET -d " + key: key, "RESET tez.grouping.min-size": "",
	} {
		s := after(t, "USE a")
		check(t, "at the start", fmt.Sprint(len(conf.Tunable)), len(s.Session.TakeReassigned()))
		var names []any
		for _, key := range run(t, s, script).Session.TakeReassigned() {
			names = append(names, key.Name)
		}
		check(t, script, want, names...)
	}
}

func TestSubmission(t *testing.T) {
	const tez, yarn = "SET hive.execution.engine=tez;", "SET mapreduce.framework.name=yarn;"
	for script, want := range map[string]string{
		"SET mapred.job.queue.name=old;SET mapreduce.map.memory.mb=-1":                     "old 1536 1024 false",
		"SET mapred.job.queue.name=old;SET mapreduce.job.queuename=q;SET tez.queue.name=t": "q 1536 1024 false",
		yarn + "SET yarn.app.mapreduce.am.resource.mb=3;SET mapreduce.map.memory.mb=5":     "3 5 true",
		yarn + "SET hive.exec.mode.local.auto=TRUE":                                        "1536 1024 false",
		yarn + "SET mapreduce.job.ubertask.enable=true":                                    "1536 1024 false",
		yarn + "SET hive.execution.engine=spark":                                           "1536 1024 false",
		yarn + tez + "SET mapreduce.job.queuename=q;SET mapreduce.map.memory.mb=5":         "q 1024 5 false",
		tez + "SET mapreduce.job.queuename=q;SET tez.queue.name=t":                         "t 1024 1024 false",
		tez + "SET tez.am.resource.memory.mb=3;SET hive.tez.container.size=7":              "3 7 false",
	} {
		s := after(t, script).Session
		got := s.Submission(t.Context(), s.InForce().Untuned)
		check(t, script+": queue, master, task, own JVMs", want, got.Queue, got.MasterMB, got.TaskMB, got.OwnJVMs)
	}
}

func TestMemoryThatTheScriptSharesOut(t *testing.T) {
	const tez = "SET hive.execution.engine=tez;"
	for _, c := range []struct{ script, want string }{
		{"SET a=1", "[]"},
		{"SET hive.execution.engine=spark;SET mapreduce.map.memory.mb=5", "[]"},
		{"SET io.sort.mb=9", "[{{mapreduce.map.memory.mb 1024} { 0} {io.sort.mb 9} false}]"},
		{"SET mapreduce.reduce.java.opts=-Xmx1g -Xmx2g", "[{{mapreduce.reduce.memory.mb 1024} {mapreduce.reduce.java.opts 2048} { 0} true}]"},
		{"SET mapred.child.java.opts=-Xmx3m;SET mapreduce.map.java.opts=-server",
			"[{{mapreduce.map.memory.mb 1024} {mapreduce.map.java.opts 0} {mapreduce.task.io.sort.mb 0} false} " +
				"{{mapreduce.reduce.memory.mb 1024} {mapred.child.java.opts 3} { 0} true}]"},
		{tez + "SET mapreduce.map.java.opts=-Xmx4096k",
			"[{{mapreduce.map.memory.mb 1024} {mapreduce.map.java.opts 4} {tez.runtime.io.sort.mb 0} false}]"},
		{tez + "SET hive.tez.container.size=7;SET hive.tez.java.opts=-Xmx2097152;SET mapreduce.map.java.opts=-Xmx4m;SET tez.runtime.io.sort.mb=1",
			"[{{hive.tez.container.size 7} {hive.tez.java.opts 2} {tez.runtime.io.sort.mb 1} false}]"},
	} {
		s := after(t, c.script).Session
		check(t, c.script, c.want, s.Resources(t.Context(), s.InForce().Untuned).Tasks)
	}
	s := after(t, "SET mapreduce.jobtracker.split.metainfo.maxsize=8").Session
	check(t, "split metadata", "{mapreduce.jobtracker.split.metainfo.maxsize 8}", s.Resources(t.Context(), s.InForce().Untuned).SplitMetadata)
}
