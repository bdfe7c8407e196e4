package facts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func check[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func follow(t *testing.T, in *Source, text string) []hive.Statement {
	t.Helper()
	script, err := hql.Read([]byte(text))
	must(t, err)
	found, err := in.Script(t.Context(), Request{File: "load.hql", Script: script})
	statements := found.Statements
	must(t, err)
	return statements
}

func TestVariablesInStatementOrder(t *testing.T) {
	in := Offline(Options{
		HiveVars:  []conf.Pair{{Key: "a", Value: "url"}, {Key: "a", Value: "flag"}},
		HiveConf:  []conf.Pair{{Key: "c", Value: "conf"}},
		LookupEnv: func(name string) (string, bool) { return "env", name == "STAGE" || name == "DB_PASSWORD" },
	})
	var got []string
	for _, s := range follow(t, in, `
		INSERT INTO ${a}_${hivevar:a}_{{ a }} SELECT 1;
		INSERT INTO ${late} SELECT 1;
		SET hivevar:late=${a}_1;
		SET hivevar:a=script;
		INSERT INTO ${late}_${a} SELECT 1;
		INSERT INTO ${hiveconf:c}_${env:STAGE} SELECT 1;
		SET c=changed;
		INSERT INTO ${hiveconf:c} PARTITION (dt) SELECT '${c}', '${env:NONE}', '${env:DB_PASSWORD}';`) {
		got = append(got, strings.TrimSpace(fmt.Sprint(s.Inserts[0].Target, " ", s.Inserts[0].DynamicColumns, " ", s.Gap.Detail)))
		check(t, "kind of gap", s.Gap.Kind == hive.UnresolvedVariable, s.Gap.Detail != "")
	}
	check(t, "targets", got, []string{
		"flag_flag_flag []", "${late} [] ${late}", "flag_1_script []", "conf_env []",
		"changed [dt] ${c}, ${env:NONE}, ${env:DB_PASSWORD}",
	})
}

func TestVariableThatHoldsItself(t *testing.T) {
	script, err := hql.Read([]byte("\nSELECT ${a};"))
	must(t, err)
	_, err = Offline(Options{HiveVars: []conf.Pair{{Key: "a", Value: "x${a}"}}}).Script(t.Context(), Request{File: "load.hql", Script: script})
	if err == nil || !strings.HasPrefix(err.Error(), "load.hql:2: ") {
		t.Errorf("error = %v, want one at load.hql:2", err)
	}
}

func TestSettingsInForce(t *testing.T) {
	const insert = "INSERT INTO t SELECT 1;\n"
	script, err := hql.Read([]byte(insert +
		"SET mapreduce.input.fileinputformat.split.maxsize=200;\n" + insert +
		"mapred.max.split.size=999;\n" + insert + insert +
		"RESET mapred.max.split.size;\n" + insert + // Hive clears a key only under the spelling that set it.
		"RESET mapreduce.input.fileinputformat.split.maxsize;\n" + insert))
	must(t, err)
	tuned := script.Apply([]hql.Edit{{Statement: 4, Block: "SET mapred.max.split.size=300;\n"}})

	var got []string
	for _, s := range follow(t, Offline(Options{HiveConf: []conf.Pair{{Key: "mapred.max.split.size", Value: "100"}}}), string(tuned)) {
		got = append(got, fmt.Sprint(s.Settings.Int(conf.MaxSplit), s.Untuned.Int(conf.MaxSplit), s.Fixed[conf.MaxSplit.Name].Position.Line, len(s.Assignments)))
	}
	check(t, "in force, in force without our block, line that fixes it, SETs just before", got,
		[]string{"100 100 0 0", "200 200 2 1", "300 200 2 1", "300 200 2 0", "300 200 2 0", "256000000 256000000 0 0"})
}

func TestTablesThatTheScriptDefines(t *testing.T) {
	statements := follow(t, Offline(Options{}), `
		USE dw;
		CREATE TABLE model (id int) PARTITIONED BY (dt string, hr int) CLUSTERED BY (id) INTO 8 BUCKETS STORED AS ORC;
		CREATE TABLE other.copy LIKE model;
		INSERT INTO other.copy PARTITION (dt='x', hr) SELECT 1, 2;
		INSERT INTO model SELECT 1, 2, 3;
		DROP TABLE model;
		INSERT INTO model SELECT 1;`)
	first := statements[0].Inserts[0]
	check(t, "the copy", []any{first.Table.Name, first.Table.Format, first.Table.Buckets, first.Static, first.DynamicColumns},
		[]any{"other.copy", hive.ORC, int64(8), []string{"x"}, []string{"hr"}})
	check(t, "columns that no clause names", statements[1].Inserts[0].DynamicColumns, []string{"dt", "hr"})
	check(t, "after DROP", statements[2].Inserts[0].Table, nil)
}

func TestNumbers(t *testing.T) {
	statements, err := Offline(Options{Partitions: 60}).Numbers(1000, 4_000_000)
	must(t, err)
	check(t, "input", inputsOf(statements[0]), []string{" 0/1000/4000000 flags"})
	check(t, "partitions", writtenBy(statements[0]), "60 60 60 --partitions")
}

// inputsOf returns "table partitions/files/bytes origin" for each input.
func inputsOf(s hive.Statement) (inputs []string) {
	if s.Job == nil {
		return []string{"no job: " + s.Gap.Detail}
	}
	for _, input := range s.Job.Inputs {
		files, bytes, origin := input.Totals()
		_, name, _ := strings.Cut(input.Table.Name, ".")
		inputs = append(inputs, fmt.Sprintf("%s %d/%d/%d %s", name, input.PartitionCount(), files, bytes, origin))
	}
	return inputs
}

// writtenBy returns the low, expected and high count of the first insert's partitions, and their evidence.
func writtenBy(s hive.Statement) string {
	insert := s.Inserts[0]
	if insert.Evidence == hive.NoEvidence {
		return "unknown"
	}
	return fmt.Sprint(insert.Partitions.Low, insert.Partitions.Expected, insert.Partitions.High, " ", insert.Evidence)
}
