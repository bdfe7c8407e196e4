package tune

import (
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
	"github.com/hiveset/hiveset/rules/report"
)

var largeFiles = &Rule{
	Name:    "large-files",
	Summary: "find a partition that goes through one slow writer into one huge file",
	check:   checkLargeFiles,
}

// hugeFactor leaves room for the error in a predicted size.
const hugeFactor = 4

func checkLargeFiles(p *checkPass) {
	s := p.statement
	sortKey, _, _ := s.basis.server.SortKey()
	for i, write := range p.forecast.writes {
		largest := write.LargestFile.Expected
		advised := p.distributions[i] != "" && largest > fileSizeSlack*p.goals.TargetFileBytes
		if largest <= hugeFactor*p.goals.TargetFileBytes && !advised {
			continue
		}
		p.reportWrite(i, note{
			severity: report.Warning, remedy: smallerFiles(p, i, write),
			cures: []*conf.Key{sortKey, conf.MaxSplit, conf.GroupMaxSize, conf.BytesPerReducer, conf.Reducers, conf.MergeSize},
			message: sprintf("one task writes a file of about %s to %s, against a target of %s", sizeText(largest), s.target(i), sizeText(p.goals.TargetFileBytes)) +
				sizeCaveat(write) + mergeCaveat(p, largest),
		})
	}
}

// smallerFiles returns the remedy that fits what decides an insert's writers.
func smallerFiles(p *checkPass, i int, write sim.Write) string {
	const spread = "DISTRIBUTE BY pmod(hash(stable columns), N) and any partition columns"
	s := p.statement
	switch insert, clause := s.Inserts[i], s.clause(i); {
	case insert.Implied:
		return "change fewer rows in each statement, and compact the table afterwards"
	case insert.Table != nil && insert.Table.Buckets > 0:
		return sprintf("give the table more than %d buckets", insert.Table.Buckets)
	case p.distributions[i] != "":
		return p.orDistribute(i, "partition more finely")
	case clause != nil && clause.OrderBy:
		return "spread the rows over more writers: " + spread + ", in place of ORDER BY"
	case write.Keyed || write.Sorted:
		return "spread each partition over more writers: " + spread
	case write.InReducers:
		return "use more reducers: lower " + conf.BytesPerReducer.Name + ", or raise " + conf.Reducers.Name
	}
	return "use more mappers, with smaller splits, or spread the rows: " + spread
}

// mergeCaveat corrects a script that takes the merge size for a cap.
func mergeCaveat(p *checkPass, largest int64) string {
	if _, own := p.statement.Fixed[conf.MergeSize.Name]; own && p.forecast.settings.Int(conf.MergeSize) < largest {
		return "; " + conf.MergeSize.Name + " is no cap, since a merge never splits a file"
	}
	return ""
}
