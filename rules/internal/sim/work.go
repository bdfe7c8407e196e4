package sim

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// Work is what a statement is expected to take, merges included. The figures are for
// comparing settings, on cores like those measured.
type Work struct {
	// CPUSeconds is that of all its containers. TaskSeconds is the part that tasks count
	// themselves, which leaves out application masters and the start of each JVM.
	CPUSeconds, TaskSeconds float64
	// DataSeconds is the part of those that goes into files and rows, and LookupSeconds
	// the part of that which grows with the square of the files in a split.
	DataSeconds, LookupSeconds float64
	// WallSeconds is how long it takes on the cluster's free slots.
	WallSeconds float64
}

// mergeStage is a merge that runs with some likelihood.
type mergeStage struct {
	likelihood, tasks, files, bytes float64
	format                          hive.Format
	// inStore is true where the merged files are copied once more, to their partition.
	inStore bool
}

func (r *stageResult) noteWritten(files float64, format hive.Format, bytes float64) {
	if r.written == nil {
		r.written = map[hive.Format]float64{}
	}
	r.files, r.written[format] = r.files+files, r.written[format]+bytes
}

func (s *simulation) work() (total Work) {
	costs := &s.assumed.Costs
	// A job outlasts the moment at which the queue was asked.
	slots := cmp.Or(float64(s.cluster.Slots+max(s.cluster.Slots, s.cluster.IdleSlots))/2, s.assumed.Slots.Expected)
	var containers, jvms, masters float64
	add := func(likelihood, tasks, keys, seconds float64) {
		tasks, total.DataSeconds = max(tasks, 1), total.DataSeconds+likelihood*seconds
		perTask, perStage, started := costs.MapReduceTask.Expected, costs.MapReduceStage.Expected, tasks
		if s.onTez {
			perTask, perStage = costs.TezTask.Expected, costs.TezStage.Expected
			// Tez keeps its containers from one task to the next.
			started = max(min(tasks, slots)-containers, 0)
			containers, seconds = containers+started, seconds+started*costs.TezContainer.Expected
		}
		// A reducer that no key reaches takes a slot, but none of the work.
		busy := min(tasks, cmp.Or(keys, tasks))
		jvms += likelihood * started
		total.TaskSeconds += likelihood * (seconds + tasks*perTask)
		total.WallSeconds += likelihood * (perStage + perTask*math.Ceil(tasks/slots) + seconds/busy*math.Ceil(busy/slots))
	}
	carried := 0.0
	for at, stage := range s.stages {
		seconds := stage.opened*costs.OpenedFile.Expected + stage.files*costs.CreatedFile.Expected + stage.shuffled*costs.ShuffledMB.Expected/1e6
		if input := s.shape.mapInputs[at]; input != nil {
			lookups := input.lookupSeconds(s.splitting(input), s.major, costs)
			seconds, total.LookupSeconds = seconds+input.readSeconds(costs)+lookups, total.LookupSeconds+lookups
		}
		if s.job.Plan.Stages[at].Shuffle == nil {
			masters++
		}
		for _, format := range slices.Sorted(maps.Keys(stage.written)) {
			seconds += stage.written[format] * costs.writtenMB(format) / 1e6
		}
		if stage.inMappers {
			carried += seconds
			continue
		}
		if s.onTez && s.shape.mapInputs[at] != nil {
			seconds += min(stage.tasks.expected, slots) * costs.TezWarmUp.Expected
		}
		add(1, stage.tasks.expected, stage.keys, seconds+carried)
		carried = 0
	}
	total.TaskSeconds += carried
	for _, merge := range s.merges {
		perMB := costs.RewrittenMB.Expected + costs.writtenMB(merge.format)
		if merge.format == hive.ORC && s.settings.Bool(conf.MergeStripes) || merge.format == hive.RCFile && s.settings.Bool(conf.MergeBlocks) {
			perMB = costs.CopiedMB.Expected
		}
		if merge.inStore {
			perMB += costs.CopiedMB.Expected
		}
		add(merge.likelihood, merge.tasks, 0, merge.files*costs.OpenedFile.Expected+merge.bytes*perMB/1e6)
		masters += merge.likelihood
	}
	if s.onTez || s.onSpark() {
		masters = 0 // The session has one, whatever the settings.
	}
	total.CPUSeconds = total.TaskSeconds + jvms*costs.JVM.Expected + masters*costs.MapReduceMaster.Expected
	return total
}

// lookupSeconds is what CombineHiveRecordReader spends in Hive 2 and 3. For each file that it opens, it goes through
// the split's files until it meets another partition, and for each of those spells out all partitions for a debug line.
func (in *mapInput) lookupSeconds(how splitting, major int, costs *Costs) float64 {
	if major < 2 || major > 3 || how.splitter != combining || len(in.dirs) == 0 {
		return 0
	}
	partitions := float64(len(in.dirs))
	walked := in.files / float64(max(in.count(how).Tasks.Expected, 1))
	if partitions > 1 {
		walked = min(walked, in.files/partitions/2) // A split may start anywhere in a partition.
	}
	return in.files * walked * (1 + partitions) * costs.SpeltPartition.Expected
}

func (in *mapInput) readSeconds(costs *Costs) float64 {
	if in.columnar {
		return in.bytes.expected * costs.ColumnarReadMB.Expected / 1e6
	}
	return in.bytes.expected * costs.ReadMB.Expected / 1e6
}

// Costs holds the CPU seconds that each piece of a job's work takes.
type Costs struct {
	MapReduceTask, TezTask, TezContainer Factor
	// JVM is for a container's start and end, and MapReduceMaster for all that a job's application master does.
	JVM, MapReduceMaster Factor
	// TezWarmUp is for each container that scans a table, and must compile the code for it.
	TezWarmUp Factor
	// A stage's cost is the wait for its containers, which takes time and hardly any CPU.
	MapReduceStage, TezStage Factor
	OpenedFile, CreatedFile  Factor
	// SpeltPartition is for turning a partition's description into text once.
	SpeltPartition Factor
	// The rest are for a megabyte. Of ORC and Parquet it is one as stored.
	ReadMB, ColumnarReadMB, ShuffledMB Factor
	TextMB, ORCMB, ParquetMB           Factor
	// RewrittenMB is for a merge's reading of rows, and CopiedMB for one that copies stripes or blocks.
	RewrittenMB, CopiedMB Factor
}

func (c *Costs) writtenMB(format hive.Format) float64 {
	switch format {
	case hive.ORC:
		return c.ORCMB.Expected
	case hive.Parquet, hive.Iceberg:
		return c.ParquetMB.Expected
	}
	return c.TextMB.Expected
}
