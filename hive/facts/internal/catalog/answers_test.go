package catalog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/internal/ls"
)

// unconnected returns a catalog whose session has these settings, and can be sent nothing.
func unconnected(version hive.Version, fresh map[string]string) *Catalog {
	known := emptySnapshot()
	known.Server.Version = version
	return newCatalog(known, &session{fresh: fresh, pinned: map[string]bool{locksOnlyForJobs: true}}, Options{})
}

func TestTotalsAreSharedOutWhole(t *testing.T) {
	for name, c := range map[string]struct {
		recorded []int64
		all      totals
		want     string
	}{
		"as recorded":             {[]int64{1, 3, 4}, totals{16, 800}, "2/100 6/300 8/400 "},
		"evenly, if one is not":   {[]int64{1, 0, 4}, totals{10, 100}, "3/33 4/34 3/33 "},
		"no bytes without a file": {[]int64{0, 0, 0}, totals{1, 30}, "1/10 1/10 1/10 "},
	} {
		f := unconnected("3.1", nil).Files
		var partitions []hive.Partition
		for i, n := range c.recorded {
			partitions = append(partitions, hive.Partition{Location: fmt.Sprint(i), Recorded: hive.Recorded{Files: n, Bytes: n}})
		}
		f.share(partitions, c.all, hive.FromSample)
		got := ""
		for _, p := range partitions {
			got += fmt.Sprint(f.known.Directories[p.Location].Files, "/", f.known.Directories[p.Location].Bytes, " ")
		}
		check(t, name, got, c.want)
	}
}

func TestFiguresOfAColumn(t *testing.T) {
	for _, c := range []struct {
		kind, least, most, nulls string
		distinct                 int64
		extent                   schema.Extent
	}{
		{"bigint", "-3", "1234", "0", 7, schema.Extent{Known: true, Least: -3, Most: 1234}},
		{"date", "1970-01-02", "1970-02-01", "25", 8, schema.Extent{Known: true, Least: 1, Most: 31, Dates: true, HasNull: true}},
		{"double", "1", "2", "0", 7, schema.Extent{}},
		{"int", "2", "1", "0", 7, schema.Extent{}},
		{"int", "", "1", "0", 7, schema.Extent{}},
	} {
		s, table := unconnected("3.1", nil).Statistics, &hive.Table{Name: "d.t"}
		s.figures["d.t.c"] = map[string]string{"data_type": c.kind, "min": c.least, "max": c.most, "num_nulls": c.nulls, "distinct_count": "7"}
		distinct, err := s.DistinctValues(t.Context(), table, "c", nil)
		must(t, err)
		extent, err := s.Extent(t.Context(), table, "c", nil)
		must(t, err)
		check(t, c.kind+" from "+c.least, []any{distinct, extent}, []any{c.distinct, c.extent})
	}

	s := unconnected("3.1", nil).Statistics
	s.figures["d.t.c"] = map[string]string{"data_type": "double", "min": "-Infinity", "max": "123456", "num_nulls": "25", "distinct_count": "7", "avg_col_len": "NaN"}
	got, err := s.ColumnStatistics(t.Context(), &hive.Table{Name: "d.t"}, "c", nil, 100)
	must(t, err)
	check(t, "only two digits of the user's data", got, hive.ColumnStatistics{Type: "double", Distinct: 7, Min: -1e38, Max: 120_000, NullShare: 0.25})
}

func TestAKeyIsTriedOnlyWithAValueThatChangesNothing(t *testing.T) {
	s := unconnected("3.1", map[string]string{"hive.exec.post.hooks": "Site", locksOnlyForJobs: "false", "a.password": "hidden"}).session
	for name, want := range map[string]string{
		"hive.exec.post.hooks": "Site", "hive.exec.pre.hooks": "", "variable": "",
		locksOnlyForJobs: "untried", "a.password": "untried", "tez.a": "untried", "fs.a": "untried", "io.codecs": "untried",
	} {
		value, ok := s.trial(name)
		if !ok {
			value = "untried"
		}
		check(t, name, value, want)
	}
}

func TestSecretsAreNeitherAskedForNorKept(t *testing.T) {
	c := unconnected("3.1", map[string]string{"a.password": "hidden"})
	_, found, err := c.Settings.Variable(t.Context(), "a.password")
	must(t, err)
	check(t, "a password is found", found, false)

	public := conf.Pair{Key: "day", Value: "1"}
	pairs := []conf.Pair{{Key: "a.password", Value: "correct-horse"}, {Key: "url", Value: "x?correct-horse"}, public}
	c.Settings.Begin(Start{Settings: pairs, Variables: pairs})
	check(t, "the recorded start", c.known.Start, Start{Settings: []conf.Pair{public}, Variables: []conf.Pair{public}})

	key := Scope{}.key("SELECT 1")
	check(t, "a question is the same with a secret, another setting, another database",
		[]bool{Scope{}.With("a.password", "x").key("SELECT 1") == key, Scope{}.With("a", "x").key("SELECT 1") == key, Scope{Database: "d"}.key("SELECT 1") == key},
		[]bool{true, false, false})
}

