package facts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

func TestLiveWhatAJobReadsAndWrites(t *testing.T) {
	server := filledServer(t)
	execute(t, connect(t, server, nil), "USE dw", "CREATE EXTERNAL TABLE nested (id int)",
		"CREATE VIEW acting AS SELECT id, reflect('java.lang.String', 'valueOf', id) AS name FROM flat",
		"CREATE EXTERNAL TABLE daily (id int) PARTITIONED BY (dt string, region string)",
		"CREATE EXTERNAL TABLE hourly (id int) PARTITIONED BY (kind string, hr int)")
	addFile(t, server, "nested/a", "1\n")
	addFile(t, server, "nested/sub/b", "22\n")
	// Two days have two regions each. The third has one, as a run leaves it that fails half way.
	for _, name := range []string{"2024-01-30/region=a", "2024-01-30/region=b", "2024-01-31/region=a", "2024-01-31/region=b", "2024-02-01/region=a"} {
		addFile(t, server, "daily/dt="+name+"/a", strings.Repeat("1\n", 25))
	}
	for hour := 7; hour <= 11; hour++ {
		addFile(t, server, fmt.Sprintf("hourly/kind=a/hr=%d/a", hour), strings.Repeat("1", hour))
	}
	addFile(t, server, "hourly/kind=b/hr=10/a", "1")
	execute(t, connect(t, server, nil), "MSCK REPAIR TABLE dw.daily", "MSCK REPAIR TABLE dw.hourly")

	in := inspector(t, Options{Engine: conf.MR}, nil)
	logged := server.LogOffset()
	checkFilesRead(t, in)
	checkPartitionsWritten(t, in)
	checkPastRuns(t, in)
	checkShuffleKeys(t, in)
	checkImpliedWrites(t, in)
	checkIdentity(t, in)
	check(t, "jobs run", len(server.Jobs(logged)), 0)
}

const byRegion = intoDst + "SELECT id, region FROM flat"

func lastOf(t *testing.T, in *Source, script string) hive.Statement {
	t.Helper()
	statements := follow(t, in, script)
	return statements[len(statements)-1]
}

func checkFilesRead(t *testing.T, in *Source) {
	const ofFlat, ofDim = "SELECT max(id) FROM flat", "SELECT 1, region, 1 FROM dim;"
	for _, c := range []struct {
		script, reads string
		provisional   bool
	}{
		{"SET mapred.input.dir.recursive=false; SELECT max(id) FROM nested", "nested 0/1/2 listing", false},
		{"SET mapred.input.dir.recursive=true; SELECT max(id) FROM nested", "nested 0/2/5 listing", false},
		{"SET mapred.input.dir.recursive=false; SET hive.execution.engine=tez; SELECT max(id) FROM nested", "nested 0/2/5 listing", false},
		{"INSERT INTO flat " + ofDim + ofFlat, "flat 0/1/200 predicted", true},
		{"INSERT OVERWRITE TABLE flat " + ofDim + ofFlat, "flat 0/0/0 predicted", true},
		{"INSERT INTO vacant SELECT 1, region FROM dim;" + ofFlat, "flat 0/1/200 listing", false},
		{"TRUNCATE TABLE src; SELECT max(id) FROM late", "src 0/0/0 listing", true},
		{"ALTER TABLE flat RENAME TO moved; SELECT max(id) FROM moved", "flat 0/1/200 listing", true},
		{"DROP TABLE dim; CREATE EXTERNAL TABLE dim (region string, zone string); SELECT max(zone) FROM dim", "dim 0/1/30 listing", true},
		{"DROP TABLE dim; CREATE TABLE dim (region string, zone string); SELECT max(zone) FROM dim", "dim 0/0/0 listing", true},
	} {
		s := lastOf(t, in, c.script)
		check(t, c.script, []any{inputsOf(s), s.Provisional}, []any{[]string{c.reads}, c.provisional})
	}
}

