package verdict

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// judgeAfter returns a judge without a server, in the state that some statements leave.
func judgeAfter(t *testing.T, version hive.Version, statements ...string) *Judge {
	s := state.New(catalog.Offline(version, nil), state.Start{})
	for _, text := range statements {
		must(t, s.Apply(t.Context(), hql.Parse(text), 1))
	}
	return New(s, nil, false)
}

func checkGap(t *testing.T, what string, gap hive.Gap, want string) {
	t.Helper()
	if (gap.Kind == hive.Rejected) != (want != "") || !strings.Contains(gap.Detail, want) {
		t.Errorf("%s: %v, want %q", what, gap, want)
	}
}

func TestARefusalIsAFaultOrADoubt(t *testing.T) {
	const unfollowed = "!sql CREATE TABLE t (n int)"
	for _, c := range []struct {
		before, message string
		want            hive.GapKind
	}{
		{"USE a", "Table not found t", hive.Rejected},
		{unfollowed, "Table not found t", hive.Undecided},
		{unfollowed, "Argument type mismatch", hive.Rejected},
		{unfollowed, "ParseException near 'not found'", hive.Rejected},
		{"USE a", "HiveAccessControlException", hive.Undecided},
	} {
		if gap := judgeAfter(t, "3.1", c.before).GapOf(&catalog.Refusal{Message: c.message}); gap.Kind != c.want {
			t.Errorf("%q after %s: %v, want %v", c.message, c.before, gap, c.want)
		}
	}
	checkGap(t, "a place in the text that was sent", judgeAfter(t, "3.1").GapOf(&catalog.Refusal{Message: "Line 1:25 bad in explain statement."}), ": bad.")

	for message, want := range map[string]bool{"Class a.B not found": true, "Table not found": false, "class a.B is no SerDe": false} {
		refusal := &catalog.Refusal{Message: message}
		if with, without := judgeAfter(t, "3.1", "ADD JAR a").LacksClass(refusal), judgeAfter(t, "3.1").LacksClass(refusal); with != want || without {
			t.Errorf("%q is put down to a jar: %t after ADD JAR, %t without", message, with, without)
		}
	}
}

func TestAMisreadingIsBeelinesAndMayBeMended(t *testing.T) {
	j := judgeAfter(t, "3.1")
	for mendedIn, want := range map[int]bool{0: false, 3: true, 4: false} {
		if v := j.OnMisreading(hql.Misreading{Fault: clause.Fault{MendedIn: mendedIn}}); v.Gap.Kind != hive.Rejected || v.Uncertain != want {
			t.Errorf("mended in %d: %+v", mendedIn, v)
		}
	}
	j.hiveCLI = true
	checkGap(t, "under the hive command", j.OnMisreading(hql.Misreading{}).Gap, "")
}

func TestAVariableWithoutAValueSurelyFailsOnlyOutsideQuotes(t *testing.T) {
	c, err := catalog.Load(strings.NewReader(`{"hiveset_snapshot": 1, "revision": 2, "server": {"version": "3.1.3", "settings": {"a": ""}}}`), nil)
	must(t, err)
	j := New(state.New(c, state.Start{}), nil, false)
	for _, c := range []struct {
		text, unresolved string
		want             Verdict
	}{
		{"DROP TABLE %s", "${a}", Verdict{Omission: hive.ForNoValue}},
		{"DROP TABLE %s", "${env:A}", Verdict{Omission: hive.ForNoValue, Uncertain: true}},
		{"ALTER TABLE t DROP PARTITION (p='%s')", "${a}", Verdict{Omission: hive.ForNoValue, Uncertain: true}},
		{"DROP TABLE unrecorded%s", "", Verdict{Omission: hive.ForNoServer}},
	} {
		if c.unresolved != "" {
			c.want.Gap = hive.Gap{Kind: hive.UnresolvedVariable, Detail: c.unresolved}
		}
		text := fmt.Sprintf(c.text, c.unresolved)
		got, err := j.OnStatement(t.Context(), hql.Parse(text), text, c.unresolved, 1)
		if must(t, err); got != c.want {
			t.Errorf("%s: %+v, want %+v", text, got, c.want)
		}
	}
}

func TestATargetThatHiveHasNotSeen(t *testing.T) {
	const create = "CREATE TABLE t (n int) PARTITIONED BY (a int, b int)"
	for _, c := range []struct {
		version              hive.Version
		before, insert, want string
	}{
		{"2.3", create, "INTO t PARTITION (a=1)", "Hive 2 wants every partition column"},
		{"2.3", create, "INTO t PARTITION (a=1, b)", ""},
		{"3.1", create, "INTO t PARTITION (a=1)", ""},
		{"3.1", create, "INTO t (n, a, b)", ""},
		{"3.1", create, "INTO t PARTITION (b=1)", "comes after a dynamic one"},
		{"3.1", create, "INTO u", "default.u does not exist, or may not be read"},
		{"3.1", create, "OVERWRITE DIRECTORY 'd'", ""},
		{"3.1", "DROP TABLE t", "INTO t", "the script has dropped it"},
		{"3.1", "!sql CREATE TABLE t (n int)", "INTO t", ""},
	} {
		j, s := judgeAfter(t, c.version, c.before), &hive.Statement{Command: hql.Parse("INSERT " + c.insert + " SELECT 1")}
		var err error
		s.Inserts, err = j.Tables.Inserts(t.Context(), s.Command)
		must(t, err)
		checkGap(t, fmt.Sprint(c.insert, " on ", c.version), j.objectionToTarget(t.Context(), s, 0), c.want)
	}
}

func TestWhoseRowsMayBeChanged(t *testing.T) {
	set := func(column string) *clause.Modification {
		return hql.Parse("UPDATE t SET " + column + " = 1").Layout.Modification()
	}
	for _, c := range []struct {
		hive.Table
		column, want string
	}{
		{hive.Table{Transactions: hive.FullACID}, "n", ""},
		{hive.Table{Transactions: hive.FullACID, PartitionColumns: []string{"p"}}, "p", "has no column p that can be updated"},
		{hive.Table{Transactions: hive.InsertOnly}, "n", "is not a full ACID table"},
		{hive.Table{Format: hive.Iceberg}, "n", ""},
	} {
		c.Columns = []string{"n"}
		checkGap(t, fmt.Sprint(c.Format, c.Transactions), judgeAfter(t, "3.1").objectionToModifying(t.Context(), &c.Table, set(c.column)), c.want)
	}
}
