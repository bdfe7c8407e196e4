package tune

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/report"
)

var partitionFilter = &Rule{
	Name:    "partition-filter",
	Summary: "find a statement that reads every partition of a large table",
	check:   checkPartitionFilter,
}

// A source is large from a year of daily partitions, or a month of them that holds 100 GB.
const (
	manyPartitions = 365
	somePartitions = 30
	largeBytes     = 100e9
)

func checkPartitionFilter(p *checkPass) {
	s := p.statement
	if s.NeedsPartitionFilter {
		p.report(note{
			severity: report.Error, message: "the server's strict checks reject the statement, which reads a partitioned table without a partition filter",
			remedy: "filter on a partition column",
		})
		return
	}
	if s.Index == hive.NoIndex || s.Job == nil || s.Job.Sketched && s.Command.HasWhere {
		return
	}
	for input := range s.tableInputs {
		bytes := s.summary(input).bytes
		if partitions := input.PartitionCount(); input.Whole && (partitions >= manyPartitions || partitions >= somePartitions && bytes >= largeBytes) {
			p.report(note{
				severity: report.Warning, topic: input.Table.Name,
				message: sprintf("the statement reads all %s of %s (%s)", countText(partitions, "partition"), input.Table.Name, sizeText(bytes)),
				remedy:  sprintf("filter on %s with constants, unless all of them are meant", input.Table.PartitionColumns[0]),
			})
		}
	}
}
