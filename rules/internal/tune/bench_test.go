package tune_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// layout is how a table's files lie. Their sizes are log-normal.
type layout struct {
	name         string
	perPartition int
	medianBytes  float64
}

var smallFiles = layout{"small-files", 100, 100e3}

// copyOfDays is a dynamic insert from a table on HDFS. Each row's region decides its target partition.
func copyOfDays(engine conf.Engine, format hive.Format, l layout, files int) hive.Statement {
	random := rand.New(rand.NewPCG(1, 1))
	source := &hive.Table{Name: "dw.raw", Format: format, Storage: hive.DefaultStorage(format), Columns: []string{"id", "region"}, PartitionColumns: []string{"hour"}}
	input := &hive.Input{Table: source}
	for i := range files / l.perPartition {
		directory := hive.Directory{Origin: hive.FromListing, Contents: hive.Contents{List: make([]hive.File, 0, l.perPartition)}}
		for range l.perPartition {
			directory.Add(hive.NewFile(1+int64(l.medianBytes*math.Exp(random.NormFloat64())), true))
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

// BenchmarkPlan times the whole verdict: as written, the search, and as tuned. It does so for some files and for ten
// times as many, by turns.
func BenchmarkPlan(b *testing.B) {
	server := hive.Server{Version: "3.1", Settings: conf.Defaults(3)}
	for _, table := range []struct {
		layout
		files int
	}{{smallFiles, 1_000_000}, {layout{"many-partitions", 1, 100e3}, 20_000}, {layout{"many-stripes", 100, 500e6}, 20_000}} {
		for _, engine := range []conf.Engine{conf.MR, conf.Tez} {
			for _, format := range []hive.Format{hive.Text, hive.Parquet, hive.ORC} {
				b.Run(fmt.Sprintf("%s/%s/%s", table.name, engine, format), func(b *testing.B) {
					timed := func(s hive.Statement) float64 {
						runtime.GC()
						start := time.Now()
						if tune.Assess(server, []hive.Statement{s}, report.Goals{}.WithDefaults())[0].Tuned.FilesLeft == nil {
							b.Fatal("no prediction")
						}
						return time.Since(start).Seconds()
					}
					few, many := copyOfDays(engine, format, table.layout, table.files), copyOfDays(engine, format, table.layout, 10*table.files)
					var short, long float64
					for b.Loop() {
						short, long = short+timed(few), long+timed(many)
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(1000*short/float64(b.N), "few-ms")
					b.ReportMetric(1000*long/float64(b.N), "tenfold-ms")
					b.ReportMetric(long/short, "tenfold/few")
				})
			}
		}
	}
}
