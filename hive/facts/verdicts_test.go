package facts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// lastGap returns that of a script's last job, or else that of its last fault.
func lastGap(statements []hive.Statement) hive.Gap {
	if len(statements) == 0 {
		return hive.Gap{}
	}
	s := statements[len(statements)-1]
	if s.Index == hive.NoIndex && len(s.Faults) > 0 {
		return s.Faults[len(s.Faults)-1].Gap
	}
	return s.Gap
}

func TestLiveVerdictsOnWhatTheServerHasNotSeen(t *testing.T) {
	const (
		plain  = "CREATE TABLE plain (id int, region string);"
		parted = "CREATE TABLE parted (id int) PARTITIONED BY (a string, b string);"
		ledger = "CREATE TABLE ledger (id int) STORED AS ORC TBLPROPERTIES ('transactional'='true');"
	)
	in := inspector(t, Options{}, nil)
	for _, c := range []struct {
		script string
		kind   hive.GapKind
		detail string
	}{
		{plain + "INSERT INTO plain SELECT id, NULL FROM flat", hive.NoGap, ""},
		{plain + "INSERT INTO plain SELECT id FROM flat", hive.Rejected, "dw.plain takes 2 columns, and the statement gives 1"},
		{plain + "INSERT INTO plain (id) SELECT id, region FROM flat", hive.Rejected, "dw.plain takes 1 column, and the statement gives 2"},
		{plain + "INSERT INTO plain (zone) SELECT id FROM flat", hive.Rejected, "dw.plain has no column zone"},
		{plain + "INSERT INTO plain SELECT array(id), region FROM flat", hive.Rejected, "is int, and the statement gives array<int>"},
		{plain + "INSERT INTO plain PARTITION (p='x') SELECT id, region FROM flat", hive.Rejected, "p is not a partition column"},
		{plain + "INSERT INTO plain VALUES (1, 'a'), (2)", hive.Rejected, "row 2 of VALUES has 1 values, and the first has 2"},
		{plain + "INSERT INTO plain VALUES (1)", hive.Rejected, "dw.plain takes 2 columns, and the statement gives 1"},
		{plain + "SELECT max(amount) FROM plain", hive.Rejected, "Error 10004"},
		{plain + "SELECT max(INPUT__FILE__NAME) FROM plain", hive.ReadsScriptTable, "a table"},
		{plain + "CREATE VIEW v AS SELECT amount FROM plain", hive.Rejected, "Error 10004"},
		{plain + "CREATE VIEW v AS SELECT id FROM plain; INSERT INTO v SELECT id FROM flat", hive.Rejected, "dw.v is a view"},
		{plain + "ALTER TABLE plain ADD COLUMNS (zone string)", hive.NoGap, ""},
		{plain + "ALTER TABLE plain ADD COLUMS (zone string)", hive.Rejected, "ParseException"},
		{plain + "UPDATE plain SET id = 1", hive.Rejected, "dw.plain is not a full ACID table"},
		{parted + "INSERT INTO parted PARTITION (a='x', b) SELECT id, region FROM flat", hive.NoGap, ""},
		{parted + "INSERT INTO parted PARTITION (a, b='x') SELECT id, region FROM flat", hive.Rejected, "column b of dw.parted comes after a dynamic one"},
		{ledger + "INSERT INTO ledger SELECT id FROM flat", hive.Rejected, "has no transaction manager"},
		{ledger + "DELETE FROM ledger", hive.Rejected, "has no transaction manager"},
		{"CREATE TABLE twice AS SELECT id, amount AS id FROM flat", hive.Rejected, "id"},
		{"CREATE TABLE nowhere.copied AS SELECT id FROM flat", hive.Rejected, "the database nowhere does not exist"},
		{"CREATE TABLE c AS SELECT id, 1 + 1 FROM flat; SELECT max(`_c1`) FROM c", hive.ReadsScriptTable, "dw.c"},
		{"CREATE VIEW v (n) AS SELECT id FROM flat; SELECT max(n) FROM v", hive.NoGap, ""},
		{"CREATE VIEW v (n) AS SELECT id FROM flat; SELECT max(id) FROM v", hive.Rejected, "Error 10004"},
		{"CREATE DATABASE dw", hive.Rejected, "the database dw exists already"},
		{"ALTER TABLE src ADD PARTITION (dt='2024-01-30')", hive.Rejected, "dw.src has the partition 2024-01-30 already"},
		{"ALTER TABLE src ADD PARTITION (dt='2025-01-01')", hive.NoGap, ""},
		{"ALTER TABLE flat CHANGE amount cents bigint; SELECT max(cents) FROM flat", hive.NoGap, ""},
		{"ALTER TABLE flat RENAME TO moved; SELECT max(id) FROM flat", hive.Rejected, "the script has renamed it to dw.moved on line 1"},
		{"DROP TABLE flat; SOURCE unread; SELECT max(id) FROM flat", hive.Undecided, "unless a statement that could not be followed"},
		{"CREATE TEMPORARY TABLE flat (n int); DROP TABLE flat; SELECT max(id) FROM flat", hive.NoGap, ""},
		{"SOURCE unread; SELECT max(id) FROM absent", hive.Undecided, "Table not found"},
		{"SELECT max(from_jar(id)) FROM flat", hive.Rejected, "Error 10011"},
		{"ADD JAR /opt/udf.jar; SELECT max(from_jar(id)) FROM flat", hive.NeedsFunction, "a class from ADD JAR"},
		{"CREATE TEMPORARY MACRO twice(n int) 2 * n; SELECT max(twice(id)) FROM flat", hive.NoGap, ""},
	} {
		if gap := lastGap(follow(t, in, c.script)); gap.Kind != c.kind || !strings.Contains(gap.Detail, c.detail) {
			t.Errorf("%s: %v, want %v with %q", c.script, gap, c.kind, c.detail)
		}
	}
}

