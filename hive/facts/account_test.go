package facts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func offline(t *testing.T, options Options, text string) hive.Script {
	t.Helper()
	script, err := hql.Read([]byte(text))
	must(t, err)
	found, err := Offline(options).Script(t.Context(), Request{File: "load.hql", Script: script})
	must(t, err)
	return found
}

func TestFaultsThatTheScriptAloneShows(t *testing.T) {
	const made, noDatabase = "CREATE TABLE t (a int, b int) PARTITIONED BY (p int);", "the script has dropped the database d"
	for script, want := range map[string]string{
		made + "CREATE TABLE t (a int)":                                                "default.t exists already",
		made + "CREATE TABLE t AS SELECT 1":                                            "default.t exists already",
		made + "CREATE TABLE IF NOT EXISTS t (a int)":                                  "",
		made + "CREATE TEMPORARY TABLE t (a int)":                                      "",
		made + "SOURCE unread; CREATE TABLE t (a int)":                                 "",
		made + "DROP TABLE ${which}; CREATE TABLE t (a int)":                           "",
		made + "CREATE TABLE u (a int); ALTER TABLE u RENAME TO t":                     "default.t exists already",
		"CREATE TEMPORARY TABLE t (a int); CREATE TEMPORARY TABLE t (a int)":           "default.t exists already",
		made + "ALTER TABLE t ADD PARTITION (q=1)":                                     "q is not a partition column of default.t",
		made + "ALTER TABLE t ADD PARTITION (p=1)":                                     "",
		made + "ALTER TABLE t CHANGE c d int":                                          "default.t has no column c",
		made + "ALTER TABLE t CHANGE a d int AFTER c":                                  "default.t has no column c",
		made + "ALTER TABLE t CHANGE a b int":                                          "default.t would have two columns named b",
		made + "ALTER TABLE t ADD COLUMNS (p int)":                                     "default.t would have two columns named p",
		"DROP TABLE t; TRUNCATE TABLE t":                                               "default.t does not exist: the script has dropped it on line 1",
		"DROP TABLE t; CREATE TABLE u LIKE t":                                          "default.t does not exist: the script has dropped it on line 1",
		"DROP TABLE t; INSERT INTO t SELECT 1":                                         "default.t does not exist: the script has dropped it on line 1",
		"DROP TABLE t; INSERT INTO u SELECT * FROM t":                                  "default.t does not exist: the script has dropped it on line 1",
		"DROP TABLE t; DROP TABLE t":                                                   "",
		"DROP TABLE t; IMPORT TABLE t FROM 'd'; SELECT * FROM t":                       "",
		"DROP TABLE t; ${statement}; SELECT * FROM t":                                  "",
		"DROP TABLE t; CREATE TABLE ${which} AS SELECT 1; SELECT * FROM t":             "",
		"DROP DATABASE d; USE d":                                                       noDatabase,
		"DROP DATABASE d; DROP DATABASE d":                                             noDatabase,
		"DROP DATABASE d; CREATE TABLE d.t (a int)":                                    noDatabase,
		"DROP DATABASE d; DROP DATABASE IF EXISTS d; CREATE DATABASE d; USE d":         "",
		"CREATE DATABASE d; CREATE DATABASE IF NOT EXISTS d; CREATE DATABASE d; USE d": "the database d exists already",
	} {
		var got []string
		for _, s := range offline(t, Options{}, script).Statements {
			for _, fault := range s.Faults {
				got = append(got, fault.Detail)
			}
		}
		check(t, script, strings.Join(got, "; "), want)
	}
}

func TestHowFarEachStatementWasAssessed(t *testing.T) {
	found := offline(t, Options{}, `SET a=1; ADD JAR a; DROP TABLE t; TRUNCATE TABLE t; SELECT 1; SELECT ${a}; DROP TABLE ${a};
		CREATE TABLE u (a int); CREATE TABLE IF NOT EXISTS u AS SELECT 1; ANALYZE TABLE u COMPUTE STATISTICS;`)
	check(t, "offline", found.Omissions, []hive.Omission{
		hive.ForNoServer, hive.ForActing, hive.ForNoServer, hive.NothingOmitted, hive.ForNoServer, hive.ForNoValue, hive.ForNoValue,
		hive.ForNoServer, hive.NothingOmitted, hive.ForNoServer,
	})

	dynamic := func(evidence hive.Evidence) []hive.Insert {
		return []hive.Insert{{DynamicColumns: []string{"p"}, Evidence: evidence}}
	}
	for i, c := range []struct {
		hive.Statement
		want hive.Omission
	}{
		{hive.Statement{Gap: hive.Gap{Kind: hive.Rejected}, Inserts: dynamic("")}, hive.NothingOmitted},
		{hive.Statement{Gap: hive.Gap{Kind: hive.Undecided}}, hive.ForNoVerdict},
		{hive.Statement{Gap: hive.Gap{Kind: hive.NotModelled}}, hive.ForNoPlan},
		{hive.Statement{Job: &hive.Job{}, Inserts: dynamic("")}, hive.ForNoCount},
		{hive.Statement{Job: &hive.Job{}, Inserts: dynamic("hint: any")}, hive.ForNoCount},
		{hive.Statement{Job: &hive.Job{}, Inserts: dynamic(hive.ByFlag)}, hive.NothingOmitted},
	} {
		check(t, fmt.Sprint("job ", i), omissionOf(&c.Statement), c.want)
	}
}

