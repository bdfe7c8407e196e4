package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/report"
)

// The benchmark's repository. Each fact table has three days, and each kind of target comes targetsOfAKind times.
const (
	repositoryScripts = 40
	factTables        = 12
	dimensionTables   = 4
	targetsOfAKind    = 6
)

// BenchmarkCheckBesideExplain checks a repository, as by default and on one session, beside a bare client that sends one
// EXPLAIN for each statement but the SETs. It also shows what the one session spent on each kind of question.
func BenchmarkCheckBesideExplain(b *testing.B) {
	server := hivetest.New(b, hivetest.Options{})
	createRepositoryTables(b, server)
	dir, url := b.TempDir(), server.URL("repository")
	random := rand.New(rand.NewPCG(1, 0))
	explains, inserts := []string{"SET hive.exec.dynamic.partition.mode=nonstrict"}, 0
	for n := range repositoryScripts {
		statements := repositoryScript(random, n)
		saveAs(b, filepath.Join(dir, fmt.Sprintf("job_%03d.hql", n)), strings.Join(statements, ";\n")+";\n")
		for _, statement := range statements {
			if !strings.HasPrefix(statement, "SET") {
				explains, inserts = append(explains, "EXPLAIN "+statement), inserts+strings.Count(statement, "INSERT")
			}
		}
	}
	timeBare := func() time.Duration {
		start := time.Now()
		sendAll(b, url, explains...)
		return time.Since(start)
	}
	var trace strings.Builder
	timeOurs := func(flags ...string) time.Duration {
		trace.Reset()
		return timeCheck(b, dir, inserts, &trace, append(flags, "-u", url+"?hive.exec.dynamic.partition.mode=nonstrict", "--verbose"))
	}
	timeOurs()

	var bare, check, alone time.Duration
	for b.Loop() {
		// The server still grows faster, so the bare client goes both before and after.
		bare += timeBare() / 2
		check += timeOurs()
		alone += timeOurs("--jobs", "1")
		bare += timeBare() / 2
	}
	logQuestions(b, trace.String())
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(explains)-1), "statements")
	b.ReportMetric(bare.Seconds()/float64(b.N), "bare-s")
	b.ReportMetric(check.Seconds()/float64(b.N), "check-s")
	b.ReportMetric(check.Seconds()/bare.Seconds(), "check/bare")
	b.ReportMetric(alone.Seconds()/bare.Seconds(), "one-session/bare")
}

var tracedQuestion = regexp.MustCompile(`(\d+) ms  (\w+)`)

// logQuestions sums up the output of --verbose.
func logQuestions(b *testing.B, trace string) {
	sent, milliseconds := map[string]int{}, map[string]int{}
	for _, match := range tracedQuestion.FindAllStringSubmatch(trace, -1) {
		took, _ := strconv.Atoi(match[1])
		sent[match[2]]++
		milliseconds[match[2]] += took
	}
	for _, verb := range slices.Sorted(maps.Keys(sent)) {
		b.Logf("%-8s %4d times, %6d ms", verb, sent[verb], milliseconds[verb])
	}
}

// timeCheck times a whole process, which must pass every script and predict the mappers of every insert.
func timeCheck(b *testing.B, dir string, inserts int, stderr io.Writer, flags []string) time.Duration {
	b.Helper()
	check := exec.CommandContext(b.Context(), "hiveset", append([]string{"check", ".", "--format", "json"}, flags...)...)
	check.Dir, check.Env, check.Stderr = dir, []string{"HOME=" + b.TempDir()}, stderr
	start := time.Now()
	output, failure := check.Output()
	took := time.Since(start)
	var result report.Report
	if err := json.Unmarshal(output, &result); err != nil {
		b.Fatal(failure, err, stderr)
	}
	predicted := 0
	for _, statement := range result.Statements {
		if len(statement.Inserts) > 0 && statement.AsWritten.Mappers != nil {
			predicted++
		}
		for _, f := range statement.Findings {
			if f.Severity == report.Error {
				b.Logf("%s:%d: %s", statement.File, f.Line, f.Message)
			}
		}
	}
	if failure != nil || predicted != inserts {
		b.Fatalf("check predicted %d of %d inserts: %v", predicted, inserts, failure)
	}
	return took
}

