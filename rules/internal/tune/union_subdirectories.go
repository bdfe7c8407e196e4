package tune

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var unionSubdirectories = &Rule{
	Name:    "union-subdirectories",
	Summary: "find a UNION ALL that Tez writes into subdirectories, which other readers skip",
	check:   checkUnionSubdirectories,
}

func checkUnionSubdirectories(p *checkPass) {
	s, f := p.statement, p.forecast
	if f.job == nil || f.settings.Bool(conf.FlattenUnion) {
		return
	}
	for i, insert := range s.Inserts {
		nested := f.job.Plan.HasSink(func(sink hive.Sink) bool { return sink.Insert == i && sink.Subdirectory })
		if !nested || insert.Table != nil && insert.Table.Transactions != "" {
			continue
		}
		remedy := "select from the union in a subquery, with DISTRIBUTE BY on the outside"
		if s.basis.server.Has(conf.FlattenUnion) {
			remedy = "set " + conf.FlattenUnion.Name + "=true if the server has it, or " + remedy
		}
		p.reportWrite(i, note{
			severity: report.Warning, remedy: remedy,
			message: sprintf("each UNION ALL branch writes its own subdirectory of %s, where MapReduce, Spark and Trino may see no rows", s.target(i)),
		})
	}
}
