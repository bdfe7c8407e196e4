package count

import (
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

// stored returns a text table of 600 bytes, of which the metastore has counted 50 rows.
func stored(change func(*hive.Input)) *hive.Input {
	in := &hive.Input{
		Table: &hive.Table{
			Name: "dw.t", Location: "/t", Format: hive.Text, Types: map[string]string{"flag": "boolean", "small": "tinyint"},
			Recorded: hive.Recorded{Bytes: 600, Rows: 50, Accurate: true},
		},
		Partitions:  []hive.Partition{{}},
		Directories: []hive.Directory{{Contents: hive.Contents{Files: 1, Bytes: 600}, Origin: hive.FromListing}},
	}
	if change != nil {
		change(in)
	}
	return in
}

func TestWhatBoundsAnInsert(t *testing.T) {
	feed := func(flow hive.Flow, columns ...string) hive.Feed {
		f := hive.Feed{Flow: flow}
		for _, name := range columns {
			value := hive.Column{Scan: flow.Scans[len(flow.Scans)-1], Name: name}.Expr()
			if name == "?" {
				value = hive.Expr{Text: "«?1»", Opaque: true}
			}
			f.Columns = append(f.Columns, value)
		}
		return f
	}
	copied, joined, limited := hive.Flow{Scans: []int{0}}, hive.Flow{Scans: []int{0, 1}, Grows: true}, hive.Flow{Scans: []int{0}, MaxRows: 7}
	loaded := func(in *hive.Input) { in.Table.Recorded.Accurate = false }
	orc := func(in *hive.Input) { in.Table.Format, in.Table.Recorded = hive.ORC, hive.Recorded{} }
	plain := []hive.Feed{feed(copied, "c")}
	for name, c := range map[string]struct {
		change func(*hive.Input)
		feeds  []hive.Feed
		want   string
	}{
		"counted rows":              {nil, plain, "{50 50 the source's rows}"},
		"not after LOAD DATA":       {loaded, plain, "{600 600 the source's bytes}"},
		"nor after a file is added": {func(in *hive.Input) { in.Directories[0].Bytes++ }, plain, "{601 601 the source's bytes}"},
		"gzip holds any number":     {func(in *hive.Input) { loaded(in); in.Directories[0].Codecs = []hive.Codec{hive.Gzip} }, plain, "{0 0 }"},
		"so may unlisted files":     {func(in *hive.Input) { loaded(in); in.Directories[0].Origin = hive.FromCounts }, plain, "{0 0 }"},
		"and ORC":                   {orc, plain, "{0 0 }"},
		"and subdirectories":        {func(in *hive.Input) { in.Directories[0].Nested.Bytes = 1 }, plain, "{0 0 }"},
		"and rows yet to come":      {func(in *hive.Input) { in.Fills = []hive.Fill{{}} }, plain, "{0 0 }"},
		"types":                     {orc, []hive.Feed{feed(copied, "flag", "small")}, "{771 0 the column's type}"},
		"one type of two":           {orc, []hive.Feed{feed(copied, "flag", "c")}, "{0 0 }"},
		"a LIMIT":                   {orc, []hive.Feed{feed(limited, "c")}, "{7 7 the number of rows}"},
		"any value of each row":     {nil, []hive.Feed{feed(copied, "?")}, "{50 50 the source's rows}"},
		"a joined table and NULL":   {orc, []hive.Feed{feed(joined, "c")}, "{51 0 the source's rows}"},
		"not any value of a join":   {nil, []hive.Feed{feed(joined, "?")}, "{0 0 }"},
		"the branches of a union":   {nil, []hive.Feed{feed(copied, "c"), feed(limited, "flag")}, "{53 57 the source's rows}"},
	} {
		job := &hive.Job{
			Inputs: []*hive.Input{stored(c.change), stored(nil)},
			Plan:   &hive.Plan{Stages: []hive.Stage{{Sinks: []hive.Sink{{Feeds: c.feeds}}}}},
		}
		bound, err := offlineCounter(Given{}).columns.boundIn(t.Context(), job, 0)
		if got := fmt.Sprint(bound); got != c.want || err != nil {
			t.Errorf("%s: %s, %v; want %s", name, got, err, c.want)
		}
		job.Sketched = true
		if bound, _ := offlineCounter(Given{}).columns.boundIn(t.Context(), job, 0); bound.Partitions > 0 {
			t.Errorf("%s: a sketch has the bound %v", name, bound)
		}
	}
}

func TestABoundHoldsACountInDoubt(t *testing.T) {
	for name, c := range map[string]struct {
		hive.Insert
		most int64
		want string
	}{
		"a tight one is a hint": {hive.Insert{}, 20, "1 11 20 hint: the source's rows"},
		"a loose one is not":    {hive.Insert{}, 21, "0 0 0"},
		"none":                  {hive.Insert{Partitions: between(1, 7, 14), Evidence: ByTarget}, 0, "1 7 14 hint: the target's present partitions"},
		"under a hint":          {hive.Insert{Partitions: between(1, 7, 14), Evidence: ByTarget}, 5, "1 5 5 hint: the target's present partitions"},
	} {
		holdTo(&c.Insert, hive.Bound{Partitions: c.most, Evidence: bySourceRows})
		checkCount(t, name, c.Insert, c.want)
	}
}