// sendAll runs statements in a session of their own, and reads their rows.
func sendAll(b *testing.B, address string, statements ...string) {
	b.Helper()
	url, err := hs2.ParseURL(address)
	if err != nil {
		b.Fatal(err)
	}
	session, err := hs2.Dial(b.Context(), hs2.Config{URL: url})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	for _, statement := range append([]string{"USE " + url.Database}, statements...) {
		var read func([]string) error
		if strings.HasPrefix(statement, "EXPLAIN") {
			read = func([]string) error { return nil }
		}
		if err := session.Query(b.Context(), statement, read); err != nil {
			b.Fatalf("%s: %v", statement, err)
		}
	}
}

const totalColumns = " (id INT, total BIGINT)"

func createRepositoryTables(b *testing.B, server *hivetest.Server) {
	b.Helper()
	const commas = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
	sendAll(b, server.URL("default"), "CREATE DATABASE repository")
	fill := func(directory, format string) {
		var rows strings.Builder
		for id := range 60 {
			fmt.Fprintf(&rows, format, id, id%5, id*7)
		}
		directory = filepath.Join(server.Warehouse, "repository.db", directory)
		if err := os.MkdirAll(directory, 0o750); err != nil {
			b.Fatal(err)
		}
		saveAs(b, filepath.Join(directory, "part-0"), rows.String())
	}
	var statements, analyses []string
	for n := range factTables {
		table := fmt.Sprint("fact_", n)
		statements = append(statements, "CREATE TABLE "+table+" (id INT, region STRING, amount INT) PARTITIONED BY (dt STRING)"+commas,
			"ALTER TABLE "+table+" ADD PARTITION (dt='2026-03-01') PARTITION (dt='2026-03-02') PARTITION (dt='2026-03-03')")
		analyses = append(analyses, "ANALYZE TABLE "+table+" PARTITION (dt) COMPUTE STATISTICS FOR COLUMNS")
	}
	for n := range dimensionTables {
		statements = append(statements, fmt.Sprintf("CREATE TABLE dim_%d (id INT, tier STRING, weight INT)%s", n, commas))
		analyses = append(analyses, fmt.Sprintf("ANALYZE TABLE dim_%d COMPUTE STATISTICS FOR COLUMNS", n))
	}
	for n := range targetsOfAKind {
		statements = append(statements,
			fmt.Sprintf("CREATE TABLE flat_%d%s", n, totalColumns),
			fmt.Sprintf("CREATE TABLE daily_%d%s PARTITIONED BY (dt STRING) STORED AS ORC", n, totalColumns),
			fmt.Sprintf("ALTER TABLE daily_%d ADD PARTITION (dt='2026-02-27') PARTITION (dt='2026-02-28')", n),
			fmt.Sprintf("CREATE TABLE split_%d%s PARTITIONED BY (dt STRING, part STRING)", n, totalColumns),
			fmt.Sprintf("ALTER TABLE split_%d ADD PARTITION (dt='2026-02-28', part='r0') PARTITION (dt='2026-02-28', part='r1')", n))
	}
	sendAll(b, server.URL("repository"), statements...)
	for n := range factTables {
		for day := range 3 {
			fill(fmt.Sprintf("fact_%d/dt=2026-03-%02d", n, day+1), "%d,r%d,%d\n")
		}
	}
	for n := range dimensionTables {
		fill(fmt.Sprint("dim_", n), "%d,t%d,%d\n")
	}
	sendAll(b, server.URL("repository"), analyses...)
}

