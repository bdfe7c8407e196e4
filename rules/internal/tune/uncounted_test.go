package tune_test

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/report"
)

const overallLimit = "hive.exec.max.dynamic.partitions"

func atMost(partitions, rows int64) edit {
	return func(s *hive.Statement) { s.Inserts[0].Bound = hive.Bound{Partitions: partitions, Rows: rows} }
}

func TestABoundWithinEveryLimitSettlesAMissingCount(t *testing.T) {
	const high = overallLimit + "=200000 " + perTaskLimit + "=200000 "
	// visits has 25 mappers.
	orders, visits := load("orders", "agent"), load("visits", "agent")
	const wide = "INSERT INTO wide_orc PARTITION (agent) SELECT id, url, agent FROM orders"
	checkSides(t, "unassessed", []side{
		{script: orders, want: report.Warning},
		{script: orders, edit: atMost(101, 0)},
		{script: orders, edit: atMost(102, 0), want: report.Warning},
		{site: "tez", script: orders, edit: atMost(102, 0), want: report.Warning},
		{site: overallLimit + "=50", script: orders, edit: atMost(50, 0)},
		{site: overallLimit + "=50", script: orders, edit: atMost(51, 0), want: report.Warning},
		{site: high, script: orders, edit: atMost(10_000, 0)},
		{site: high, script: orders, edit: atMost(10_001, 0), want: report.Warning},
		{site: "hive.exec.max.created.files=1000", script: visits, edit: atMost(40, 0)},
		{site: "hive.exec.max.created.files=1000", script: visits, edit: atMost(41, 0), want: report.Warning},
		{site: "hive.exec.max.created.files=1000", script: visits, edit: atMost(41, 1000)},
		{site: "tez hive.exec.max.created.files=1000", script: visits, edit: atMost(41, 0)},
		{script: wide, edit: atMost(2, 0)},
		{site: high, script: wide, edit: atMost(5000, 0), want: report.Warning},
		{script: load("orders", "hinted"), want: report.Warning},
	})
}

func TestAHintIsAnErrorOnlyWhereTheSourceHasHadTooManyValues(t *testing.T) {
	hint := func(evidence hive.Evidence, n int64) edit {
		return func(s *hive.Statement) {
			s.Inserts[0].Partitions, s.Inserts[0].Evidence = hive.Range{Low: 1, Expected: n, High: 2 * n}, evidence
		}
	}
	checkSides(t, "unassessed", []side{
		{script: into("t"), edit: hint(hive.ByOldStatistics, 101), want: report.Warning},
		{script: into("t"), edit: hint(hive.ByOldStatistics, 102), want: report.Error},
		{script: into("t"), edit: hint("hint: the target's present partitions", 2000), want: report.Warning},
	})
}

func TestTheMostThatAFunctionMayLeaveIsNoError(t *testing.T) {
	checkSides(t, "dynamic-partitions", []side{
		{site: overallLimit + "=3", script: into("t"), want: report.Error},
		{site: overallLimit + "=3", script: into("t"), edit: func(s *hive.Statement) { s.Inserts[0].AtMost = true }, want: report.Warning},
	})
}

func TestAnUncountedInsertGetsWhatIsSafeAtAnyCount(t *testing.T) {
	const sortKey, never = "hive.optimize.sort.dynamic.partition", "(none)"
	// The table has two columns, so that a task has room for 100 of its files and not for 1,000.
	const intoORC = "INSERT INTO acid PARTITION (agent) SELECT id, url, agent FROM orders"
	for name, c := range map[string]struct {
		script string
		edit   edit
		key    string
		want   string
	}{
		"one task may write them all":    {load("orders", "agent"), nil, perTaskLimit, "1000"},
		"also of a source without sizes": {load("hidden", "agent"), nil, perTaskLimit, "1000"},
		"unless they are few":            {load("orders", "agent"), atMost(101, 0), perTaskLimit, never},
		"the limit on all stays":         {load("orders", "agent"), atMost(5000, 0), overallLimit, never},
		// 120 GB make over 100 mappers at any split size, and 1,000 files from each would break the cap.
		"many writers are sorted":   {load("heavy_30", "agent"), nil, sortKey, "true"},
		"so are open ORC files":     {intoORC, nil, sortKey, "true"},
		"unless those are few":      {intoORC, atMost(100, 0), sortKey, never},
		"few need no extra shuffle": {load("orders", "agent"), nil, sortKey, never},
		// The script's own limit for a task is no obstacle where the other comes first.
		"a high limit holds no split": {"SET " + perTaskLimit + "=1000;" + load("forty", "agent"), nil, "hive.input.format", "Combine"},
		"a lower one does":            {"SET " + perTaskLimit + "=998;" + load("forty", "agent"), nil, "hive.input.format", never},
	} {
		s := newSite("nonstrict", "least")
		if c.key == "hive.input.format" {
			s = newSite("nonstrict", "least", plainFormat)
		}
		verdict, got := s.first(t, c.script, c.edit), never
		if setting := find(verdict.Settings, c.key); setting.Changed() {
			got = setting.Value
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s=%s, want %s", name, c.key, got, c.want)
		}
		if (report.Report{Statements: []report.Statement{verdict}}).FailsAsWritten(report.Error) {
			t.Errorf("%s: it fails: %+v", name, verdict.Findings)
		}
	}
}
