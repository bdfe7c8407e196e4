package tune_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// copyOfDays is a dynamic insert from a table on HDFS whose partitions each hold
// 100 files, log-normal around 100 kB. Each row's region decides its target partition.
func copyOfDays(engine conf.Engine, format hive.Format, partitions int) hive.Statement {
	random := rand.New(rand.NewPCG(1, 1))
	source := &hive.Table{Name: "dw.raw", Format: format, Storage: hive.DefaultStorage(format), Columns: []string{"id", "region"}, PartitionColumns: []string{"hour"}}
	input := &hive.Input{Table: source}
	for i := range partitions {
		directory := hive.Directory{Origin: hive.FromListing, Contents: hive.Contents{List: make([]hive.File, 0, 100)}}
		for range 100 {
			directory.Add(hive.NewFile(1+int64(100_000*math.Exp(random.NormFloat64())), true))
		}
		hour := fmt.Sprintf("%06d", i)
		input.Partitions = append(input.Partitions, hive.Partition{Values: []string{hour}, Location: "hdfs://nn/raw/hour=" + hour})
		input.Directories = append(input.Directories, directory)
	}
	feed := hive.Feed{Flow: hive.Flow{Scans: []int{0}, Rows: 1, Width: 1}, Columns: []hive.Expr{hive.Column{Name: "region"}.Expr()}}
	plan := &hive.Plan{
		Scans:  []hive.Scan{{Table: source, Partitions: input.Partitions, ColumnShare: 1}},
		Stages: []hive.Stage{{Job: 1, Scans: []int{0}, Sinks: []hive.Sink{{Feeds: []hive.Feed{feed}}}}},
	}
	settings := conf.Defaults(3)
	settings[conf.ExecutionEngine.Name] = string(engine)
	job := &hive.Job{Plan: plan, Inputs: []*hive.Input{input}}
	return hive.Statement{
		Command:  hql.Parse("INSERT INTO dw.events PARTITION (region) SELECT id, region FROM dw.raw"),
		Settings: settings, Untuned: settings, Job: job, Unsorted: job,
		Sorted: &hive.Job{Plan: plan.Redistributed(0, 1, true, engine == conf.MR), Inputs: job.Inputs},
		Inserts: []hive.Insert{{
			Target: "dw.events", Table: &hive.Table{Name: "dw.events", Format: hive.Text, Storage: hive.DefaultStorage(hive.Text)},
			DynamicColumns: []string{"region"}, Partitions: hive.Exactly(300), Evidence: hive.ByFlag,
		}},
	}
}

// BenchmarkPlan times the whole verdict: as written, the search, and as tuned.
func BenchmarkPlan(b *testing.B) {
	server := hive.Server{Version: "3.1", Settings: conf.Defaults(3)}
	for _, job := range []struct {
		engine conf.Engine
		format hive.Format
	}{{conf.MR, hive.Text}, {conf.Tez, hive.Text}, {conf.Tez, hive.ORC}} {
		for _, partitions := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%s/%d-files", job.engine, job.format, 100*partitions), func(b *testing.B) {
				statements := []hive.Statement{copyOfDays(job.engine, job.format, partitions)}
				b.ReportAllocs()
				for b.Loop() {
					if tune.Assess(server, statements, report.Goals{}.WithDefaults())[0].Tuned.FilesLeft == nil {
						b.Fatal("no prediction")
					}
				}
			})
		}
	}
}
