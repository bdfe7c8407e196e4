package facts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// loaded returns a source whose snapshot holds a start and one refused setting, and no table.
func loaded(t *testing.T, revision int, options Options) *Source {
	t.Helper()
	in, err := Load(strings.NewReader(fmt.Sprintf(`{"hiveset_snapshot": 1, "revision": %d, "server": {"version": "3.1.3", "settings": {"a": ""}},
		"start": {"database": "recorded"}, "settings": {"hive.a %s": {"rejected": {"message": "not in list of params"}}}}`,
		revision, hive.Digest("1"))), true, options)
	must(t, err)
	return in
}

func TestWhichVariablesAreLeftWithoutAValue(t *testing.T) {
	given := []conf.Pair{{Key: "a", Value: "1"}}
	for _, c := range []struct {
		Options
		script, want string
	}{
		{Options{HiveVars: given}, "SELECT ${a}", ""},
		{Options{HiveVars: given, Unknown: []string{"a"}}, "SELECT ${a}", "${a}"},
		{Options{HiveVars: given, Unknown: []string{"a"}}, "SELECT ${hivevar:a}", ""},
		{Options{}, "SET system:a=1; SELECT ${system:a}, ${system:b}", "${system:b}"},
		{Options{}, "USE ${db}; SELECT 1", "${db}"},
		{Options{}, "SET hivevar:ds=1; SELECT '{{ ds }}'", "{{ ds }}"},
		{Options{PlainLiterals: true}, "SELECT '{{ ds }}'", ""},
		{Options{}, "SELECT '{{ greeting }}'", ""},
	} {
		check(t, c.script, lastOf(t, Offline(c.Options), c.script).Gap.Detail, c.want)
	}

	env := Options{LookupEnv: func(name string) (string, bool) { return "1", name == "A" }}
	const script = "SELECT ${env:A}, ${env:A}, ${env:B}"
	check(t, "from our environment, not the server's", lastOf(t, loaded(t, 2, env), script).ClientVariables, []string{"A"})
	check(t, "where there is no server", lastOf(t, Offline(env), script).ClientVariables, nil)
}

func TestOnlyBeelineIsHeldToTheServersListOfKeys(t *testing.T) {
	for _, cli := range []bool{false, true} {
		set := lastOf(t, loaded(t, 2, Options{HiveCLI: cli}), "SET hive.a=1").Assignments[0]
		check(t, "a SET is taken", set.Rejection == "", cli)
		_, err := loaded(t, 2, Options{HiveCLI: cli, HiveConf: []conf.Pair{{Key: "hive.a", Value: "1"}}}).Numbers(1, 1)
		setting, bad := BadRequest(err)
		check(t, "a session starts with it", []bool{err == nil, !bad, setting != "hive.a"}, []bool{cli, cli, cli})
	}
}

func TestWhatASnapshotDecidesOfASession(t *testing.T) {
	database := func(options Options) string { return loaded(t, 2, options).options.Database }
	check(t, "the database", []string{database(Options{}), database(Options{Database: "given"})}, []string{"recorded", "given"})

	files := Options{ReadFile: reading(map[string]string{"f": "SET a=1;"})}
	for revision, want := range []string{"f", ""} {
		check(t, "a file that it was made without", lastOf(t, loaded(t, revision, files), "SOURCE f; SELECT ${b}").Unread.File, want)
	}
}

func TestOneScriptsStartDoesNotReachAnother(t *testing.T) {
	in := Offline(Options{InitFiles: make([]string, 0, 1)})
	with := func(file string) *Source {
		return in.Starting(func(o *Options) { o.InitFiles = append(o.InitFiles, file) })
	}
	first, second := with("first"), with("second")
	check(t, "init files", [][]string{in.options.InitFiles, first.options.InitFiles, second.options.InitFiles}, [][]string{nil, {"first"}, {"second"}})
}

func TestConcatenateOfATransactionalTableIsACompaction(t *testing.T) {
	for _, c := range []struct {
		version       hive.Version
		transactional string
		want          bool
	}{{"3.1", "true", false}, {"3.1", "false", true}, {"2.3", "true", true}} {
		script := "CREATE TABLE t (n int) STORED AS ORC TBLPROPERTIES ('transactional'='" + c.transactional + "'); ALTER TABLE t CONCATENATE"
		check(t, fmt.Sprint(c), lastOf(t, Offline(Options{Version: c.version}), script).Command.Concatenates, c.want)
	}
}
