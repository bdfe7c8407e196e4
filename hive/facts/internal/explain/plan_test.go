package explain

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

const (
	intoDst  = "INSERT OVERWRITE TABLE dst PARTITION (p) "
	onTez    = "hive.execution.engine=tez "
	unsorted = "hive.optimize.sort.dynamic.partition.threshold=-1 "
	unmerged = "hive.merge.mapfiles=false "
)

// planCases name the files in testdata. Each want follows from the SQL, over
// sampleTables: what is scanned, then each stage that runs, with the
// insert that it writes, its partition value and the reducers that one
// partition can reach.
var planCases = map[string]struct {
	version       hivetest.Version
	settings, sql string
	targets       []Target
	want          []string
}{
	"copy-with-merge": {
		version: hivetest.Hive2, sql: intoDst + "SELECT id, dt FROM src",
		want: []string{"src[a b]", "job 1 map of [0]: writes 0 by «0.dt»"},
	},
	"sorted-by-default": {
		version: hivetest.Hive4, sql: intoDst + "SELECT id, upper(region) FROM src WHERE dt = 'a'",
		want: []string{"src[a]", "job 1 map of [0]:", "job 1 reduce: writes 0 sorted by upper(«0.region») to 1"},
	},
	"column-statistics": {
		version: hivetest.Hive4, settings: "hive.stats.column.autogather=true", sql: intoDst + "SELECT id, region FROM src WHERE dt = 'a'",
		want: []string{"src[a]", "job 1 map of [0]: scratch", "job 1 reduce: writes 0 sorted by «0.region» to 1",
			"job 2 map of [] and stage 0:", "job 2 reduce of statistics: scratch"},
	},
	"view": {
		version: hivetest.Hive4, settings: onTez + unsorted, sql: intoDst + "SELECT id, dt FROM v",
		want: []string{"src[b]", "job 1 map of [0]: writes 0 by 'b'"},
	},
	"salted": {
		version: hivetest.Hive4, settings: onTez + unsorted, sql: intoDst + "SELECT id, region FROM src WHERE dt = 'a' DISTRIBUTE BY pmod(hash(id), 3), region",
		want: []string{"src[a]", "job 1 map of [0]:", "job 1 reduce: writes 0 by «0.region» to 3"},
	},
	"group-then-order": {
		version: hivetest.Hive3, sql: intoDst + "SELECT count(*) n, region FROM src WHERE dt = 'a' GROUP BY region ORDER BY n LIMIT 7",
		want: []string{"src[a]", "job 1 map of [0]:", "job 1 reduce: scratch", "job 2 map of [] and stage 1:", "job 2 single reduce: writes 0 by «0.region» at most 7 rows"},
	},
	"union-of-one-alias": {
		version: hivetest.Hive3, settings: unmerged,
		sql:  intoDst + "SELECT id, 'x' FROM src WHERE dt = 'none' UNION ALL SELECT id, 'y' FROM src WHERE dt = 'b' UNION ALL SELECT id, region FROM src WHERE dt = 'a'",
		want: []string{"nothing", "src[b]", "src[a]", "job 1 map of [0 1 2]: writes 0 by 'x' by 'y' by «2.region»"},
	},
	"union-on-tez": {
		version: hivetest.Hive2, settings: onTez, sql: intoDst + "SELECT id, region FROM src WHERE dt = 'a' UNION ALL SELECT 1, zone FROM dim",
		want: []string{"src[a]", "dim[]", "job 1 map of [0]: writes 0 in a subdirectory by «0.region»", "job 1 map of [1]: writes 0 in a subdirectory by «1.zone»"},
	},
	"group-on-spark": {
		version: hivetest.Hive2, settings: "hive.execution.engine=spark", sql: intoDst + "SELECT count(*), region FROM src WHERE dt = 'a' GROUP BY region",
		want: []string{"src[a]", "job 1 map of [0]:", "job 1 reduce: writes 0 by «0.region» to 1"},
	},
	"join-with-no-small-side": {
		version: hivetest.Hive1, settings: "hive.auto.convert.join.noconditionaltask.size=1 hive.mapjoin.smalltable.filesize=1",
		sql:  intoDst + "SELECT s.id, d.zone FROM src s JOIN dim d ON s.region = d.region WHERE s.dt = 'a'",
		want: []string{"src[a]", "dim[]", "job 1 map of [0 1]:", "job 1 reduce: writes 0 by «1.zone»"},
	},
	"map-join": {
		version: hivetest.Hive3, settings: unmerged, sql: intoDst + "SELECT s.id, d.zone FROM src s JOIN dim d ON s.region = d.region WHERE s.dt = 'a'",
		want: []string{"dim[]", "src[a]", "job 1 map of [1]: writes 0 by «0.zone»"},
	},
	"join-after-pruned-column": {
		version: hivetest.Hive3, settings: onTez + "hive.auto.convert.join=false",
		sql:  intoDst + "SELECT b.amount, b.region FROM src a JOIN src b ON a.id = b.id WHERE a.dt = 'a' AND b.dt = 'b'",
		want: []string{"src[a]", "src[b]", "job 1 map of [0]:", "job 1 map of [1]:", "job 1 reduce: writes 0 by «1.region»"},
	},
	"join-chosen-at-run-time": {
		version: hivetest.Hive2, settings: unmerged + "hive.auto.convert.join.noconditionaltask=false",
		sql:  intoDst + "SELECT s.id, d.zone FROM src s JOIN dim d ON s.region = d.region WHERE s.dt = 'a'",
		want: []string{"src[a]", "dim[]", "job 1 map of [0 1]:", "job 1 optional reduce: writes 0 by «1.zone»"},
	},
	"skew-join": {
		version: hivetest.Hive4, settings: "hive.auto.convert.join=false hive.optimize.skewjoin=true",
		sql: intoDst + "SELECT s.id, d.zone FROM src s JOIN dim d ON s.region = d.region WHERE s.dt = 'a'",
		want: []string{"src[a]", "dim[]", "job 1 map of [0 1]:", "job 1 reduce: scratch", "job 2 map of [] and stage 1:",
			"job 2 reduce: writes 0 sorted by «1.zone» to 1"},
	},
	"multi-insert-without-a-target": {
		version: hivetest.Hive3, settings: onTez,
		sql: build.WithoutTargets(hql.Parse("FROM src INSERT INTO later PARTITION (p) SELECT id, region WHERE dt = 'a' "+intoDst+"SELECT id, pmod(id, 4) WHERE dt = 'a'"),
			func(i int) bool { return i == 0 }),
		targets: []Target{{DynamicColumns: 1}, {Table: "default.dst", DynamicColumns: 1}},
		want:    []string{"src[a]", "job 1 map of [0]: writes 0 by «0.region» writes 1 by («0.id» pmod 4)"},
	},
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readerOf(text string) *Reader {
	var r Reader
	for line := range strings.SplitSeq(text, "\n") {
		r.Line(line)
	}
	return &r
}

func recorded(t testing.TB, name string) string {
	data, err := os.ReadFile(planFile(name))
	must(t, err)
	return string(data)
}

func optionsFor(version hivetest.Version, targets []Target) Options {
	if targets == nil {
		targets = []Target{{Table: "default.dst", DynamicColumns: 1}}
	}
	dim := &hive.Table{Name: "default.dim", Columns: []string{"region", "zone"}}
	return Options{Major: hive.Version(version).Major(), Targets: targets, Unpartitioned: []*hive.Table{dim}}
}

func TestRecordedPlans(t *testing.T) {
	if *record {
		recordPlans(t)
	}
	for name, c := range planCases {
		t.Run(name, func(t *testing.T) {
			plan, err := readerOf(recorded(t, name)).Plan(optionsFor(c.version, c.targets))
			must(t, err)
			if diff := cmp.Diff(c.want, inWords(plan)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", c.sql, diff)
			}
		})
	}
}

func inWords(plan *hive.Plan) (lines []string) {
	for _, scan := range plan.Scans {
		if scan.Table == nil {
			lines = append(lines, "nothing")
			continue
		}
		var values []string
		for _, partition := range scan.Partitions {
			values = append(values, partition.Values...)
		}
		lines = append(lines, fmt.Sprint(strings.TrimPrefix(scan.Table.Name, "default."), values))
	}
	for _, stage := range plan.Stages {
		words := fmt.Sprintf("job %d", stage.Job)
		say := func(when bool, format string, args ...any) {
			if when {
				words += fmt.Sprintf(format, args...)
			}
		}
		if shuffle := stage.Shuffle; shuffle != nil {
			say(shuffle.Single, " single")
			say(shuffle.Optional, " optional")
			words += " reduce"
			say(shuffle.Flows[0].Summarized, " of statistics")
		}
		say(stage.Shuffle == nil, " map of %v", stage.Scans)
		for _, spill := range stage.Spills {
			say(true, " and stage %d", spill.Stage)
		}
		words += ":"
		for _, sink := range stage.Sinks {
			say(sink.Insert == hive.NoInsert, " scratch")
			say(sink.Insert != hive.NoInsert, " writes %d", sink.Insert)
			say(sink.Sorted, " sorted")
			say(sink.Subdirectory, " in a subdirectory")
			for _, feed := range sink.Feeds {
				for _, value := range feed.Columns {
					say(true, " by %s", value.Text)
					say(feed.Fanout > 0, " to %d", feed.Fanout)
					say(feed.MaxRows > 0, " at most %d rows", feed.MaxRows)
				}
			}
		}
		lines = append(lines, words)
	}
	return lines
}

func TestScanDescribesItsTable(t *testing.T) {
	plan, err := readerOf(recorded(t, "sorted-by-default")).Plan(optionsFor(hivetest.Hive4, nil))
	must(t, err)
	want := hive.Scan{
		Table: &hive.Table{
			Name: "default.src", External: true, Location: "file:/srv/warehouse/src", Format: hive.Text,
			InputFormat: "org.apache.hadoop.mapred.TextInputFormat", Columns: []string{"id", "region", "amount"}, PartitionColumns: []string{"dt"},
			Storage: &hive.Storage{
				SerDe: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", OutputFormat: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
				Properties: map[string]string{"serialization.format": "1"},
			},
		},
		Partitions:  []hive.Partition{{Values: []string{"a"}, Location: "file:/srv/warehouse/src/dt=a"}},
		ColumnShare: 2.0 / 3,
	}
	if diff := cmp.Diff(want, plan.Scans[0]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTextWithoutStages(t *testing.T) {
	if _, err := readerOf("== Physical Plan ==\n*(1) Project").Plan(Options{}); !errors.Is(err, ErrNoPlan) {
		t.Errorf("error = %v, want ErrNoPlan", err)
	}
}

func TestValuesOf(t *testing.T) {
	for text, want := range map[string]int64{
		"(«0.id» pmod 7)": 7, "CAST( («0.id» pmod 7) AS STRING)": 7, "(«0.id» % 7)": 13, "(abs(«0.id») % 7)": 7,
		"floor((rand() * 10.0D))«?1»": 10, "if((«0.id» < 3), 'old', 'new')": 2,
		"CASE WHEN ((«0.id» < 3)) THEN ('a') WHEN ((«0.id» < 9)) THEN ('b') ELSE ('a') END": 2,
		"CASE WHEN ((«0.id» < 3)) THEN ('a') END":                                           2,
		"CASE WHEN ((«0.id» < 3)) THEN ('a') ELSE («0.region») END":                         0,
		"if((«0.id» < 3), «0.region», 'new')":                                               0,
		"((«0.id» pmod 7) + «0.amount»)":                                                    0,
		"«0.id»":                                                                            0,
	} {
		if got := formula.MostValues(text); got != want {
			t.Errorf("%s takes %d values, want %d", text, got, want)
		}
	}
}

func FuzzPlan(f *testing.F) {
	for name := range planCases {
		f.Add(recorded(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := readerOf(text)
		r.Constants()
		plan, err := r.Plan(optionsFor(hivetest.Hive4, []Target{{DynamicColumns: 2}, {Table: "default.dst", DynamicColumns: 1}}))
		if err == nil && !Consistent(plan) {
			t.Errorf("the plan refers to parts that it does not have: %+v", plan)
		}
	})
}
