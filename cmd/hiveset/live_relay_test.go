//go:build unix

package main_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// One task may write 6 partitions under these, and one insert 8.
var lowLimits = []string{"hive.exec.max.dynamic.partitions.pernode=5", "hive.exec.max.dynamic.partitions=8", "hive.stats.autogather=false"}

const stagedRegions = 12

// stagedLoad writes some files, and returns the lines of a script that takes them to by_region through
// a temporary function and a temporary table. Each file has rows of every region.
func (l *lab) stagedLoad() (lines, rows []string) {
	for file := range 4 {
		var text strings.Builder
		for row := range stagedRegions * regionRows {
			fmt.Fprintf(&text, "%05d,R%03d\n", len(rows), row%stagedRegions)
			rows = append(rows, fmt.Sprintf("%05d,r%03d", len(rows), row%stagedRegions))
		}
		l.write(fmt.Sprintf("incoming/part-%d", file), text.String())
	}
	return []string{
		"DROP TABLE IF EXISTS raw; DROP TABLE IF EXISTS by_region;",
		"CREATE TABLE raw (id STRING, region STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';",
		"CREATE TABLE by_region (id STRING) PARTITIONED BY (region STRING);",
		"LOAD DATA LOCAL INPATH '" + l.dir + "/incoming' INTO TABLE raw;",
		"CREATE TEMPORARY FUNCTION tidy AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower';",
		"CREATE TEMPORARY TABLE staged AS SELECT id, region FROM raw;",
		"SET hivevar:source=staged; SET hive.exec.dynamic.partition.mode=nonstrict;",
		"INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, tidy(region) FROM ${source};",
	}, rows
}

func (l *lab) wantOneFileInEachRegion(rows []string) {
	l.Helper()
	l.same("rows", l.rows("SELECT * FROM by_region"), rows)
	l.same("files in each partition", l.filesPerPartition("by_region"), slices.Repeat([]int{1}, stagedRegions))
}

func TestOnHiveRelayRescuesWhatOnlyTheRunCanSee(t *testing.T) {
	// The staged table has 5,280 bytes, which these sizes share among several mappers.
	l := newLab(t, slices.Concat(lowLimits, []string{unsorted(), "mapred.max.split.size=1320", "tez.grouping.min-size=1320", "tez.grouping.max-size=1320"})...)
	lines, rows := l.stagedLoad()
	l.write("load.hql", strings.Join(lines, "\n")+"\n")
	l.wantKilled("load.hql", "too many dynamic partitions")

	// 120 rows of "00000\n" in each of four files make 2,880 bytes.
	offset := l.server.LogOffset()
	told := l.hiveset(0, "beeline", "-f", "load.hql", "--probe").stderr
	l.wantLine(told, `hiveset: load.hql:8: \S+\.by_region: mappers `+l.mappersOfLoad(offset)+` \(predicted \d+\), files 12 \(predicted 12\), bytes 2.9 kB \(predicted `)
	l.wantOneFileInEachRegion(rows)

	offset = l.server.LogOffset()
	typed := l.openTerminal(l.url(), "--probe", "--no-history", "--engine", "tez")
	for _, line := range lines {
		told = typed.enter(line)
	}
	typed.quit()
	l.wantLine(told, `hiveset: \S+\.by_region: mappers `+l.mappersOfLoad(offset)+` \(predicted \d+\), files 12 \(predicted 12\), bytes 2.9 kB`)
	l.wantOneFileInEachRegion(rows)
	if l.wantText(told, "Starting task [Stage-0:MOVE]"); strings.Contains(told, "CREATED_FILES") {
		t.Errorf("the counters that only the relay asked for are shown:\n%s", told)
	}
}

// mappersOfLoad returns what Hadoop or Tez has recorded of the first job of the last statement to run any.
func (l *lab) mappersOfLoad(offset int64) string {
	jobs := l.server.Jobs(offset)
	first := slices.IndexFunc(jobs, func(job hivetest.Job) bool { return job.QueryID == jobs[len(jobs)-1].QueryID })
	return strconv.Itoa(jobs[first].Mappers)
}

func (l *lab) wantLine(text, pattern string) {
	l.Helper()
	if !regexp.MustCompile("(?m)^" + pattern).MatchString(text) {
		l.Errorf("no line matches %q in:\n%s", pattern, text)
	}
}

// ofOneSession matches the settings that name a session or a statement, or that Hive 2 notes of the last one.
var ofOneSession = regexp.MustCompile(`(?m)^.*(session|query)\.(id|path|string).*\n|^\x00?(_hive\.|mapreduce.workflow.|hive.downloaded.resources.dir|system:sun.nio).*\n`)

