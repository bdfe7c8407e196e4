package facts

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

// lastGap returns that of a script's last job, or else that of its last fault.
func lastGap(statements []hive.Statement) hive.Gap {
	if len(statements) == 0 {
		return hive.Gap{}
	}
	s := statements[len(statements)-1]
	if s.Index == hive.NoIndex && len(s.Faults) > 0 {
		return s.Faults[len(s.Faults)-1].Gap
	}
	return s.Gap
}

func TestLiveVerdictsOnWhatTheServerHasNotSeen(t *testing.T) {
	const (
		plain  = "CREATE TABLE plain (id int, region string);"
		parted = "CREATE TABLE parted (id int) PARTITIONED BY (a string, b string);"
		ledger = "CREATE TABLE ledger (id int) STORED AS ORC TBLPROPERTIES ('transactional'='true');"
	)
	in := inspector(t, Options{}, nil)
	for _, c := range []struct {
		script string
		kind   hive.GapKind
		detail string
	}{
		{plain + "INSERT INTO plain SELECT id, NULL FROM flat", hive.NoGap, ""},
		{plain + "INSERT INTO plain SELECT id FROM flat", hive.Rejected, "dw.plain takes 2 columns, and the statement gives 1"},
		{plain + "INSERT INTO plain (id) SELECT id, region FROM flat", hive.Rejected, "dw.plain takes 1 column, and the statement gives 2"},
		{plain + "INSERT INTO plain (zone) SELECT id FROM flat", hive.Rejected, "dw.plain has no column zone"},
		{plain + "INSERT INTO plain SELECT array(id), region FROM flat", hive.Rejected, "is int, and the statement gives array<int>"},
		{plain + "INSERT INTO plain PARTITION (p='x') SELECT id, region FROM flat", hive.Rejected, "p is not a partition column"},
		{plain + "INSERT INTO plain VALUES (1, 'a'), (2)", hive.Rejected, "row 2 of VALUES has 1 values, and the first has 2"},
		{plain + "INSERT INTO plain VALUES (1)", hive.Rejected, "dw.plain takes 2 columns, and the statement gives 1"},
		{plain + "SELECT max(amount) FROM plain", hive.Rejected, "Error 10004"},
		{plain + "SELECT max(INPUT__FILE__NAME) FROM plain", hive.ReadsScriptTable, "a table"},
		{plain + "CREATE VIEW v AS SELECT amount FROM plain", hive.Rejected, "Error 10004"},
		{plain + "CREATE VIEW v AS SELECT id FROM plain; INSERT INTO v SELECT id FROM flat", hive.Rejected, "dw.v is a view"},
		{plain + "ALTER TABLE plain ADD COLUMNS (zone string)", hive.NoGap, ""},
		{plain + "ALTER TABLE plain ADD COLUMS (zone string)", hive.Rejected, "ParseException"},
		{plain + "UPDATE plain SET id = 1", hive.Rejected, "dw.plain is not a full ACID table"},
		{parted + "INSERT INTO parted PARTITION (a='x', b) SELECT id, region FROM flat", hive.NoGap, ""},
		{parted + "INSERT INTO parted PARTITION (a, b='x') SELECT id, region FROM flat", hive.Rejected, "column b of dw.parted comes after a dynamic one"},
		{ledger + "INSERT INTO ledger SELECT id FROM flat", hive.Rejected, "has no transaction manager"},
		{ledger + "DELETE FROM ledger", hive.Rejected, "has no transaction manager"},
		{"CREATE TABLE twice AS SELECT id, amount AS id FROM flat", hive.Rejected, "dw.twice would have two columns named id"},
		{"CREATE TABLE nowhere.copied AS SELECT id FROM flat", hive.Rejected, "the database nowhere does not exist"},
		{"CREATE TABLE c AS SELECT id, 1 + 1 FROM flat; SELECT max(`_c1`) FROM c", hive.ReadsScriptTable, "dw.c"},
		{"CREATE VIEW v (n) AS SELECT id FROM flat; SELECT max(n) FROM v", hive.NoGap, ""},
		{"CREATE VIEW v (n) AS SELECT id FROM flat; SELECT max(id) FROM v", hive.Rejected, "Error 10004"},
		{"CREATE DATABASE dw", hive.Rejected, "the database dw exists already"},
		{"ALTER TABLE src ADD PARTITION (dt='2024-01-30')", hive.Rejected, "dw.src has the partition 2024-01-30 already"},
		{"ALTER TABLE src ADD PARTITION (dt='2025-01-01')", hive.NoGap, ""},
		{"ALTER TABLE flat CHANGE amount cents bigint; SELECT max(cents) FROM flat", hive.NoGap, ""},
		{"ALTER TABLE flat RENAME TO moved; SELECT max(id) FROM flat", hive.Rejected, "the script has renamed it to dw.moved on line 1"},
		{"DROP TABLE flat; SOURCE unread; SELECT max(id) FROM flat", hive.Undecided, "unless a statement that could not be followed"},
		{"CREATE TEMPORARY TABLE flat (n int); DROP TABLE flat; SELECT max(id) FROM flat", hive.NoGap, ""},
		{"SOURCE unread; SELECT max(id) FROM absent", hive.Undecided, "Table not found"},
		{"SELECT max(from_jar(id)) FROM flat", hive.Rejected, "Error 10011"},
		{"ADD JAR /opt/udf.jar; SELECT max(from_jar(id)) FROM flat", hive.NeedsFunction, "a class from ADD JAR"},
		{"CREATE TEMPORARY MACRO twice(n int) 2 * n; SELECT max(twice(id)) FROM flat", hive.NoGap, ""},
	} {
		if gap := lastGap(follow(t, in, c.script)); gap.Kind != c.kind || !strings.Contains(gap.Detail, c.detail) {
			t.Errorf("%s: %v, want %v with %q", c.script, gap, c.kind, c.detail)
		}
	}
}
