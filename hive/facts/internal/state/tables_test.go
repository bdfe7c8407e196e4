package state

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
)

func tableOf(t *testing.T, s *State, name string) *hive.Table {
	t.Helper()
	table, err := s.Tables.Get(t.Context(), name)
	must(t, err)
	return table
}

func TestWhatAReaderFindsAfterEarlierWrites(t *testing.T) {
	const (
		flat, parted, external = "CREATE TABLE t (n int);", "CREATE TABLE t (n int) PARTITIONED BY (p int);", "CREATE EXTERNAL TABLE t (n int)"
		load, add              = "LOAD DATA INPATH 'f' INTO TABLE t;", "ALTER TABLE t ADD PARTITION (p=1);"
		into, over             = "INSERT INTO t SELECT 1;", "INSERT OVERWRITE TABLE t SELECT 1;"
	)
	write := func(how, spec string) string { return "INSERT " + how + " TABLE t PARTITION (" + spec + ") SELECT 1;" }
	// Each directory is shown with its partition's values, its origin, and the inserts that fill it.
	for _, c := range []struct{ script, want string }{
		{flat, ""},
		{external + ";", "[]unknown"},
		{flat + load + into + into, "[]unknown []predicted<0 []predicted<1"},
		{flat + load + over, "[]predicted<0"},
		{flat + into + into + over + into, "[]predicted<2 []predicted<3"},
		{flat + load + into + "TRUNCATE TABLE t;", ""},
		{parted + write("INTO", "p=1") + "TRUNCATE TABLE t PARTITION (p=2);", "[1]predicted<0"},
		{parted + write("INTO", "p=1") + write("INTO", "p=2") + write("OVERWRITE", "p=1"), "[1]predicted<2 [2]predicted<1"},
		{parted + write("OVERWRITE", "p") + write("OVERWRITE", "p"), "[]predicted<0? []predicted<1?"},
		{parted + add, "[]unknown"},
		{parted + add + write("INTO", "p=1"), "[1]predicted<0"},
		{external + " PARTITIONED BY (p int);", ""},
		{external + " PARTITIONED BY (p int);" + add + write("INTO", "p=1"), "[]unknown [1]predicted<0"},
		{"CREATE TABLE u (n int); INSERT INTO u SELECT 1; ALTER TABLE u RENAME TO t;", "[]predicted<0"},
	} {
		s := after(t, c.script+"USE default")
		input := &hive.Input{Table: tableOf(t, s, "default.t")}
		s.Tables.ApplyWrites(input)
		var got []string
		for i, directory := range input.Directories {
			got = append(got, fmt.Sprintf("%v%s", input.Partitions[i].Values, directory.Origin))
		}
		for _, fill := range input.Fills {
			got[fill.Directory] += fmt.Sprint("<", fill.Statement, map[bool]string{true: "?"}[fill.Dynamic])
			check(t, c.script+" the insert of a fill is dynamic", fmt.Sprint(fill.Dynamic), s.Tables.InsertOf(fill).Dynamic())
		}
		check(t, c.script, c.want, strings.Join(got, " "))
	}
}

func TestColumnsAsTheScriptLeavesThem(t *testing.T) {
	const create = "CREATE TABLE t (a int, b int, c int);"
	for script, want := range map[string]string{
		"ALTER TABLE t ADD COLUMNS (d string)":                               "a:int b:int c:int d:string",
		"ALTER TABLE t REPLACE COLUMNS (d string)":                           "d:string",
		"ALTER TABLE t CHANGE b d string":                                    "a:int d:string c:int",
		"ALTER TABLE t CHANGE b d string FIRST":                              "d:string a:int c:int",
		"ALTER TABLE t CHANGE a d string AFTER b":                            "b:int d:string c:int",
		"CREATE TABLE IF NOT EXISTS t (d string)":                            "a:int b:int c:int",
		"CREATE TEMPORARY TABLE t (d string)":                                "d:string",
		"CREATE TEMPORARY TABLE t (d string); DROP TABLE t":                  "a:int b:int c:int",
		"CREATE TEMPORARY TABLE t (d string); DROP TABLE t; DROP TABLE t":    "",
		"CREATE TABLE u LIKE t; ALTER TABLE u CHANGE a a string":             "a:int b:int c:int",
		"ALTER TABLE t RENAME TO u; CREATE TABLE t AS SELECT 1 z, * FROM u":  "z: a: b: c:",
		"ALTER TABLE t RENAME TO u; CREATE TABLE t LIKE u; DROP DATABASE de": "a:int b:int c:int",
	} {
		var got []any
		if table := tableOf(t, after(t, create+script), "default.t"); table != nil {
			for _, column := range table.Columns {
				got = append(got, column+":"+table.Types[column])
			}
		}
		check(t, script, want, got...)
	}
}

