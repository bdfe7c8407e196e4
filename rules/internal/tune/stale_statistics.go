package tune

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/report"
)

var staleStatistics = &Rule{
	Name:    "stale-statistics",
	Summary: "say when the metastore's sizes are wrong, or are all that could be had",
	check:   checkStatistics,
}

func checkStatistics(p *checkPass) {
	for input := range p.statement.tableInputs {
		listed := p.statement.summary(input)
		n := note{severity: report.Info, topic: input.Table.Name, remedy: sprintf("run ANALYZE TABLE %s COMPUTE STATISTICS", input.Table.Name)}
		if len(input.Table.PartitionColumns) > 0 {
			n.remedy += ", with a PARTITION clause"
		}
		switch {
		case listed.stale:
			n.message = sprintf("the metastore has %s for %s, but its files hold %s; Hive plans joins and Tez reducers by the former",
				sizeText(listed.recordedBytes), input.Table.Name, sizeText(listed.bytes))
		case listed.origin == hive.FromMetastore || listed.origin == hive.FromSys:
			n.message = sprintf("the files of %s could not be listed, so its sizes are the metastore's, which may be stale", input.Table.Name)
		default:
			continue
		}
		p.report(n)
	}
}