func TestLiveWhatAJobReadsAndWrites(t *testing.T) {
	server := filledServer(t)
	execute(t, connect(t, server, nil), "USE dw", "CREATE EXTERNAL TABLE nested (id int)",
		"CREATE VIEW acting AS SELECT id, reflect('java.lang.String', 'valueOf', id) AS name FROM flat",
		"CREATE EXTERNAL TABLE daily (id int) PARTITIONED BY (dt string, region string)")
	addFile(t, server, "nested/a", "1\n")
	addFile(t, server, "nested/sub/b", "22\n")
	// Two days have two regions each. The third has one, as a run leaves it that fails half way.
	for _, name := range []string{"2024-01-30/region=a", "2024-01-30/region=b", "2024-01-31/region=a", "2024-01-31/region=b", "2024-02-01/region=a"} {
		addFile(t, server, "daily/dt="+name+"/a", strings.Repeat("1\n", 25))
	}
	execute(t, connect(t, server, nil), "MSCK REPAIR TABLE dw.daily")

	in := inspector(t, Options{Engine: conf.MR}, nil)
	last := func(change func(*Options), script string) hive.Statement {
		statements := follow(t, in.Starting(change), script)
		return statements[len(statements)-1]
	}
	usual := func(*Options) {}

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
		s := last(usual, c.script)
		check(t, c.script, []any{inputsOf(s), s.Provisional}, []any{[]string{c.reads}, c.provisional})
	}

	const byRegion, stage = intoDst + "SELECT id, region FROM flat", "CREATE TABLE stage (id int, p string);"
	given := func(flag int64, of map[string]int64) func(*Options) {
		return func(o *Options) { o.Partitions, o.PartitionsOf = flag, of }
	}
	probing := func(o *Options) { o.Probe = true }
	logged := server.LogOffset()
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
		// A probe runs nothing of the user's, and nothing that a relay will count again.
		{probing, intoDst + "SELECT id, name FROM acting", "unknown"},
		{probing, intoDst + "SELECT TRANSFORM (id, region) USING 'cat' AS id, p FROM flat", "unknown"},
		{probing, "CREATE TEMPORARY FUNCTION own AS 'a.Own';" + intoDst + "SELECT id, own(region) FROM flat", "unknown"},
		{func(o *Options) { o.Probe, o.ProbeLater = true, true }, "TRUNCATE TABLE dim; ANALYZE TABLE dim COMPUTE STATISTICS;" + byRegion, "unknown"},
	} {
		check(t, c.script, writtenBy(last(c.options, c.script)), c.want)
	}
	check(t, "jobs run", len(server.Jobs(logged)), 0)

	// Two runs that agree leave a fifth either way. Each has made 100 bytes of a day's 400.
	s := last(usual, "INSERT OVERWRITE TABLE daily PARTITION (dt='2024-02-01', region) SELECT id, region FROM src WHERE dt = '2024-02-01'")
	past := s.Inserts[0].History
	check(t, "a day like the last two", []any{writtenBy(s), len(past.Runs), past.Bytes},
		[]any{"2 2 3 history", 2, &hive.Range{Low: 80, Expected: 100, High: 120}})
	for _, run := range past.Runs {
		check(t, "a past day's input", run.InputBytes, 400)
	}

	for large, want := range map[int64]string{0: "[]", 1199: "[dw.src.id]", 1200: "[]"} {
		var keys []string
		s := last(func(o *Options) { o.LargeBytes = large }, "SELECT id, region FROM src DISTRIBUTE BY id")
		for _, spread := range s.Job.Spreads {
			keys = append(keys, spread.Key)
		}
		check(t, fmt.Sprint("keys of shuffles over ", large, " bytes"), fmt.Sprint(keys), want)
	}

	identity := func(script string) hive.Identity { return last(usual, script).Identity }
	first, nextDay := identity(byRegion+" WHERE id > 1"), identity(byRegion+" WHERE id > 2")
	compressed := identity("SET hive.exec.compress.output=true;" + byRegion + " WHERE id > 1")
	check(t, "the same job and plan with another literal", nextDay, first)
	check(t, "the same job, plan when compressed", []bool{compressed.Job == first.Job, compressed.Plan == first.Plan}, []bool{true, false})
}