func TestHowANewTableIsStored(t *testing.T) {
	const (
		acid = "SET hive.create.as.acid=true;SET hive.support.concurrency=true;SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;"
		orc  = "CREATE TABLE t (n int) STORED AS ORC"
	)
	for script, want := range map[string]string{
		acid + orc: "orc acid",
		acid + orc + " TBLPROPERTIES ('transactional'='false')":                                           "orc",
		acid + "SET hive.support.concurrency=false;" + orc:                                                "orc",
		acid + "SET hive.txn.manager=a.DummyTxnManager;" + orc:                                            "orc",
		acid + "SET hive.create.as.external.legacy=true;" + orc:                                           "orc",
		acid + "CREATE TEMPORARY TABLE t (n int) STORED AS ORC":                                           "orc",
		acid + "CREATE TABLE t (n int) CLUSTERED BY (n) SORTED BY (n) INTO 2 BUCKETS STORED AS ORC":       "orc",
		orc + "; ALTER TABLE t SET TBLPROPERTIES ('transactional'='true')":                                "orc acid",
		"SET hive.default.fileformat=ORC;SET hive.default.fileformat.managed=none;CREATE TABLE t (n int)": "orc",
		"CREATE TABLE u (n int) STORED AS ORC; CREATE TABLE t LIKE u STORED AS PARQUET":                   "parquet",
	} {
		table := tableOf(t, after(t, script), "default.t")
		check(t, script, want, table.Format, table.Transactions)
	}
	check(t, "Hive 2 has no such default", "", tableOf(t, run(t, New(catalog.Offline("2.3", nil), Start{}), acid+orc), "default.t").Transactions)
	check(t, "storage that has been altered is not known", "true", tableOf(t, after(t, orc+"; ALTER TABLE t SET SERDE 'a.B'"), "default.t").Storage == nil)

	storage := tableOf(t, after(t, "CREATE TABLE u (n array<int>) ROW FORMAT SERDE 'a.B' TBLPROPERTIES ('skip.header.line.count'='1');"+
		"CREATE TABLE t LIKE u"), "default.t").Storage
	check(t, "a copy's storage", "a.B 1", storage.SerDe, storage.Properties[hive.HeaderLines])

	for script, want := range map[string]string{
		"CREATE TABLE d.t (n int) LOCATION 's3a://own/t'":                               "s3a://own/t",
		"CREATE DATABASE d LOCATION 's3a://base/d'; CREATE TABLE d.t (n int)":           "s3a://base/d",
		"CREATE TABLE d.t (n int)":                                                      "hdfs://nn",
		"SET hive.metastore.warehouse.dir=s3a://all; CREATE TABLE d.t (n int)":          "s3a://all",
		"CREATE DATABASE d LOCATION 's3a://base/d'; CREATE TEMPORARY TABLE d.t (n int)": "",
	} {
		s := after(t, "SET fs.defaultFS=hdfs://nn; SET hive.metastore.warehouse.dir=/warehouse;"+script)
		check(t, script, want, tableOf(t, s, "d.t").Home)
	}
}

func TestWhyATableIsAbsent(t *testing.T) {
	const anew = "d.t does not exist: the script has not created it in its new database"
	for script, want := range map[string]string{
		"USE d; DROP TABLE t":                                          "d.t does not exist: the script has dropped it on line 2",
		"ALTER TABLE d.t RENAME TO d.u":                                "d.t does not exist: the script has renamed it to d.u on line 1",
		"CREATE TABLE d.t (n int); DROP DATABASE d; CREATE DATABASE d": anew,
		"CREATE DATABASE IF NOT EXISTS d":                              "",
		"DROP TABLE d.t; CREATE TABLE d.t (n int)":                     "",
		"DROP TABLE d.t; !sql CREATE TABLE d.t (n int)":                "",
		"DROP TABLE d.t; CREATE TABLE u LIKE unknown":                  "",
	} {
		check(t, script, want, after(t, script).Tables.Absence("d.t").Detail)
	}
	for script, want := range map[string]string{
		"USE d": "false d", "CREATE DATABASE d": "true d", "DROP DATABASE d": "false", "DROP DATABASE d; CREATE DATABASE d": "true",
	} {
		databases := after(t, script).Databases
		has, err := databases.Has(t.Context(), "d")
		must(t, err)
		check(t, script+": known to exist, where the server compiles", want, has, databases.Anywhere(catalog.Scope{Database: "d"}).Database)
	}
}

func TestTablesThatOutlastASession(t *testing.T) {
	created := after(t, "CREATE TABLE a (n int); CREATE TABLE b (n int); CREATE TEMPORARY TABLE c (n int); CREATE VIEW v AS SELECT 1;"+
		"DROP TABLE a; ALTER TABLE b RENAME TO kept").Tables.Created()
	if len(created) != 1 {
		t.Fatalf("%d tables, want 1", len(created))
	}
	next := after(t, "USE default")
	must(t, next.Tables.Inherit(t.Context(), created))
	input := &hive.Input{Table: tableOf(t, next, "default.kept")}
	next.Tables.ApplyWrites(input)
	_, _, origin := input.Totals()
	check(t, "in the next session", "[n] unknown true", input.Table.Columns, origin, next.Tables.Own("default.kept").Inherited)
}

func TestOnlyWhatBearsOnStorageChangesIt(t *testing.T) {
	const create = "CREATE TABLE t (n int) TBLPROPERTIES ('skip.header.line.count'='1'); ALTER TABLE t "
	for change, want := range map[string]string{
		"SET TBLPROPERTIES ('team'='sales')":                          "map[skip.header.line.count:1]",
		"ADD COLUMNS (s string)":                                      "map[skip.header.line.count:1]",
		"CHANGE n n array<int>":                                       "map[skip.header.line.count:1]",
		"SET TBLPROPERTIES ('skip.footer.line.count'='2')":            "map[skip.footer.line.count:2 skip.header.line.count:1]",
		"UNSET TBLPROPERTIES IF EXISTS ('skip.header.line.count')":    "map[]",
		"SET TBLPROPERTIES ('${key}'='1')":                            "unknown",
		"SET TBLPROPERTIES ('storage_handler'='com.example.Handler')": "unknown",
		"SET FILEFORMAT ORC":                                          "unknown",
	} {
		got := "unknown"
		if storage := tableOf(t, after(t, create+change), "default.t").Storage; storage != nil {
			got = fmt.Sprint(storage.Properties)
		}
		check(t, change, want, got)
	}
}
