package sim_test

import (
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

const mB = 1_000_000

// sixDays copies six local partitions, each of ten 10 MB files, into a target
// that is partitioned by one of the source's columns.
func sixDays(column string) *hive.Job {
	table := &hive.Table{Name: "dw.raw", Format: hive.Text, Columns: []string{"region"}, PartitionColumns: []string{"day"}}
	input := &hive.Input{Table: table}
	var days []string
	for day := range 6 {
		directory := hive.Directory{Origin: hive.FromListing}
		for range 10 {
			directory.Add(hive.NewFile(10*mB, true))
		}
		days = append(days, fmt.Sprint(day))
		input.Partitions = append(input.Partitions, hive.Partition{Values: days[day:], Location: "file:/raw/day=" + days[day]})
		input.Directories = append(input.Directories, directory)
	}
	feed := hive.Feed{Flow: hive.Flow{Scans: []int{0}, Rows: 1, Width: 1}, Columns: []hive.Expr{hive.Column{Name: column}.Expr()}}
	return &hive.Job{
		Inputs: []*hive.Input{input}, Values: map[string][]string{hive.Column{Name: "day"}.Expr().Text: days},
		Plan: &hive.Plan{
			Scans:  []hive.Scan{{Table: table, Partitions: input.Partitions, ColumnShare: 1}},
			Stages: []hive.Stage{{Job: 1, Scans: []int{0}, Sinks: []hive.Sink{{Feeds: []hive.Feed{feed}}}}},
		},
	}
}

func shuffled(job *hive.Job, fanout int64) *hive.Job {
	job.Plan = job.Plan.Redistributed(0, fanout, false, true)
	return job
}

// estimated gives the shuffle the optimizer's figure, by which Tez sizes it.
func estimated(job *hive.Job, bytes int64) *hive.Job {
	job.Plan.Stages[1].Shuffle.EstimatedBytes = bytes
	return job
}

func TestRun(t *testing.T) {
	type figures struct{ mappers, reducers, perTask, created, left int64 }
	type settings map[*conf.Key]string
	const anyReducer, oneReducer = 0, 1
	// Splits of 40 MB take four files each, so the 60 files make 15 mappers.
	for _, test := range []struct {
		name       string
		job        *hive.Job
		target     hive.Table
		partitions int64
		settings   settings
		want       figures
	}{
		{"each mapper sees every region", sixDays("region"), hive.Table{}, 5, settings{conf.MergeMapFiles: "false"}, figures{15, 0, 5, 75, 75}},
		// Mappers 3, 8 and 13 straddle two days.
		{"a mapper sees only its own days", sixDays("day"), hive.Table{}, 6, settings{conf.MergeMapFiles: "false"}, figures{15, 0, 2, 18, 18}},
		// A region has 15 files of 8 MB, and a merge of 256 MB takes them all.
		{"small files are merged", sixDays("region"), hive.Table{}, 5, nil, figures{15, 0, 5, 75, 5}},
		// Seven files reach 50 MB: 7 + 7 + 1.
		{"a merge closes a file past its size", sixDays("region"), hive.Table{}, 5, settings{conf.MergeSize: "50000000"}, figures{15, 0, 5, 75, 15}},
		// Hive fills a file to the greater of the size and the average, 16 MB: 7 x 2 + 1.
		{"a merge's size is at least the average", sixDays("region"), hive.Table{}, 5, settings{conf.MergeSize: "1000000"}, figures{15, 0, 5, 75, 40}},
		{"files of 20 MB are not small", sixDays("region"), hive.Table{}, 2, nil, figures{15, 0, 2, 30, 30}},
		{"ACID files are never merged", sixDays("region"), hive.Table{Transactions: hive.FullACID}, 5, nil, figures{15, 0, 5, 75, 75}},
		{"600 MB make three reducers", shuffled(sixDays("region"), anyReducer), hive.Table{}, 5, nil, figures{15, 3, 5, 15, 15}},
		{"the ceiling holds", shuffled(sixDays("region"), anyReducer), hive.Table{}, 5, settings{conf.MaxReducers: "2"}, figures{15, 2, 5, 10, 10}},
		{"a fixed count passes the ceiling", shuffled(sixDays("region"), anyReducer), hive.Table{}, 5, settings{conf.MaxReducers: "2", conf.Reducers: "7"}, figures{15, 7, 5, 35, 35}},
		{"a shuffle by partition gives one file each", shuffled(sixDays("region"), oneReducer), hive.Table{}, 5, settings{conf.Reducers: "1"}, figures{15, 1, 5, 5, 5}},
		{"reducers divide the buckets", shuffled(sixDays("region"), anyReducer), hive.Table{Buckets: 12}, 5, settings{conf.MaxReducers: "5"}, figures{15, 4, 5, 60, 60}},
		{
			"Tez goes by the estimate", estimated(shuffled(sixDays("region"), anyReducer), 2000*mB), hive.Table{}, 5,
			settings{conf.ExecutionEngine: "tez", conf.TezInputFormat: conf.CombineInputFormat}, figures{15, 8, 5, 40, 40},
		},
		{
			"auto parallelism doubles a small estimate", estimated(shuffled(sixDays("region"), anyReducer), 600*mB), hive.Table{}, 5,
			settings{conf.ExecutionEngine: "tez", conf.TezInputFormat: conf.CombineInputFormat, conf.AutoReducers: "true"}, figures{15, 6, 5, 30, 30},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			values := conf.Defaults(3)
			values[conf.MaxSplit.Name] = "40000000"
			for key, value := range test.settings {
				values[key.Name] = value
			}
			test.target.Format = hive.Text
			insert := hive.Insert{Table: &test.target, DynamicColumns: []string{"p"}, Partitions: hive.Exactly(test.partitions), Evidence: hive.ByFlag}
			model := sim.Model{Major: 3, Assumptions: new(sim.DefaultAssumptions()), TargetFileBytes: 256 * mB}
			o := model.Simulator([]hive.Insert{insert}).Run(test.job, values)
			w := o.Writes[0]
			if got := (figures{o.Mappers.Expected, o.Reducers.Expected, w.PerTask.Expected, w.Created.Expected, w.Left.Expected}); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestAWriteWithoutAnInsertClauseIsSimulated(t *testing.T) {
	o := simulate(nil, func(s *scenario) {
		spelledOut := s.writes[0]
		intoFiveRegions(s)
		s.writes[0].Implied, s.writes[0].Table = true, &hive.Table{Format: hive.ORC, Transactions: hive.FullACID}
		s.writes = append(s.writes, spelledOut)
		stage := &s.job.Plan.Stages[0]
		stage.Sinks = append(stage.Sinks, hive.Sink{Insert: 1, Feeds: stage.Sinks[0].Feeds})
	})
	if len(o.Writes) != 2 {
		t.Fatalf("got %d writes, want 2", len(o.Writes))
	}
	// Each of 15 mappers opens one to five files for the implied write, and one for the other.
	got := [...]hive.Range{o.Writes[0].Created, o.Writes[1].Created, o.Counter}
	if want := [...]hive.Range{between(15, 75, 75), hive.Exactly(15), between(30, 90, 90)}; got != want {
		t.Errorf("files of each write and of the job = %+v, want %+v", got, want)
	}
}
