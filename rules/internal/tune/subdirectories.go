package tune

import (
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var subdirectories = &Rule{
	Name:    "subdirectories",
	Summary: "find files in subdirectories that MapReduce will not read",
	check:   checkSubdirectories,
}

func checkSubdirectories(p *checkPass) {
	switches := conf.RecursiveInput.Modern + "=true"
	if p.statement.major < 2 {
		switches += " and hive.mapred.supports.subdirectories=true"
	}
	for input := range p.statement.tableInputs {
		listed := p.statement.summary(input)
		if files, bytes := listed.nestedFiles, listed.nestedBytes; bytes > 0 {
			p.report(note{
				severity: report.Warning, topic: input.Table.Name,
				message: sprintf("%s has %s (%s) in subdirectories, which this job skips or fails on", input.Table.Name, countText(files, "file"), sizeText(bytes)),
				remedy:  "if their rows belong to the table, set " + switches,
			})
		}
	}
}
