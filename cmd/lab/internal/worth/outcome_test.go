package worth

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/same"
)

func rowsOf(text string) [][][]string {
	var rows [][]string
	for row := range strings.FieldsSeq(text) {
		rows = append(rows, strings.Split(row, ":"))
	}
	return [][][]string{rows}
}

// even returns ten statements in which hiveset does as the recipe does. Key 1 has two rows that tie.
func even() (outcomes []outcome) {
	for number := range 10 {
		o := outcome{widest: &run{Rows: rowsOf("1:a 1:b 2:c")}}
		o.statement = statement{number: number, targets: []target{{open: same.Open{Settled: [][]int{{0}}}}}}
		for w, mappers := range [ways]int{12, 1, 1} {
			o.runs[w] = &run{Mappers: mappers, Files: 1, Rows: rowsOf("1:a 2:c")}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

func TestEachAimCanBeMissed(t *testing.T) {
	told := tuning{Hold: "TRANSFORM", Told: true}
	for name, test := range map[string]struct {
		change func([]outcome)
		want   string
	}{
		"another tied row": {func(o []outcome) { o[0].runs[tuned].Rows = rowsOf("2:c 1:b") }, "<nil>"},
		"a row that loses": {func(o []outcome) { o[0].runs[tuned].Rows = rowsOf("1:z 2:c") }, "hiveset changes rows"},
		"a lost row":       {func(o []outcome) { o[0].runs[tuned].Rows = rowsOf("1:a") }, "hiveset changes rows"},
		"a failure":        {func(o []outcome) { o[0].runs[tuned] = &run{Failure: "return code 2"} }, "hiveset changes rows"},
		"one mapper more":  {func(o []outcome) { o[0].runs[tuned].Mappers++ }, "hiveset takes more mappers than the recipe"},
		"one file more":    {func(o []outcome) { o[0].runs[tuned].Files++ }, "hiveset leaves more files than the recipe"},
		"two holds in ten": {func(o []outcome) { o[0].tuning, o[1].tuning = told, told }, "hiveset holds too many splits"},
		"a hold where the recipe is wrong": {func(o []outcome) {
			o[0].tuning, o[0].runs[tuned].Mappers, o[0].runs[underRecipe].Rows = told, 12, rowsOf("1:a")
		}, "<nil>"},
		"the same in silence": {func(o []outcome) {
			o[0].tuning.Hold, o[0].runs[tuned].Mappers, o[0].runs[underRecipe].Rows = "TRANSFORM", 12, rowsOf("1:a")
		}, "hiveset does not tell of a hold"},
	} {
		outcomes := even()
		test.change(outcomes)
		if got := fmt.Sprint(missedAims(outcomes)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestTotalsLeaveOutWhereTheRecipeIsWrong(t *testing.T) {
	outcomes := even()
	outcomes[3].runs[underRecipe].Rows = rowsOf("1:a")
	var out strings.Builder
	if writeReport(&out, outcomes); !strings.Contains(out.String(), " 108 / 9 / 9 ") {
		t.Errorf("want the mappers of nine statements:\n%s", &out)
	}
}

func TestASavedResultIsNotMadeAgain(t *testing.T) {
	directory, made := t.TempDir(), 0
	for i, step := range []struct {
		input string
		fault error
		want  int
	}{{"a", nil, 1}, {"b", errors.New("the server is gone"), 2}, {"a", nil, 1}, {"b", nil, 3}} {
		got, err := saved(directory, []string{step.input}, func() (int, error) {
			made++
			return made, step.fault
		})
		if got != step.want || !errors.Is(err, step.fault) {
			t.Errorf("step %d: got %d and %v, want %d", i, got, err, step.want)
		}
	}
}
