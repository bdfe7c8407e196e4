package tune

import "github.com/hiveset/hiveset/rules/report"

var concatenate = &Rule{
	Name:    "concatenate",
	Summary: "find ALTER TABLE ... CONCATENATE, which has lost rows in several releases",
	check:   checkConcatenate,
}

func checkConcatenate(p *checkPass) {
	if p.statement.Command.Concatenates {
		p.report(note{
			severity: report.Warning,
			message:  "CONCATENATE has lost or repeated rows, above all before Hive 4 and on files that Spark wrote",
			remedy:   "rewrite the partition with INSERT OVERWRITE (`hiveset audit --format hql` prints one), and compare row counts",
		})
	}
}
