package count

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// figures are what a metastore says of the column c of a table: its distinct count in all, and in each partition.
type figures struct {
	version               string
	partitions, all, each int64
}

// reading returns a counter over such figures, and an input of so many partitions. Each has 100 bytes and 50 rows on record.
func (f figures) reading(t *testing.T, read, bytes int64, given Given) (*Counter, *hive.Input) {
	table := &hive.Table{Name: "dw.t", Location: "/t", PartitionColumns: []string{"p"}, Recorded: hive.Recorded{Partitions: f.partitions}}
	input := &hive.Input{Table: table, Whole: read == f.partitions}
	distinct, recorded, columns := fmt.Sprintf(`"dw.t.c": {"value": %d}`, f.all), `"": {}`, `"": {}`
	for p := range read {
		values := []string{fmt.Sprint(p)}
		input.Partitions = append(input.Partitions, hive.Partition{Values: values, Recorded: hive.Recorded{Bytes: 100}})
		input.Directories = append(input.Directories, hive.Directory{Contents: hive.Contents{Files: 1, Bytes: bytes}, Origin: hive.FromListing})
		spec := build.Partition(table.PartitionColumns, values)
		distinct += fmt.Sprintf(`, %q: {"value": %d}`, "dw.t.c "+spec, f.each)
		recorded += fmt.Sprintf(`, %q: {"value": {"bytes": 100, "rows": 50}}`, "dw.t "+spec)
		columns += fmt.Sprintf(`, %q: {"value": {"type": "string", "distinct": %d, "null_share": 0.25}}`, "dw.t.c "+spec, f.each)
	}
	described, err := json.Marshal(table)
	must(t, err)
	c, err := catalog.Load(strings.NewReader(fmt.Sprintf(`{"hiveset_snapshot": 1, "revision": 2, "server": {"version": %q, "settings": {"a": ""}},
		"tables": {"dw.t": {"value": %s}}, "distinct_values": {%s}, "recorded": {%s}, "columns": {%s}}`,
		f.version, described, distinct, recorded, columns)), nil)
	must(t, err)
	return New(state.New(c, state.Start{}), nil, given), input
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDistinctCountsAreAsLooseAsTheirSketches(t *testing.T) {
	for name, c := range map[string]struct {
		figures
		read, bytes int64
		want        string
	}{
		"a tenth either way":           {figures{"3.1.3", 4, 100, 20}, 4, 100, "90 100 110 column statistics"},
		"rounded up":                   {figures{"3.1.3", 4, 11, 2}, 4, 100, "9 11 13 column statistics"},
		"twice as many on Hive 2":      {figures{"2.3.9", 4, 100, 20}, 4, 100, "1 100 200 column statistics"},
		"stale ones, twice that again": {figures{"3.1.3", 4, 100, 20}, 4, 101, "1 100 220 hint: stale column statistics"},
		"one partition's own":          {figures{"3.1.3", 4, 100, 20}, 1, 100, "18 20 22 column statistics"},
		"two may share their values":   {figures{"3.1.3", 4, 100, 20}, 2, 100, "10 40 110 column statistics, rough"},
		"but have no more than all":    {figures{"3.1.3", 4, 30, 20}, 2, 100, "17 30 33 column statistics"},
		"the table's figure alone":     {figures{"3.1.3", 4, 100, 0}, 2, 100, "1 100 110 column statistics"},
		"200 partitions are added up":  {figures{"3.1.3", 200, 100, 20}, 2, 100, "10 40 110 column statistics, rough"},
		"more are not":                 {figures{"3.1.3", 201, 100, 20}, 2, 100, "16 20 44 column statistics, rough"},
		"unless half of them are read": {figures{"3.1.3", 202, 100, 20}, 101, 100, "10 100 110 column statistics"},
		"no statistics":                {figures{"3.1.3", 4, 0, 0}, 4, 100, "0 0 0"},
	} {
		co, input := c.reading(t, c.read, c.bytes, Given{})
		d, err := co.columns.domainOf(t.Context(), input, "c")
		must(t, err)
		if got := describe(d.Count, d.Evidence, d.Rough); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
		input.Fills = []hive.Fill{{}}
		if d, _ := co.columns.domainOf(t.Context(), input, "c"); d.Known() {
			t.Errorf("%s: the statistics are taken for those of rows yet to be written", name)
		}
	}
}

func TestRowsFollowTheFilesAndAKeyMayRepeatThem(t *testing.T) {
	key := hive.Column{Name: "c"}
	for name, c := range map[string]struct {
		distinct, bytes, rows int64
		multiplied            bool
	}{
		"nine values in ten rows": {45, 100, 50, false},
		"fewer":                   {44, 100, 50, true},
		"files that have trebled": {50, 300, 150, true},
	} {
		co, input := figures{"3.1.3", 4, 0, c.distinct}.reading(t, 1, c.bytes, Given{})
		feed := hive.Feed{Flow: hive.Flow{Scans: []int{0}}, Lineage: &hive.Lineage{Stored: []hive.Column{key}, Lookups: []hive.Column{key}}}
		rows, err := co.columns.rowsOf(t.Context(), &hive.Job{Inputs: []*hive.Input{input}}, feed)
		must(t, err)
		if rows.Scanned != c.rows || rows.Multiplied != c.multiplied || !rows.Joined || rows.Columns[0].Distinct != c.distinct {
			t.Errorf("%s: %+v", name, rows)
		}
	}
}

func TestTheKeyOfALargeShuffle(t *testing.T) {
	for name, c := range map[string]struct {
		hive.Route
		want string
	}{
		"rows without a key are sent": {hive.Route{SendsNull: true}, "dw.t.c 20 0.25"},
		"or dropped":                  {hive.Route{}, "dw.t.c 20 0"},
		"or may have been filtered":   {hive.Route{SendsNull: true, Filtered: true}, "dw.t.c 20 0"},
		"an aggregate has cut them":   {hive.Route{SendsNull: true, Thinned: true}, " 0 0"},
	} {
		co, input := figures{"3.1.3", 4, 100, 20}.reading(t, 1, 100, Given{LargeBytes: 99})
		c.Keys = []hive.Expr{hive.Column{Name: "c"}.Expr()}
		job := &hive.Job{Inputs: []*hive.Input{input}, Plan: &hive.Plan{Stages: []hive.Stage{{Shuffle: &hive.Shuffle{Routes: []hive.Route{c.Route}}}}}}
		must(t, co.Spreads(t.Context(), &hive.Statement{Job: job}, job))
		if spread := job.Spreads[0]; fmt.Sprint(spread.Key, " ", spread.Values, spread.Hot.Share) != c.want {
			t.Errorf("%s: %+v, want %s", name, spread, c.want)
		}
	}
}

func TestPartitionsThatEarlierInsertsAdd(t *testing.T) {
	for name, c := range map[string]struct {
		hive.Insert
		want string
	}{
		"may be those that are there": {hive.Insert{Partitions: between(4, 5, 6), Evidence: hive.ByStatistics}, "1 5 8 source partitions"},
		"are a hint if theirs was":    {hive.Insert{Partitions: between(1, 1, 2), Evidence: ByTarget}, "1 2 4 hint: the target's present partitions"},
	} {
		co, input := figures{"3.1.3", 2, 0, 0}.reading(t, 2, 100, Given{})
		c.DynamicColumns = []string{"p"}
		earlier := &hive.Statement{Command: hql.Parse("INSERT INTO dw.t PARTITION (p) SELECT 1, 2"), Inserts: []hive.Insert{c.Insert}}
		co.Tables.NoteWrites(0, earlier, make([]state.Trace, 1))
		co.Tables.ApplyWrites(input)
		d := co.columns.partitionDomain(input, 0)
		if got := describe(d.Count, d.Evidence, d.Rough); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAProbeMustReadWhatTheStatementWill(t *testing.T) {
	co, input := figures{"3.1.3", 1, 0, 0}.reading(t, 1, 100, Given{})
	filled := &hive.Job{Inputs: []*hive.Input{{Fills: []hive.Fill{{}}}}}
	for name, c := range map[string]struct {
		hive.Statement
		traced string
		want   bool
	}{
		"the server's files":        {hive.Statement{Job: &hive.Job{Inputs: []*hive.Input{input}}}, "", true},
		"files yet to be written":   {hive.Statement{Job: filled}, "", false},
		"the query that fills them": {hive.Statement{Job: filled}, "INSERT INTO t SELECT * FROM s", true},
		"a sketch":                  {hive.Statement{Job: &hive.Job{Sketched: true}}, "", false},
		"a function's stand-in":     {hive.Statement{Job: &hive.Job{}, Gap: hive.Gap{Kind: hive.NeedsFunction}}, "", false},
	} {
		if _, got := co.probed(&c.Statement, hql.Parse(c.traced)); got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}

func TestAnEarlierProbeHoldsForTheSameBytes(t *testing.T) {
	over := func(bytes int64, insert hive.Insert) *hive.Statement {
		_, input := figures{"3.1.3", 1, 0, 0}.reading(t, 1, bytes, Given{})
		plan := &hive.Plan{Stages: []hive.Stage{{Sinks: []hive.Sink{{Feeds: []hive.Feed{{Flow: hive.Flow{Scans: []int{0}}}}}}}}}
		return &hive.Statement{Inserts: []hive.Insert{insert}, Job: &hive.Job{Plan: plan, Inputs: []*hive.Input{input}}}
	}
	co := offlineCounter(Given{Ahead: over(100, hive.Insert{Partitions: hive.Exactly(5), Evidence: hive.ByProbe})})
	for bytes, want := range map[int64]string{100: "5 5 5 --probe", 101: "0 0 0"} {
		s := over(bytes, hive.Insert{})
		co.probedAhead(s, 0)
		checkCount(t, fmt.Sprint(bytes, " bytes"), s.Inserts[0], want)
	}
}