func TestOnHiveRelayShowsWhatPlainBeelineShows(t *testing.T) {
	l := newLab(t, unsorted(), twoFilesPerSplit)
	l.createSales(salesFiles, salesRegions)
	l.analyzeSales()
	l.write("init.hql", "SET hivevar:least=00100;\nCREATE TEMPORARY TABLE first AS SELECT id FROM sales WHERE region = 'r001';\n")
	l.write("more.hql", "SELECT max(id) FROM first;\n")
	l.write("all.hql", `SELECT region, count(*), min(id)
  FROM sales WHERE id >= '${least}' -- not the first few
  GROUP BY region ORDER BY region;
SELECT 'a;b', NULL, 1.5, array(1, 2), CAST('2026-01-31' AS DATE), 'größe';
!sh echo from the shell
!run more.hql
!set nullemptystring true
!columns by_region
SELECT n, n * n FROM (SELECT posexplode(split(space(20000), ' ')) AS (n, blank)) numbers;
SELECT assert_true(id < '00500') FROM sales WHERE id = '00700';
`+loadByRegion+`SELECT count(DISTINCT region) FROM by_region;
SHOW TABLES;
SET;
SELECT current_database();
`)
	l.write("fails.hql", "SELECT 1;\nSELECT assert_true(count(DISTINCT id) = 0) FROM sales;\nSELECT 2;\n")
	for _, run := range []struct {
		status       int
		ours, passed []string
		has          string
	}{
		{0, []string{"-i", "init.hql", "-f", "all.hql"}, []string{"--force=true"}, "\n20000,400000000\n"},
		{2, []string{"-f", "fails.hql"}, nil, "\n1\n"},
		{0, []string{"-e", "SELECT count(DISTINCT id) FROM sales", "-e", "SELECT 'two'; SELECT 'three';"}, nil, "\n1920\n"},
	} {
		plain := l.beelineAt(l.url(), run.status, slices.Concat(run.ours, run.passed)...)
		relayed := l.hiveset(run.status, "beeline", slices.Concat(run.ours, []string{"--", "--outputformat=csv2"}, run.passed)...)
		l.wantText(plain.stdout, run.has)
		l.same(fmt.Sprint("standard output of ", run.ours), ofOneSession.ReplaceAllString(relayed.stdout, ""), ofOneSession.ReplaceAllString(plain.stdout, ""))
		if run.passed != nil {
			l.wantLine(relayed.stderr, `hiveset: all.hql:12: .* settings? tuned$`)
			l.wantLine(relayed.stderr, `hiveset: init.hql:2: \S+\.first: mappers`)
			l.wantText(plain.stdout, "\nmapreduce.input.fileinputformat.split.maxsize=1760\n")
		}
	}
}

func TestLiveRelayStopsOnlyWhatItMust(t *testing.T) {
	l := newBeelineLab(t, slices.Concat(lowLimits, []string{unsorted()})...)
	lines, rows := l.stagedLoad()
	setup, insert := strings.Join(lines[:len(lines)-1], "\n")+"\n", lines[len(lines)-1]
	const ownLimit = "SET hive.exec.max.dynamic.partitions=9;"

	// Without a probe nothing counts the partitions, which only the run can show. That stops it only on request.
	l.write("load.hql", setup+insert+"\nCREATE TABLE later (n INT);\n")
	told := l.hiveset(2, "beeline", "-f", "load.hql", "--fail-on", "warning").stderr
	l.wantText(told, "line 8 will be judged", "Error: hiveset: load.hql:8: nothing tells how many partitions", "[unassessed]")
	l.same("tables", l.rows("SHOW TABLES"), []string{"by_region", "raw"})

	// Beeline drops the comment, and the relay still finds it.
	l.write("load.hql", setup+"-- hiveset:partitions 12\n"+insert+"\n")
	l.hiveset(0, "beeline", "-f", "load.hql", "--no-history")
	l.wantOneFileInEachRegion(rows)

	// That count is certain, and the limit is the user's own.
	l.write("load.hql", "CREATE TABLE started (n INT);\n"+setup+ownLimit+"\n-- hiveset:partitions 12\n"+insert+"\n")
	l.wantText(l.hiveset(1, "beeline", "-f", "load.hql").stderr, "[dynamic-partitions]", "Beeline was not started")
	l.same("tables", l.rows("SHOW TABLES"), []string{"by_region", "raw"})

	typed := l.openTerminal(l.url(), "--probe", "--no-history")
	for _, line := range append(lines[:len(lines)-1], ownLimit) {
		typed.enter(line)
	}
	l.wantText(typed.enter(insert), "Error: hiveset: ", "writes 12 partitions", "[dynamic-partitions]", "send the statement again")
	l.wantText(typed.enter(insert), "Number of dynamic partitions created is 12, which is more than 9", "killed at the partition limit")
	l.wantText(typed.enter("SELECT nothing FROM staged;"), "Invalid table alias or column reference 'nothing'")
	typed.enter("RESET hive.exec.max.dynamic.partitions; SET hive.exec.max.dynamic.partitions.pernode=100;")
	l.wantText(typed.enter(insert), "files 12 (predicted 12)")

	// A new session has neither the table nor the SETs of the old one.
	typed.enter("!reconnect")
	l.wantText(typed.enter("SELECT count(*) FROM staged;"), "Table not found")
	l.wantText(typed.enter("INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, lower(region) FROM raw;"), "files 12 (predicted 12)")
	typed.quit()
	l.wantOneFileInEachRegion(rows)
}
