package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

// oddValues become partition values. Hive reads \N as NULL.
var oddValues = []string{
	"a b", "it's", "x/y", "日本é", `\N`, `say "hi"`, "50%", "a;b", "${x}", `back\slash`, "--c", "12:30", "NULL", "trailing ", "😀", "a+b", "}{",
}

// verdictOn is what the audit should make of a table.
type verdictOn struct {
	remedies []report.Remedy
	// skipped holds a part of each reason.
	skipped []string
}

func TestOnHiveAuditRepairKeepsEveryRow(t *testing.T) {
	cluster := hivetest.StartHDFS(t)
	server := hivetest.New(t, hivetest.Options{HDFS: cluster, Compactor: true, Conf: map[string]string{
		"hive.support.concurrency": "true", "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
		// Hive 4 would make every plain table external, which cannot be archived.
		"metastore.metadata.transformer.class": " ",
		// Low limits, which the script has to keep within.
		"hive.exec.max.dynamic.partitions": "8", "hive.exec.max.dynamic.partitions.pernode": "8",
	}})
	t.Run("mr", func(t *testing.T) {
		s := newAuditSite(t, server, cluster, "on_mr")
		s.createSource()
		want := s.createOddPartitions()
		want["source"] = verdictOn{}
		if !server.HasTez() { // Otherwise Tez repairs them.
			maps.Copy(want, s.createPlainTables())
		}
		maps.Copy(want, s.createOtherTables())
		maps.Copy(want, s.createHazards())
		s.backdate(s.stored(""), 3)
		s.backdate(s.stored("cold/k=x%2Fy"), 400)
		s.backdate(s.stored("cold/k=NULL"), 400)
		s.backdate(s.stored("mixed/k=recent"), 0)
		s.repairAndCompare(server.URL("default"), want)
	})
	if server.HasTez() {
		t.Run("tez", func(t *testing.T) {
			s := newAuditSite(t, server, cluster, "on_tez")
			s.createSource()
			want := s.createPlainTables()
			s.backdate(s.stored(""), 3)
			s.repairAndCompare(server.URL("default")+"?hive.execution.engine=tez", want)
		})
	}
}

// createSource also makes each later insert write six files to a partition.
func (s *auditSite) createSource() {
	var text strings.Builder
	for id := range 60 * len(oddValues) {
		n := []string{"-1", "7", `\N`}[id/60%3]
		fmt.Fprintf(&text, "%d\x01%x\x01%s\x01%s\n", id, uint64(id+1)*0x9E3779B97F4A7C15, oddValues[id/60], n)
	}
	unsorted := "hive.optimize.sort.dynamic.partition=false"
	if s.server.Version == hivetest.Hive4 {
		unsorted = "hive.optimize.sort.dynamic.partition.threshold=-1"
	}
	s.sql("CREATE TABLE source (id INT, s STRING, k STRING, n INT)", "CREATE VIEW a_view AS SELECT * FROM source",
		"SET hive.exec.dynamic.partition.mode=nonstrict", "SET "+unsorted, "SET mapred.reduce.tasks=6", "SET hive.stats.autogather=false",
		"SET hive.exec.max.dynamic.partitions=100", "SET hive.exec.max.dynamic.partitions.pernode=100", "SET hive.merge.mapfiles=false")
	putOnHDFS(s, s.hdfs, s.stored("source/all"), text.String())
}

var rewritten = verdictOn{remedies: []report.Remedy{report.Rewrite}}

// createPlainTables makes the tables whose repair depends on the engine.
func (s *auditSite) createPlainTables() map[string]verdictOn {
	s.sql("CREATE TABLE big_text (id INT, s STRING)",
		"CREATE TABLE bucketed (id INT, s STRING) PARTITIONED BY (n INT) CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS STORED AS ORC",
		"CREATE EXTERNAL TABLE striped (id INT, s STRING) PARTITIONED BY (k STRING) STORED AS ORC TBLPROPERTIES ('external.table.purge'='true')",
		"INSERT INTO striped PARTITION (k='it\\'s/é') SELECT id, s FROM source WHERE id < 300 DISTRIBUTE BY id")
	for range 2 {
		s.sql("INSERT INTO bucketed PARTITION (n) SELECT id, s, n FROM source WHERE n IS NULL OR n = 7")
	}
	s.putFiles(s.stored("big_text"), 12, 100, "")
	// Hive has taken files with Spark's names for duplicates.
	for i, name := range s.filesUnder(s.stored("striped")) {
		s.must(s.hdfs.Rename(name, fmt.Sprintf("%s/part-0000%d-3f2a9c1e-7b44-4d0e-c000.snappy.orc", path.Dir(name), i%2)+strings.Repeat("_copy_1", i/2)))
	}
	return map[string]verdictOn{"source": {}, "big_text": rewritten, "bucketed": rewritten, "striped": rewritten}
}

