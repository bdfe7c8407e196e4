package facts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

const intoDst = "INSERT OVERWRITE TABLE dst PARTITION (p) "

func TestOnHiveInputsAndPartitions(t *testing.T) {
	const all, one, two, flat, dim = "src 3/6/1200", "src 1/2/400", "src 2/4/800", "flat 0/1/200", "dim 0/1/30"
	cases := []struct {
		query   string
		reads   []string
		written string
	}{
		{"SELECT id, 'x' FROM src", []string{all}, "1 1 1 constants"},
		{"SELECT id, dt FROM src", []string{all}, "3 3 3 source partitions"},
		{"SELECT id, substr(dt, 1, 7) FROM src", []string{all}, "2 2 2 source partitions"},
		{"SELECT id, dt FROM late", []string{two}, "2 2 2 source partitions"},
		{"SELECT sum(id), dt FROM src GROUP BY dt", []string{all}, "0 3 3 source partitions"},
		{"SELECT sum(id), dt FROM src GROUP BY dt WITH ROLLUP", []string{all}, "0 3 4 source partitions"},
		{"SELECT s.id, s.dt FROM dim d LEFT JOIN src s ON s.region = d.region", []string{dim, all}, "0 3 4 source partitions"},
		{"SELECT b.amount, b.dt FROM src a JOIN src b ON a.id = b.id WHERE a.dt = '2024-01-30' AND b.dt > '2024-01-30'", []string{one, two}, "0 2 3 source partitions"},
		{"SELECT id, 'last' FROM src WHERE dt = '2024-02-01' UNION ALL SELECT id, dt FROM src WHERE dt < '2024-02-01'", []string{one, two}, "3 3 3 source partitions"},
		{"SELECT id, pmod(id, 4) FROM flat", []string{flat}, "1 4 5 the column's formula"},
		{"SELECT id, CASE WHEN id < 12 THEN 'a' WHEN id < 20 THEN 'b' ELSE 'c' END FROM flat", []string{flat}, "1 3 3 the column's formula"},
		{"SELECT id, region FROM flat ORDER BY id LIMIT 2", []string{flat}, "1 2 2 hint: the number of rows"},
		{"SELECT id, region FROM vacant", []string{"vacant 0/0/0"}, "0 0 0 the number of rows"},
		{"SELECT id, region FROM flat", []string{flat}, "unknown"},
	}
	for _, engine := range []conf.Engine{conf.MR, conf.Tez} {
		in := inspector(t, Options{Engine: engine}, nil)
		for _, c := range cases {
			s := follow(t, in, intoDst+c.query)[0]
			reads := strings.ReplaceAll(strings.Join(slices.Sorted(slices.Values(inputsOf(s))), "; "), " listing", "")
			check(t, fmt.Sprintf("%s on %s", c.query, engine), []string{reads, writtenBy(s)}, []string{strings.Join(c.reads, "; "), c.written})
		}
	}
}

func TestOnHiveWeakerEvidence(t *testing.T) {
	server := filledServer(t)
	written := func(options Options, sql string) string {
		return writtenBy(follow(t, inspector(t, options, nil), sql)[0])
	}
	check(t, "the flag", written(Options{Partitions: 9}, intoDst+"SELECT id, region FROM flat"), "9 9 9 --partitions")
	check(t, "the flag against certainty", written(Options{Partitions: 9}, intoDst+"SELECT id, dt FROM src"), "3 3 3 source partitions")
	check(t, "the target", written(Options{}, "INSERT INTO seven PARTITION (p) SELECT id, region FROM flat"), "1 7 14 hint: the target's present partitions")

	execute(t, connect(t, server, nil), "USE dw", "CREATE TABLE analyzed AS SELECT * FROM flat", "ANALYZE TABLE analyzed COMPUTE STATISTICS FOR COLUMNS")
	evidence := func() hive.Evidence {
		insert := follow(t, inspector(t, Options{}, nil), intoDst+"SELECT id, region FROM analyzed")[0].Inserts[0]
		if insert.Partitions.Expected != 5 || !insert.Partitions.Holds(5) {
			t.Errorf("%+v partitions for five regions", insert.Partitions)
		}
		return insert.Evidence
	}
	check(t, "fresh statistics", evidence(), hive.ByStatistics)
	addFile(t, server, "analyzed/unseen", "1\x01r9\x011\n")
	check(t, "statistics of fewer files", evidence(), "hint: stale column statistics")
}