func checkPartitionsWritten(t *testing.T, in *Source) {
	const stage = "CREATE TABLE stage (id int, p string);"
	const parted = "CREATE TABLE parted (p string) PARTITIONED BY (k int);"
	given := func(flag int64, of map[string]int64) func(*Options) {
		return func(o *Options) { o.Partitions, o.PartitionsOf = flag, of }
	}
	usual, probing := func(*Options) {}, func(o *Options) { o.Probe = true }
	for _, c := range []struct {
		options      func(*Options)
		script, want string
	}{
		{given(9, map[string]int64{"dst": 7}), "-- hiveset:partitions 4\n" + byRegion, "4 4 4 hiveset:partitions"},
		{given(0, map[string]int64{"dst": 7}), byRegion, "7 7 7 the project file"},
		{given(0, map[string]int64{"dst": 7}), intoDst + "SELECT id, dt FROM src", "3 3 3 source partitions"},
		{given(0, map[string]int64{"dst": 2}), intoDst + "SELECT id, dt FROM src WHERE id > 11", "2 2 2 the project file"},
		{usual, intoDst + "VALUES (1, 'a'), (2, 'b'), (3, 'a')", "2 2 2 constants"},
		{usual, "INSERT INTO dst PARTITION (p) (p, id) VALUES ('a', 1), ('a', 2)", "1 1 1 constants"},
		{usual, stage + "INSERT INTO stage SELECT id, dt FROM late;" + intoDst + "SELECT id, p FROM stage", "2 2 2 source partitions"},
		{usual, stage + "INSERT INTO stage SELECT id, dt FROM src; INSERT OVERWRITE TABLE stage SELECT id, 'x' FROM flat;" +
			intoDst + "SELECT id, p FROM stage", "1 1 1 constants"},
		{usual, stage + "INSERT INTO stage SELECT id, dt FROM late; LOAD DATA INPATH '/in' INTO TABLE stage;" +
			intoDst + "SELECT id, p FROM stage", "unknown"},
		{usual, parted + "INSERT INTO parted PARTITION (k=1) SELECT dt FROM src; INSERT INTO parted PARTITION (k=2) SELECT 'x' FROM flat;" +
			"INSERT OVERWRITE TABLE parted PARTITION (k=1) SELECT 'y' FROM flat;" + intoDst + "SELECT 1, p FROM parted", "2 2 2 constants"},
		// A probe runs nothing of the user's, and nothing that a relay will count again.
		{probing, intoDst + "SELECT id, name FROM acting", "unknown"},
		{probing, intoDst + "SELECT TRANSFORM (id, region) USING 'cat' AS id, p FROM flat", "unknown"},
		{probing, "CREATE TEMPORARY FUNCTION own AS 'a.Own';" + intoDst + "SELECT id, own(region) FROM flat", "unknown"},
		{func(o *Options) { o.Probe, o.ProbeLater = true, true }, "TRUNCATE TABLE dim; ANALYZE TABLE dim COMPUTE STATISTICS;" + byRegion, "unknown"},
	} {
		check(t, c.script, writtenBy(lastOf(t, in.Starting(c.options), c.script)), c.want)
	}
}

func checkPastRuns(t *testing.T, in *Source) {
	// Two runs that agree leave a fifth either way. Each has made 100 bytes of a day's 400.
	s := lastOf(t, in, "INSERT OVERWRITE TABLE daily PARTITION (dt='2024-02-01', region) SELECT id, region FROM src WHERE dt = '2024-02-01'")
	past := s.Inserts[0].History
	check(t, "a day like the last two", []any{writtenBy(s), len(past.Runs), past.Bytes},
		[]any{"2 2 3 history", 2, &hive.Range{Low: 80, Expected: 100, High: 120}})
	for _, run := range past.Runs {
		check(t, "a past day's input", run.InputBytes, 400)
	}

	// Each hour's file has as many bytes as its number. The four runs before today's count, or else the first four.
	for hour, want := range map[int]string{12: "[8 9 10 11]", 11: "[7 8 9 10]", 6: "[7 8 9 10]"} {
		var bytes []int64
		for _, run := range lastOf(t, in, fmt.Sprintf("INSERT OVERWRITE TABLE hourly PARTITION (kind='a', hr=%d) SELECT id FROM flat", hour)).Inserts[0].History.Runs {
			bytes = append(bytes, run.Bytes())
		}
		check(t, fmt.Sprint("runs like that of hour ", hour), fmt.Sprint(bytes), want)
	}
	check(t, "runs that an append may go by", len(lastOf(t, in, "INSERT INTO hourly PARTITION (kind='a', hr=12) SELECT id FROM flat").Inserts[0].History.Runs), 0)
}

func checkShuffleKeys(t *testing.T, in *Source) {
	for large, want := range map[int64]string{0: "[]", 1199: "[dw.src.id]", 1200: "[]"} {
		var keys []string
		s := lastOf(t, in.Starting(func(o *Options) { o.LargeBytes = large }), "SELECT id, region FROM src DISTRIBUTE BY id")
		for _, spread := range s.Job.Spreads {
			keys = append(keys, spread.Key)
		}
		check(t, fmt.Sprint("keys of shuffles over ", large, " bytes"), fmt.Sprint(keys), want)
	}
}

func checkImpliedWrites(t *testing.T, in *Source) {
	const ledger = "SET hive.support.concurrency=true; SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;" +
		"CREATE TABLE ledger (id int, n int) STORED AS ORC TBLPROPERTIES ('transactional'='true');"
	for script, want := range map[string]string{
		"UPDATE ledger SET n = 1":                              "split true, 1 buckets;",
		"SET hive.split.update=false; UPDATE ledger SET n = 1": "split false, 1 buckets;",
		"MERGE INTO ledger l USING flat f ON l.id = f.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (f.id, 1)": "split false, 1 buckets;split false, 0 buckets;",
	} {
		got := ""
		for _, insert := range lastOf(t, in, ledger+script).Inserts {
			got += fmt.Sprintf("split %t, %d buckets;", insert.Split, insert.Table.Buckets)
		}
		check(t, script, got, want)
	}
}

func checkIdentity(t *testing.T, in *Source) {
	identity := func(script string) hive.Identity { return lastOf(t, in, script).Identity }
	first, nextDay := identity(byRegion+" WHERE id > 1"), identity(byRegion+" WHERE id > 2")
	compressed := identity("SET hive.exec.compress.output=true;" + byRegion + " WHERE id > 1")
	check(t, "the same job and plan with another literal", nextDay, first)
	check(t, "the same job, plan when compressed", []bool{compressed.Job == first.Job, compressed.Plan == first.Plan}, []bool{true, false})
}