// repositoryInserts holds the forms of an insert. {n} makes each one unlike any other.
var repositoryInserts = []string{
	"INSERT OVERWRITE TABLE daily_{t} PARTITION (dt='{dt}')\nSELECT id, amount\nFROM {fact}\nWHERE dt = '{dt}' AND amount <> {n}",
	"INSERT OVERWRITE TABLE daily_{t} PARTITION (dt='{dt}')\nSELECT id, sum(amount) + {n}\nFROM {fact}\nWHERE dt <= '{dt}'\nGROUP BY id",
	"INSERT INTO TABLE daily_{t} PARTITION (dt='{dt}')\nSELECT f.id, f.amount * d.weight\nFROM {fact} f\nJOIN {dim} d ON d.id = f.id\n" +
		"WHERE f.dt = '{dt}' AND d.weight <> {n}",
	"INSERT OVERWRITE TABLE flat_{t}\nSELECT d.id, count(*) * {n}\nFROM {fact} f\nJOIN {dim} d ON d.id = f.id\nWHERE f.dt >= '{dt}'\nGROUP BY d.id",
	"INSERT OVERWRITE TABLE daily_{t} PARTITION (dt)\nSELECT id, amount - {n}, dt\nFROM {fact}\nWHERE dt BETWEEN '2026-03-01' AND '{dt}'",
	"INSERT OVERWRITE TABLE split_{t} PARTITION (dt='{dt}', part)\nSELECT id, amount + {n}, region\nFROM {fact}\nWHERE dt = '{dt}'",
	"INSERT OVERWRITE TABLE split_{t} PARTITION (dt, part)\nSELECT f.id, sum(f.amount), f.dt, d.tier\nFROM {fact} f\n" +
		"LEFT JOIN {dim} d ON d.id = f.id\nWHERE f.dt <= '{dt}' AND f.amount <> {n}\nGROUP BY f.id, f.dt, d.tier",
	"WITH totals AS (SELECT id, max(amount) AS most FROM {fact} WHERE dt = '{dt}' GROUP BY id)\n" +
		"INSERT OVERWRITE TABLE split_{t} PARTITION (dt='{dt}', part)\nSELECT id, most, CASE WHEN most > {n} THEN 'high' ELSE 'low' END\nFROM totals",
}

// repositoryScript draws a few SETs and one or two inserts, of which a quarter follow some DDL.
func repositoryScript(random *rand.Rand, n int) []string {
	statements := []string{fmt.Sprint("SET mapreduce.job.name=job_", n)}
	settings := []string{
		"hive.exec.dynamic.partition=true", "hive.exec.dynamic.partition.mode=nonstrict", "hive.merge.mapredfiles=true",
		fmt.Sprint("hive.exec.max.dynamic.partitions=", 2000+n), fmt.Sprint("hive.exec.reducers.max=", 100+n), "hive.exec.compress.output=false",
	}
	for _, i := range random.Perm(len(settings))[:1+random.IntN(3)] {
		statements = append(statements, "SET "+settings[i])
	}
	for i := range 1 + random.IntN(2) {
		names := strings.NewReplacer("{n}", fmt.Sprint(2*n+i+1), "{t}", fmt.Sprint(random.IntN(targetsOfAKind)),
			"{dt}", fmt.Sprint("2026-03-0", 1+random.IntN(3)),
			"{fact}", fmt.Sprint("fact_", random.IntN(factTables)), "{dim}", fmt.Sprint("dim_", random.IntN(dimensionTables)))
		definitions := []string{
			"CREATE TABLE IF NOT EXISTS daily_{t}" + totalColumns + " COMMENT 'step {n}' PARTITIONED BY (dt STRING) STORED AS ORC",
			"ALTER TABLE daily_{t} DROP IF EXISTS PARTITION (dt='expired_{n}')",
			"DROP TABLE IF EXISTS scratch_{n}",
		}
		if random.IntN(4) == 0 {
			statements = append(statements, names.Replace(definitions[random.IntN(len(definitions))]))
		}
		statements = append(statements, names.Replace(repositoryInserts[random.IntN(len(repositoryInserts))]))
	}
	return statements
}
