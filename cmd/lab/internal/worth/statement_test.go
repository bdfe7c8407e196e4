package worth

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

func TestTheDefaultStatementsDifferAndCoverWhatPeopleWrite(t *testing.T) {
	var all string
	scripts := map[string]bool{}
	for number := range DefaultStatements {
		s := drawStatement(draw.DefaultSeed, number)
		if again := drawStatement(draw.DefaultSeed, number); again.script != s.script || again.setup != s.setup {
			t.Errorf("%s is drawn differently each time", s)
		}
		all, scripts[s.script] = all+s.setup+s.script, true
	}
	if len(scripts) != DefaultStatements {
		t.Errorf("only %d statements differ", len(scripts))
	}
	for _, want := range []string{
		"CREATE TEMPORARY FUNCTION", " lib.", " OVER (", "row_number()", "\nLEFT JOIN ", "sum(t3.total_", "LATERAL VIEW", "WITH step", "UNION ALL",
		"\nFROM step t2\nINSERT", "collect_list(", " AS\nSELECT", "PARTITION (load_dt=", "PARTITION (dt)", "TEXTFILE", "ORC", "PARQUET", "TRANSFORM(",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("no statement has %q", want)
		}
	}
}

func TestTheRecipeDistributesEachDynamicInsert(t *testing.T) {
	for number := range 200 {
		s := drawStatement(draw.DefaultSeed, number)
		statements, err := bench.Statements(s.distributed)
		if err != nil {
			t.Fatal(s, err)
		}
		last := statements[len(statements)-1]
		dynamic := strings.Count(last, " PARTITION (") - strings.Count(last, " PARTITION (load_dt=")
		if got := strings.Count(last, "DISTRIBUTE BY rand()"); got != dynamic {
			t.Errorf("%s has %d clauses for %d dynamic inserts:\n%s", s, got, dynamic, last)
		}
	}
}

func TestOnlyWhatTheSQLLeavesOpenIsJudgedAsOpen(t *testing.T) {
	for number := range 200 {
		s := drawStatement(draw.DefaultSeed, number)
		has := func(features ...string) bool {
			return slices.ContainsFunc(features, func(f string) bool { return slices.Contains(s.features, f) })
		}
		chooses := has("deduplication with ties", "unordered first_value") || strings.Contains(s.script, "\nLIMIT")
		for _, target := range s.targets {
			open := target.open
			if (open.Rounded != nil) != has("sum of doubles") || (open.Lists != nil) != has("collect_list") ||
				(open.Settled != nil) != chooses || (s.widest != "") != chooses {
				t.Errorf("%s leaves %+v open", s, open)
			}
		}
	}
}