func (s *auditSite) createOddPartitions() map[string]verdictOn {
	s.sql("CREATE TABLE odd_text (id INT, s STRING) PARTITIONED BY (k STRING)",
		"CREATE TABLE two_orc (id INT, s STRING) PARTITIONED BY (n INT, d DATE) STORED AS ORC",
		"INSERT INTO odd_text PARTITION (k) SELECT id, s, k FROM source DISTRIBUTE BY id",
		"INSERT INTO two_orc PARTITION (n, d) SELECT id, s, n, IF(id < 180, DATE '2024-02-29', NULL) FROM source WHERE id < 240 DISTRIBUTE BY id")
	return map[string]verdictOn{"odd_text": rewritten, "two_orc": rewritten}
}

func (s *auditSite) createOtherTables() map[string]verdictOn {
	want := map[string]verdictOn{
		"cold":   {remedies: []report.Remedy{report.Archive, report.Rewrite}},
		"acid":   {remedies: []report.Remedy{report.Compact}, skipped: []string{"default partition", "quote", "not ASCII"}},
		"zipped": rewritten,
	}
	insert := "FROM (SELECT * FROM source WHERE id < 180 OR k = 'NULL' DISTRIBUTE BY id) spread INSERT INTO cold PARTITION (k) SELECT id, s, k"
	for _, format := range []string{"parquet", "avro", "rcfile", "sequencefile"} {
		s.sql("CREATE TABLE in_" + format + " (id INT, s STRING, tags ARRAY<STRING>, at TIMESTAMP) STORED AS " + format)
		insert += " INSERT INTO in_" + format + " SELECT id, IF(id = 3, NULL, s), array(k, s), CAST('2024-03-10 02:30:00.5' AS TIMESTAMP) WHERE id < 24"
		want["in_"+format] = rewritten
	}
	s.sql("CREATE TABLE cold (id INT, s STRING) PARTITIONED BY (k STRING)", "CREATE TABLE zipped (id INT, s STRING)",
		"CREATE TABLE acid (id INT, s STRING) PARTITIONED BY (k STRING) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true')",
		"SET mapred.reduce.tasks=8", insert, "SET mapred.reduce.tasks=6",
		"SET hive.exec.compress.output=true", "INSERT INTO zipped SELECT id, s FROM source DISTRIBUTE BY id", "SET hive.exec.compress.output=false")
	for range 2 {
		s.sql("INSERT INTO acid PARTITION (k) SELECT id, s, k FROM source WHERE id < 300")
	}
	if s.server.Version != hivetest.Hive2 {
		s.sql("CREATE TABLE appended (id INT) PARTITIONED BY (k STRING) TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')",
			"INSERT INTO appended PARTITION (k) SELECT id, k FROM source WHERE k IN ('a b', 'x/y') DISTRIBUTE BY id",
			"INSERT INTO appended PARTITION (k) SELECT id, k FROM source WHERE k IN ('a b', 'x/y')")
		want["appended"] = verdictOn{skipped: []string{"insert-only"}}
	}
	if s.server.Version == hivetest.Hive4 {
		want["appended"] = verdictOn{remedies: []report.Remedy{report.Compact}}
	}
	return want
}

