package tune

import (
	"github.com/hiveset/hiveset/hive/conf"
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
	sortKey, _, _ := conf.SortKey(s.major)
	for i, write := range p.forecast.writes {
		largest := write.LargestFile.Expected
		advised := p.distributions[i] != "" && largest > fileSizeSlack*p.goals.TargetFileBytes
		if largest <= hugeFactor*p.goals.TargetFileBytes && !advised {
			continue
		}
		remedy := "spread the rows over more writers: DISTRIBUTE BY pmod(hash(stable columns), N) and any partition columns, in place of ORDER BY"
		if table := s.Inserts[i].Table; table != nil && table.Buckets > 0 {
			remedy = sprintf("give the table more than %d buckets", table.Buckets)
		} else if p.distributions[i] != "" {
			remedy = p.orDistribute(i, "partition more finely")
		}
		p.reportWrite(i, note{
			severity: report.Warning, remedy: remedy,
			cures: []*conf.Key{sortKey, conf.MaxSplit, conf.GroupMaxSize, conf.BytesPerReducer, conf.Reducers, conf.MergeSize},
			message: sprintf("one task writes a file of about %s to %s, against a target of %s", sizeText(largest), s.target(i), sizeText(p.goals.TargetFileBytes)) +
				sizeCaveat(write),
		})
	}
}