func probed(s hive.Statement) (shares []string) {
	for _, p := range s.Inserts[0].Probed.Partitions {
		shares = append(shares, fmt.Sprintf("%s: %d rows, %d files", strings.Join(p.Values, "/"), p.Rows, p.Files))
	}
	slices.Sort(shares)
	return shares
}

func TestOnHiveProbe(t *testing.T) {
	server := filledServer(t)
	in := inspector(t, Options{Probe: true}, nil)
	for _, c := range []struct {
		sql  string
		want []string
	}{
		{intoDst + "SELECT id, if(id < 12, NULL, if(id < 15, '', 'x')) FROM late",
			[]string{hive.DefaultPartition + ": 20 rows, 0 files", "x: 60 rows, 0 files"}},
		{"INSERT INTO by_day PARTITION (dt) SELECT * FROM src WHERE id < 13 AND dt > '2024-01-30'",
			[]string{"2024-01-31: 6 rows, 2 files", "2024-02-01: 6 rows, 2 files"}},
	} {
		logged := server.LogOffset()
		s := follow(t, in, c.sql)[0]
		check(t, c.sql, probed(s), c.want)
		check(t, "count", writtenBy(s), "2 2 2 --probe")
		check(t, "jobs run", len(server.Jobs(logged)), 1)
	}

	logged := server.LogOffset()
	check(t, "a count that is certain", writtenBy(follow(t, in, intoDst+"SELECT id, dt FROM src")[0]), "3 3 3 source partitions")
	check(t, "jobs run for it", len(server.Jobs(logged)), 0)
}

func TestLiveTables(t *testing.T) {
	name := func(text string) *hql.TableName {
		parsed, err := hql.ParseTableName(text)
		must(t, err)
		return &parsed
	}
	in := inspector(t, Options{Probe: true, HiveVars: []conf.Pair{{Key: "day", Value: "2024-01-31"}}}, nil)
	statements, err := in.Tables(t.Context(), []hql.TableName{*name("src")}, "dt >= '${day}'", name("by_day"))
	must(t, err)
	check(t, "a copy by day", append(inputsOf(statements[0]), writtenBy(statements[0])), []string{"src 2/4/800 listing", "2 2 2 source partitions"})

	statements, err = in.Tables(t.Context(), []hql.TableName{*name("src")}, "id < 12", name("by_region"))
	must(t, err)
	check(t, "a copy by region", probed(statements[0]), []string{"r0: 6 rows, 6 files", "r1: 6 rows, 6 files"})

	for _, c := range []struct{ table, where, want string }{
		{"late", "", "src 2/4/800 listing"},
		{"DW.Flat", "", "flat 0/1/200 listing"},
		{"dst", "", "dst 0/0/0 listing"},
		{"src", "dt = 'none'", "src 0/0/0 listing"},
		{"none", "", "table dw.none does not exist"},
		{"src", "dt = '${night}'", "--where: ${night} has no value"},
		{"src", "1=1) UNION ALL SELECT (1", "--where: "},
		{"src", "dt = '\xd6\xd0'", "--where: the text is not UTF-8"},
		{"src", "nothing = 1", "cannot read dw.src: "},
	} {
		inputs, err := in.Inputs(t.Context(), *name(c.table), c.where)
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(inputsOf(hive.Statement{Job: &hive.Job{Inputs: inputs}}), "; ")
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s where %q: got %q, want %q", c.table, c.where, got, c.want)
		}
	}
}
