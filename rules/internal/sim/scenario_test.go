package sim_test

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// scenario is one statement to simulate. It starts as a copy of sixDays into an
// unpartitioned text table, on Hive 3 and MapReduce: 600 MB in 15 splits of 40 MB.
type scenario struct {
	job      *hive.Job
	writes   []hive.Insert
	major    int
	cluster  hive.Cluster
	settings map[*conf.Key]string
}

type change func(*scenario)

// simulate takes nil for the default assumptions.
func simulate(assumed *sim.Assumptions, changes ...change) *sim.Outcome {
	s := &scenario{
		job: sixDays("region"), writes: []hive.Insert{{Table: &hive.Table{Format: hive.Text}}},
		settings: map[*conf.Key]string{conf.MaxSplit: "40000000"},
	}
	for _, apply := range changes {
		apply(s)
	}
	assumed = cmp.Or(assumed, new(sim.DefaultAssumptions()))
	model := sim.Model{Major: cmp.Or(s.major, 3), Cluster: s.cluster, Assumptions: assumed, TargetFileBytes: 256 * mB}
	values := conf.Defaults(model.Major)
	for key, value := range s.settings {
		values[key.Name] = value
	}
	return model.Simulator(s.writes).Run(s.job, values)
}

func between(low, expected, high int64) hive.Range {
	return hive.Range{Low: low, Expected: expected, High: high}
}

func set(key *conf.Key, value string) change { return func(s *scenario) { s.settings[key] = value } }

func onHive2(s *scenario) { s.major = 2 }

// onTez keeps MapReduce's splits, so that only the rule under test differs.
func onTez(s *scenario) {
	s.settings[conf.ExecutionEngine], s.settings[conf.TezInputFormat] = "tez", conf.CombineInputFormat
}

func groupedByTez(s *scenario) {
	s.settings[conf.ExecutionEngine] = "tez"
	s.settings[conf.GroupMinSize], s.settings[conf.GroupMaxSize] = "10000000", "200000000"
}

func onHDFS(s *scenario) {
	partitions := s.job.Inputs[0].Partitions
	for i := range partitions {
		partitions[i].Location = strings.Replace(partitions[i].Location, "file:", "hdfs:", 1)
	}
}

// totalsFrom takes the listing away.
func totalsFrom(origin hive.Origin) change {
	return func(s *scenario) {
		directories := s.job.Inputs[0].Directories
		for i := range directories {
			directories[i].Origin, directories[i].List = origin, nil
		}
	}
}

func reading(format hive.Format) change {
	return func(s *scenario) { s.job.Inputs[0].Table.Format = format }
}

func storedAs(format hive.Format) change {
	return func(s *scenario) { s.writes[0].Table.Format = format }
}

func flowing(flow hive.Flow) change {
	return func(s *scenario) {
		flow.Scans = []int{0}
		s.job.Plan.Stages[0].Sinks[0].Feeds[0].Flow = flow
	}
}

func filtered(rows float64) change { return flowing(hive.Flow{Rows: rows, Width: 1, Shrinks: true}) }

// distributed adds a shuffle that sends a partition to fanout reducers, or to all for 0.
func distributed(fanout int64) change { return func(s *scenario) { shuffled(s.job, fanout) } }

func intoFiveRegions(s *scenario) {
	write := &s.writes[0]
	write.DynamicColumns, write.Partitions, write.Evidence = []string{"region"}, hive.Exactly(5), hive.ByFlag
}

// probedRegions has a probe find each of five regions in some of the 60 files.
func probedRegions(files int64) change {
	return func(s *scenario) {
		intoFiveRegions(s)
		write := &s.writes[0]
		write.Evidence = hive.ByProbe
		for region := range 5 {
			write.Probed.Partitions = append(write.Probed.Partitions, hive.ProbedPartition{Values: []string{fmt.Sprint(region)}, Rows: 1_000_000, Files: files})
		}
	}
}