// createHazards makes tables that a careless rewrite would damage.
func (s *auditSite) createHazards() map[string]verdictOn {
	s.sql("CREATE TABLE headed (id INT, s STRING) TBLPROPERTIES ('skip.header.line.count'='1')",
		"CREATE EXTERNAL TABLE borrowed (id INT)",
		"CREATE TABLE quoted (id STRING, s STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
		"CREATE TABLE padded (id INT, s STRING) PARTITIONED BY (m INT)",
		"CREATE TABLE no_partitions (id INT) PARTITIONED BY (k STRING)",
		"CREATE TABLE mixed (id INT, s STRING) PARTITIONED BY (k STRING)",
		"ALTER TABLE mixed ADD PARTITION (k='old') PARTITION (k='moved') LOCATION '"+s.stored("mixed/elsewhere")+"'",
		"ALTER TABLE mixed PARTITION (k='old') SET SERDEPROPERTIES ('field.delim'=',')",
		"ALTER TABLE mixed ADD PARTITION (k='fine') PARTITION (k='nested') PARTITION (k='recent') PARTITION (k='lent')",
		"CREATE EXTERNAL TABLE window_on (id INT) LOCATION '"+s.stored("mixed/k=lent")+"' TBLPROPERTIES ('external.table.purge'='true')",
		"CREATE TABLE recast (id INT, s STRING) PARTITIONED BY (k STRING)", "ALTER TABLE recast ADD PARTITION (k='text')", "ALTER TABLE recast SET FILEFORMAT ORC",
		"SET hive.typecheck.on.insert=false", "ALTER TABLE padded ADD PARTITION (m='01') PARTITION (m='1')")
	s.putFiles(s.stored("headed"), 3, 2, "id\x01s\n")
	for _, directory := range []string{
		"borrowed", "quoted", "padded/m=01", "padded/m=1", "recast/k=text",
		"mixed/k=old", "mixed/elsewhere", "mixed/k=fine", "mixed/k=nested", "mixed/k=nested/sub", "mixed/k=recent", "mixed/k=lent",
	} {
		s.putFiles(s.stored(directory), 2, 2, "")
	}
	skipped := func(reasons ...string) verdictOn { return verdictOn{skipped: reasons} }
	return map[string]verdictOn{
		"headed": skipped("header"), "borrowed": skipped("external"), "quoted": skipped("SerDe"), "padded": skipped("m=01"),
		"recast": skipped("file.inputformat"), "window_on": skipped("overlaps"), "no_partitions": {},
		"mixed": {rewritten.remedies, []string{"overlaps", "custom location", "subdirectories", "field.delim", "recently"}},
	}
}

func (s *auditSite) repairAndCompare(url string, want map[string]verdictOn) {
	snapshot := filepath.Join(s.TempDir(), "facts.json")
	flags := []string{"--target-file-size", "12kB", "--archive-older-than", "365d"}
	script := s.audit(url, append(flags, "--format", "hql", "--record", snapshot)...)
	s.Cleanup(func() {
		if s.Failed() {
			s.Log(script)
		}
	})
	if replayed := hiveset(s, append(flags, "audit", "--format", "hql", "--snapshot", snapshot)...).want(s, 0); replayed != script {
		s.Errorf("the snapshot gives another script:\n%s", cmp.Diff(script, replayed))
	}
	result := s.report(url, flags...)
	s.checkVerdicts(result, want)

	s.sql("SET mapred.input.dir.recursive=true")
	rows, files := map[string][]string{}, map[string][]string{}
	for name := range want {
		rows[name] = s.rows("SELECT * FROM " + name)
	}
	for _, table := range result.Tables {
		files[table.Name] = s.filesOf(table.Name)
	}
	s.beeline(url, script)
	s.awaitCompactions()

	for name := range want {
		if diff := cmp.Diff(rows[name], s.rows("SELECT * FROM "+name)); diff != "" {
			s.Errorf("the rows of %s changed:\n%s", name, diff)
		}
	}
	for _, table := range result.Tables {
		before, after := files[table.Name], s.filesOf(table.Name)
		if int64(len(before)) != table.Files || int64(len(after)) != table.FilesAfter {
			s.Errorf("%s went from %d files to %d, but the audit said %d to %d: %q", table.Name, len(before), len(after), table.Files, table.FilesAfter, after)
		}
		if len(table.Remedies) == 0 && !slices.Equal(before, after) {
			s.Errorf("%s was touched: %q became %q", table.Name, before, after)
		}
		if strings.HasSuffix(table.Name, ".zipped") && hive.CodecOfName(after[0]) == hive.Uncompressed {
			s.Errorf("%s is no longer compressed", after[0])
		}
	}
	s.backdate(s.stored(""), 3)
	again := s.report(url, flags...)
	for _, table := range again.Tables {
		// Hive still reads the eight files in an archive. Those of k=x%2Fy cannot be listed.
		if strings.HasSuffix(table.Name, ".cold") && (table.Files < 8+1+1 || table.SavableFiles > 0) {
			s.Errorf("a second audit finds %+v", table)
		}
	}
	for _, step := range again.Repair.Steps {
		if !strings.Contains(step.Statement, "'recent'") {
			s.Errorf("a second audit still wants %s", step.Statement)
		}
	}
}

