package loads

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// costing returns runs of which a tenth of the cost is the read.
func costing(rows string, costs ...float64) (runs []run) {
	for _, cost := range costs {
		load, read := hivetest.CPU{Containers: 0.8 * cost, Server: 0.1 * cost}, hivetest.CPU{HDFS: 0.1 * cost}
		runs = append(runs, run{Load: usage{CPU: load}, Read: usage{CPU: read}, Rows: rows})
	}
	return runs
}

func TestTheTableHasMediansOfTheWayLastChosen(t *testing.T) {
	saved, tuned := results(t.TempDir()), way{}.with("a=2")
	loads := []load{draw.Named(allLoads, "totals"), draw.Named(allLoads, "archive"), draw.Named(allLoads, "clean")}
	for i, l := range loads[:2] {
		for _, s := range []series{
			{Runs: costing("r", 900, 100, 80)},
			{Way: l.recipe(), Runs: costing("r", 100, 120)},
			{Way: way{}.with("a=1"), Runs: costing("r", 1)},
			{Way: tuned, Runs: costing("r", []float64{25, 100}[i])},
		} {
			if err := saved.write(l, s); err != nil {
				t.Fatal(err)
			}
		}
		if err := saved.choose(l, tuned); err != nil {
			t.Fatal(err)
		}
	}
	compared, err := compare(saved, loads)
	if err != nil || faults(compared) != nil {
		t.Fatal(err, faults(compared))
	}
	printed := strings.Join(strings.Fields(costTable(compared).String()), " ")
	for _, want := range []string{"| 100, 1.00 (3) | 110, 1.10 (2) | 25, 0.25 (1) |", "| Geometric mean of 2 | | | 1.10 | 0.50 |"} {
		if !strings.Contains(printed, want) {
			t.Errorf("the table lacks %q: %s", want, printed)
		}
	}
	compared[1].tuned.Runs[0].Rows = "others"
	if err := faults(compared); err == nil || !strings.Contains(err.Error(), "archive [a=2] gave other rows") {
		t.Errorf("faults = %v", err)
	}
}

func TestASweepKeepsOnlyStepsThatSaveAndKeepTheRows(t *testing.T) {
	outcomes := map[string][]run{
		"": costing("r", 100), "a=1 b=1": costing("r", 90), "a=2 b=1": costing("r", 95),
		"a=1 b=1 c=1": costing("others", 10), "a=1 b=1 d=1": {{Failure: "out of memory"}}, "a=1 b=2": costing("r", 80),
	}
	best, err := sweep("SET a=1; SET b=1;\nSET a=2;\nSET c=1;\nSET d=1;\nSET b=2;\n", func(w way) (series, error) {
		return series{Way: w, Runs: outcomes[strings.Join(w.Settings, " ")]}, nil
	})
	if err != nil || !slices.Equal(best.Way.Settings, []string{"a=1", "b=2"}) {
		t.Errorf("best = %v, %v", best.Way, err)
	}
}

func TestAWayHoldsTheBlockAndNotTheScriptsOwnSettings(t *testing.T) {
	l := draw.Named(allLoads, "archive")
	own, insert, _ := strings.Cut(l.Script, "\n")
	w, err := l.asPrepended(own + "\n-- hiveset:begin v1\n-- why\nSET b=1;\nSET a=1;\n-- hiveset:end\n" + insert + "SET b=0;\n")
	if err != nil || !slices.Equal(w.Settings, []string{"a=1", "b=1"}) {
		t.Errorf("settings = %v, %v", w.Settings, err)
	}
}