func TestWhatARunFileLeavesToTheScript(t *testing.T) {
	for file, want := range map[string]string{
		"SET a=1;":                   "2 sets, 0 faults, provisional false, unread ",
		"INSERT INTO t SELECT 1;":    "2 sets, 0 faults, provisional true, unread ",
		"INSERT INTO u SELECT 1;":    "2 sets, 0 faults, provisional false, unread ",
		"ALTER TABLE u CONCATENATE;": "2 sets, 1 faults, provisional true, unread ",
		"${statement};":              "2 sets, 0 faults, provisional true, unread f",
		"hive.merge.mapfiles=true;":  "2 sets, 0 faults, provisional true, unread f",
		"SOURCE ${which};":           "2 sets, 0 faults, provisional true, unread ${which}",
		"CREATE TABLE u (a int); DROP DATABASE d; USE d; USE default;": "2 sets, 0 faults, provisional false, unread ",
	} {
		statements := offline(t, Options{ReadFile: reading(map[string]string{"f": file})}, "SET b=1; SOURCE f; SET c=1; SELECT * FROM t;").Statements
		var sets, faults int
		for _, s := range statements {
			sets, faults = sets+len(s.Assignments), faults+len(s.Faults)
		}
		last := statements[len(statements)-1]
		check(t, file, fmt.Sprintf("%d sets, %d faults, provisional %t, unread %s", sets, faults, last.Provisional, last.Unread.File), want)
	}
	alone := offline(t, Options{InitFiles: []string{"gone"}}, "USE a;").Statements
	check(t, "an unread init file is reported without a job", len(alone) == 1 && alone[0].Unread.First, true)
}

func TestWhatASetMayHaveMeant(t *testing.T) {
	const codec, snappy = "mapreduce.output.fileoutputformat.compress.codec=", "org.apache.hadoop.io.compress.SnappyCodec"
	for setting, want := range map[string]string{
		"hive.merge.mapfilez=true":                                        "hive.merge.mapfiles",
		"hive.merge.mapfiles=true":                                        "",
		codec + snappy:                                                    "",
		codec + "org.apache.hadoop.io.SnappyCodec":                        snappy,
		codec + strings.Replace(snappy, "pp", "p", 1):                     snappy,
		codec + "com.example.SnappyCodec":                                 "",
		"hive.txn.manager=org.apache.hadoop.hive.ql.DbTxnManager":         "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
		"hive.tez.input.format=org.apache.hadoop.hive.io.HiveInputFormat": conf.PlainInputFormat,
	} {
		set := offline(t, Options{}, "SET "+setting+";").Statements[0].Assignments[0]
		check(t, setting, set.MeantKey+set.MeantValue, want)
	}
}

func TestWhichOfAClientsSettingsAreItsOwn(t *testing.T) {
	const set = "SET hiveconf:mapred.reduce.tasks=1"
	for script, want := range map[string]string{
		set:                                "mapred.reduce.tasks=7",
		"SET mapred.reduce.tasks;SET a=1":  "",
		set + ";RESET":                     "",
		set + ";RESET mapred.reduce.tasks": "",
		set + ";RESET hive.merge.mapfiles": "mapred.reduce.tasks=7",
	} {
		var session Session
		for text := range strings.SplitSeq(script, ";") {
			session.Note(hql.Parse(text))
		}
		got := ""
		for _, own := range session.assignments(conf.Values{conf.Reducers.Name: "7"}) {
			got += own.Key + "=" + own.Value
		}
		check(t, script, got, want)
	}
}

func TestWhichPartitionsAWriteMayHaveMade(t *testing.T) {
	statements := offline(t, Options{}, "INSERT INTO t PARTITION (hr='07', p) SELECT 1, 2; INSERT OVERWRITE TABLE t PARTITION (hr=1) SELECT 1;").Statements
	statements[0].Inserts[0].Table, statements[1].Inserts[0].Table = &hive.Table{}, &hive.Table{}
	into, over := writeOf(&statements[0], 0), writeOf(&statements[1], 0)
	check(t, "appends, dynamic", []bool{into.Appends, into.Dynamic, over.Appends, over.Dynamic}, []bool{true, true, false, false})
	for name, want := range map[string]bool{"07/a": true, "7/a": true, "8/a": false, "07": false, "07/a/b": false} {
		check(t, name, into.Fits(strings.Split(name, "/")), want)
	}
}