func TestWhereAnExplainWouldLockItsTarget(t *testing.T) {
	on := Scope{}.With(Concurrency, "TRUE")
	for i, c := range []struct {
		version hive.Version
		locking *locking
		scope   Scope
		want    bool
	}{
		{"3.1", nil, on, false}, {"3.1", &locking{"false"}, Scope{}, false}, {"3.1", &locking{"false"}, on, true},
		{"3.1", &locking{"true"}, Scope{}, true}, {"4.0", &locking{"true"}, on, false},
	} {
		plans := unconnected(c.version, nil).Plans
		plans.known.Locking = c.locking
		check(t, fmt.Sprint("case ", i), plans.LocksTargets(c.scope), c.want)
	}
}

func TestAPermanentFunctionIsNotBuiltIn(t *testing.T) {
	c := unconnected("3.1", nil)
	c.known.Functions = map[string]answer[[]string]{"all": {Value: builtInAmong([]string{"LOWER", "dw.own", "dw.filter"})}}
	for names, want := range map[string]bool{"lower decimal": true, "lower own": false, "dw.own": false, "filter": false} {
		got, err := c.Plans.HasBuiltIn(t.Context(), strings.Fields(names))
		must(t, err)
		check(t, names, got, want)
	}
}

func TestOnlyRunsThatShowSomethingAreKept(t *testing.T) {
	h := unconnected("3.1", nil).History
	h.journal = func(string) []hive.Run {
		return []hive.Run{
			{Plan: "slots", Slots: 1, Server: "private"}, {Plan: "nothing", Writes: []hive.RunWrite{{}}},
			{Plan: "killed", Writes: []hive.RunWrite{{Reached: 1}}}, {Plan: "sized", Writes: []hive.RunWrite{{Sizes: []hive.SizeClass{{}}}}},
			{Plan: "retried", Retried: true, Outcome: hive.Finished}, {Plan: "failed twice", Retried: true, Outcome: hive.Failed},
		}
	}
	var got []string
	for _, run := range h.Watched("job") {
		got = append(got, run.Plan+run.Server)
	}
	check(t, "runs", got, []string{"slots", "killed", "sized", "retried"})
	check(t, "in the snapshot", len(h.known.Runs["job"]), 4)
}

func TestPartitionsAreGroupedByTheirClock(t *testing.T) {
	groups := byClock([]string{"hr=10/r=a", "hr=9/r=a", "hr=10/r=b", "hr=" + hive.DefaultPartition + "/r=a"}, []string{"hr"})
	nine, ten := tickOf([]string{"9"}), tickOf([]string{"10"})
	check(t, "groups", groups, map[string][]string{nine: {"hr=9/r=a"}, ten: {"hr=10/r=a", "hr=10/r=b"}})
	check(t, "9 comes before 10", nine < ten, true)
}

func TestFilesThatMayHaveNoRows(t *testing.T) {
	sum := func(names string) (n int64) {
		for name := range strings.FieldsSeq(names) {
			n += fingerprintOf("/" + name)
		}
		return n
	}
	censusOf := func(format hive.Format, sizes ...int64) (c census) {
		for i, bytes := range sizes {
			path := "/" + string(rune('a'+i))
			c.add(format, ls.Entry{Path: path, Bytes: bytes}, path)
		}
		return c
	}
	orc, large := censusOf(hive.ORC, 50, 50, 60, 70, 0), censusOf(hive.ORC, 64<<10, 64<<10+1)
	text, avro := censusOf(hive.Text, 1, 2, 0), censusOf(hive.Avro, 60, 50, 0, 70)
	check(t, "those of the two smallest sizes", orc.fingerprints(), []int64{sum("a b c d"), sum("c d"), sum("d")})
	check(t, "up to 64 KiB", large.fingerprints(), []int64{sum("a b"), sum("b")})
	check(t, "plain text has rows", text.fingerprints(), []int64{sum("a b")})
	check(t, "the largest footer, the smallest header, no text", []string{orc.sample.Path, avro.sample.Path, text.sample.Path}, []string{"/d", "/b", ""})
	check(t, "a file too large to print", censusOf(hive.Avro, 16<<20+1).sample.Path, "")
}

func TestWhatOlderSnapshotsLack(t *testing.T) {
	for revision, want := range []string{"{true true true} true", "{true false true} false", "{false false false} false"} {
		s := emptySnapshot()
		s.Revision = revision
		s.migrate()
		clears, _ := newCatalog(s, nil, Options{}).Settings.Resets("any.key")
		check(t, fmt.Sprint("revision ", revision), fmt.Sprint(s.lacks, clears), want)
	}
}
