package hql

import (
	"strings"
	"testing"
)

// blockEverything puts the same block before each statement that is the user's.
func blockEverything(s *Script) []byte {
	edits := make([]Edit, len(s.Statements))
	for i := range edits {
		edits[i] = Edit{Statement: i, Block: "-- it's; why\nSET a=1;\n", After: "SET a=0;", OldBeeline: len(userStatements(s))%2 == 0}
	}
	return s.Apply(edits)
}

func TestApplyPlacesBlocks(t *testing.T) {
	// The block is spelled out because it is a stored format. It belongs at ^.
	const block = "-- hiveset:begin v1\nSET a=1;\n-- hiveset:end\n"
	for _, marked := range []string{
		"^select 1",
		"-- about\n-- hiveset:ignore x\n^  select 1;\n",
		"use a; ^select 1; -- note\n",
		"use a;^select 1",
		"^/* Hive rejects SET\nafter this */ select 1;",
		"use a; ^/* and this */\nselect 1;",
		"{% if a %}\n^select 1;\n{% endif %}",
		"use a;\r\n^select 1;\r\n",
	} {
		want := strings.Replace(marked, "^", block, 1)
		if strings.Contains(marked, "\r\n") {
			want = strings.Replace(marked, "^", strings.ReplaceAll(block, "\n", "\r\n"), 1)
		}
		src := strings.Replace(marked, "^", "", 1)
		script := mustRead(t, bom+src)
		check(t, marked, string(script.Apply([]Edit{{Statement: len(script.Statements) - 1, Block: "SET a=1;"}})), want)
		check(t, marked+" removed", string(mustRead(t, want).Apply(nil)), src)
	}
}

func TestApplyPlacesABlockAfterAStatement(t *testing.T) {
	const begin, rest = "-- hiveset:begin v1\n", "SET a=0;\n-- hiveset:end\n"
	const spare = "-- twice, since Beeline 2 may take the first for part of a comment\nSET a=0;\n"
	const added = "-- hiveset:added the last terminator above\n"
	for _, c := range []struct {
		src, want string
		old       bool
	}{
		{src: "select 1;\nSET a=2;\n!quit\n", want: "select 1;\n" + begin + rest + "SET a=2;\n!quit\n"},
		{src: "select 1\n; -- note\n\n", want: "select 1\n; -- note\n" + begin + spare + rest + "\n"},
		{src: "select 1; reset;", want: "select 1; " + begin + spare + rest + "reset;"},
		{src: "{% if a %}select 1;{% endif %}", want: "{% if a %}select 1;" + begin + spare + rest + "{% endif %}"},
		{src: "select 1;\n {%- endif -%}", want: "select 1;\n" + begin + "SET a=0;\n-- hiveset:end {{ \"\\n\" }}\n {%- endif -%}"},
		{src: "select 1;", want: "select 1;" + begin + spare + rest},
		{src: "select 1; -- hiveset:ignore x", want: "select 1; " + begin + spare + rest + "-- hiveset:ignore x"},
		{src: "select 1", want: "select 1" + begin + ";\n" + rest},
		{src: "select 1\n-- done;\n", want: "select 1\n-- done;\n" + begin + ";\n" + rest},
		{src: "select 1\n  -- hiveset:ignore x", want: "select 1\n" + begin + ";\n" + rest + "  -- hiveset:ignore x"},
		{src: "select 1 /* c */\n", want: "select 1 /* c */;\n" + begin + added + rest, old: true},
		{src: "select 1 -- done", want: "select 1; " + begin + added + spare + rest + "-- done", old: true},
	} {
		edits, tuned := []Edit{{Statement: 0, After: "SET a=0;", OldBeeline: c.old}}, mustRead(t, c.want)
		check(t, c.src, string(mustRead(t, c.src).Apply(edits)), c.want)
		check(t, c.src+" again", string(tuned.Apply(edits)), c.want)
		check(t, c.src+" removed", string(tuned.Apply(nil)), c.src)
		check(t, c.src+" statements", userStatements(tuned), userStatements(mustRead(t, c.src)))
	}
}

func TestAStatementAddedAfterTheLastBlockStaysApart(t *testing.T) {
	added := func(old bool) string {
		return string(mustRead(t, "select 1\n").Apply([]Edit{{After: "SET a=0;", OldBeeline: old}})) + "select 2;"
	}
	check(t, "script", string(mustRead(t, added(true)).Apply(nil)), "select 1;\nselect 2;")
	if _, err := Read([]byte(added(false))); err == nil || !strings.Contains(err.Error(), "statement on line 1: end that") {
		t.Errorf("two statements would become one without the block, and the error is %v", err)
	}
}

func TestApplyUsesTheDelimiter(t *testing.T) {
	got := mustRead(t, "!delimiter //\nselect 1//").Apply([]Edit{{Statement: 1, Block: "SET a=';'; -- x;"}})
	check(t, "script", string(got), "!delimiter //\n-- hiveset:begin v1\nSET a=';' // -- x;\n-- hiveset:end\nselect 1//")
}

func TestBlocksSurviveEditors(t *testing.T) {
	src := "use a;\n\t--  HIVESET:BEGIN V1  \r\n\n  set a=1;\n\t--hiveset:end \nselect 1;"
	check(t, "script", string(mustRead(t, src).Apply(nil)), "use a;\nselect 1;")
}

func TestApplyDistributesInPlace(t *testing.T) {
	script := mustRead(t, "from ${s}\r\n# c\r\ninsert into t select a -- it's\r\ninsert into u select b /* x */ sort by b;")
	got := script.Apply([]Edit{{Statement: 0, DistributeBy: map[int]string{0: "a", 1: "b", 2: "c"}}, {Statement: 9, Block: "SET a=1;"}})
	check(t, "script", string(got),
		"from ${s}\r\n# c\r\ninsert into t select a DISTRIBUTE BY a -- it's\r\ninsert into u select b DISTRIBUTE BY b /* x */ sort by b;")
}

func TestCanDistributeSeesThroughVariables(t *testing.T) {
	script := mustRead(t, "insert into t select a from s ${tail};")
	for tail, want := range map[string]bool{"where a": true, "sort by a": false, "limit 1": false} {
		check(t, tail, script.CanDistribute(0, 0, Parse("insert into t select a from s "+tail)), want)
	}
}