// filesOf returns a table's data files.
func (s *auditSite) filesOf(table string) []string {
	_, name, _ := strings.Cut(table, ".")
	if name == "window_on" {
		name = "mixed/k=lent"
	}
	return s.filesUnder(s.stored(name))
}

func (s *auditSite) checkVerdicts(result report.AuditReport, want map[string]verdictOn) {
	if len(result.Tables) != len(want) || len(result.Unreadable) > 0 {
		s.Errorf("%d tables, want %d; unreadable: %v", len(result.Tables), len(want), result.Unreadable)
	}
	for _, table := range result.Tables {
		verdict := want[strings.TrimPrefix(table.Name, s.database+".")]
		matches := func(got report.Skipped, part string) bool { return strings.Contains(got.Reason, part) }
		if !slices.Equal(table.Remedies, verdict.remedies) || !slices.EqualFunc(table.Skipped, verdict.skipped, matches) {
			s.Errorf("%s: remedies %v, skipped %+v; want %+v", table.Name, table.Remedies, table.Skipped, verdict)
		}
	}
}

var unfinishedCompaction = regexp.MustCompile(`initiated|working|ready for cleaning`)

func (s *auditSite) awaitCompactions() {
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(500 * time.Millisecond) {
		compactions := s.rows("SHOW COMPACTIONS")
		if !slices.ContainsFunc(compactions, unfinishedCompaction.MatchString) {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("compactions did not finish: %q", compactions)
		}
	}
}

func TestLiveAuditGoesOnPastWhatItMayNotRead(t *testing.T) {
	server := hivetest.Transcribed(t, &hivetest.Options{SQLStandardAuth: true, Conf: map[string]string{
		"hive.metastore.limit.partition.request": "2", "hive.security.authorization.createtable.owner.grants": "ALL",
	}})
	s := newAuditSite(t, server, nil, "guarded")
	s.sql("CREATE TABLE a_secret (id INT)", "CREATE TABLE open (id INT)", "CREATE TABLE wide (id INT) PARTITIONED BY (h INT)",
		"ALTER TABLE wide ADD PARTITION (h=1) PARTITION (h=2) PARTITION (h=3)", "GRANT SELECT ON open TO USER guest", "GRANT SELECT ON wide TO USER guest")
	for _, name := range []string{"open/1", "open/2", "open/3", "wide/h=2/1", "wide/h=2/2"} {
		s.must(os.MkdirAll(path.Dir(s.stored(name)), 0o750))
		s.must(os.WriteFile(s.stored(name), []byte("1\n"), 0o600))
	}
	url := server.URL("default")
	result := s.report(url, "-n", "guest", "--skip-newer-than", "0")
	if len(result.Unreadable) != 1 || result.Unreadable[0].Name != "guarded.a_secret" || !strings.Contains(result.Unreadable[0].Reason, "Permission denied") {
		t.Errorf("unreadable: %+v", result.Unreadable)
	}
	var got []string
	for _, table := range result.Tables {
		got = append(got, fmt.Sprintf("%s %d %d %s %.30s", table.Name, table.Partitions, table.Files, table.Origin, table.Skipped[0].Reason))
	}
	want := []string{"guarded.open 0 3 show-table-extended its files could not be listed,", "guarded.wide 3 2 show-table-extended Hive cannot plan a query on it"}
	if !slices.Equal(got, want) || len(result.Repair.Steps) > 0 {
		t.Errorf("got %q and the steps %+v, want %q and none", got, result.Repair.Steps, want)
	}
	hiveset(t, "audit", "nowhere", "-u", url, "-n", "guest").wantError(t, exitUsage, `database "nowhere" does not exist`)
}
