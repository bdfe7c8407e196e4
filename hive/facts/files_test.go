package facts

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func reading(files map[string]string) func(string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		text, ok := files[name]
		if !ok {
			return nil, &fs.PathError{Path: name, Err: fs.ErrNotExist}
		}
		return []byte(text), nil
	}
}

func TestFilesThatSetUpTheSessionAreFollowed(t *testing.T) {
	const insert = "INSERT INTO ${db}.t SELECT 1;\n"
	options := Options{InitFiles: []string{"init"}, ReadFile: reading(map[string]string{
		"init":     "\uFEFFSET hivevar:db=dw;\r\nSET hive.exec.max.created.files=1;\r\n",
		"dw.hql":   "SOURCE inner;",
		"inner":    "-- hiveset:begin v1\nSET hive.exec.max.created.files=2;\n-- hiveset:end\n",
		"with job": "SET hive.exec.max.created.files=3; INSERT INTO u SELECT 1;",
	})}
	var got []string
	for _, s := range follow(t, Offline(options), insert+"SOURCE ${db}.hql;\n"+insert+"!run 'with job'\n"+insert+"source gone;\n"+insert) {
		got = append(got, fmt.Sprint(s.Position.Line, " ", s.Untuned.Int(conf.MaxCreatedFiles), " ", s.Fixed[conf.MaxCreatedFiles.Name].From, " ", s.Unread))
	}
	check(t, "line, cap, its file, and what is unread", got, []string{
		"1 1 init {  false}", "3 2 inner {  false}", "4 2 inner {  false}", "5 3 with job {  false}",
		"6 3 with job {gone file does not exist true}", "7 3 with job {gone file does not exist false}",
	})
}

func TestScriptsPastALimitAreRefused(t *testing.T) {
	doubling := "SET hivevar:v0=" + strings.Repeat("a", 1024) + ";"
	for i := range 11 {
		doubling += fmt.Sprintf("SET hivevar:v%d=${v%d}${v%[2]d};", i+1, i)
	}
	files := map[string]string{"self": "SOURCE self;", "many": strings.Repeat("SET a=1;", 1000), "large": "SELECT '" + strings.Repeat("a", 1<<20) + "'"}
	for text, want := range map[string]string{
		doubling + strings.Repeat("SELECT ${v11}1;", 3):                                                                  "variables expand past the size limit",
		"CREATE TABLE t (" + strings.Repeat("c INT, ", 100_000) + "d INT);" + strings.Repeat("ALTER TABLE t TOUCH;", 21): "ALTERs of the script",
		"SET hivevar:a=" + strings.Repeat("1,", 500_000) + ";" + strings.Repeat("SELECT ${a};", 4):                       "4,000,000 words",
		"SOURCE self;":                      "does self run itself?",
		strings.Repeat("SOURCE many;", 100): "100,000 statements",
		strings.Repeat("SOURCE large;", 65): "size limit of 64 MiB",
	} {
		script, err := hql.Read([]byte(text))
		must(t, err)
		_, err = Offline(Options{ReadFile: reading(files)}).Script(t.Context(), Request{File: "load.hql", Script: script})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: error = %v, want %q", text, err, want)
		}
	}
	check(t, "statements under the limit", len(follow(t, Offline(Options{}), doubling+"SELECT ${v11}1;")), 1)
}

func TestOnHiveResetClearsWhatHiveClears(t *testing.T) {
	const sets = `SET tez.grouping.min-size=7; SET mapred.max.split.size=7; SET hive.merge.size.per.task=7; SET hive.mapred.mode=nonstrict;
		SET mapred.input.dir.recursive=true; SET hive.tez.container.size=7; SET mapreduce.job.reduces=7;`
	keys := []*conf.Key{conf.GroupMinSize, conf.MaxSplit, conf.MergeSize, conf.MapredMode, conf.RecursiveInput, conf.ContainerMemory, conf.Reducers}
	server := filledServer(t)
	for _, reset := range []string{
		"RESET", "RESET tez.grouping.min-size mapred.max.split.size mapred.reduce.tasks hive.tez.container.size", "RESET -d hive.tez.container.size",
	} {
		text, session := sets+reset+"; DELETE FROM t;", connect(t, server, nil)
		for statement := range strings.SplitSeq(sets+reset, ";") {
			execute(t, session, strings.TrimSpace(statement)) // Hive 2 misreads a SET after white space, which Beeline trims.
		}
		var want []string
		for _, key := range keys {
			_, value, _ := strings.Cut(execute(t, session, "SET "+key.Name)[0], "=")
			want = append(want, value)
		}
		for name, in := range map[string]*Source{"live": inspector(t, Options{}, nil), "offline": Offline(Options{})} {
			settings := follow(t, in, text)[0].Untuned
			for i, key := range keys {
				if name == "live" || key != conf.ContainerMemory { // Its value is the test server's own.
					check(t, name+": "+reset+": "+key.Name, settings.Text(key), want[i])
				}
			}
		}
	}
}
