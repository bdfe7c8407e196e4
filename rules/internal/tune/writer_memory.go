package tune

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
	"github.com/hiveset/hiveset/rules/report"
)

var writerMemory = &Rule{
	Name:    "writer-memory",
	Summary: "check that one task's open ORC or Parquet writers fit its memory",
	check:   checkWriterMemory,
}

// writerBytes returns the memory that one task's open files need, and what it has for them.
func writerBytes(f *forecast, insert int, w sim.Write) (need, have int64) {
	table, assumed := f.statement.Inserts[insert].Table, &f.statement.basis.assumed
	if table == nil || !table.Format.Columnar() || w.Sorted || w.PerTask.Expected < 2 || f.settings.Engine() == conf.Spark {
		return 0, 0
	}
	column := int64(assumed.ParquetColumnBytes.Expected)
	if table.Format == hive.ORC {
		column = int64(assumed.ORCColumnBytes.Expected)
	}
	megabytes := f.settings.Int(memoryKey(f, w))
	if megabytes <= 0 {
		megabytes = conf.Values{}.Int(conf.MapMemory) // Hadoop 3 writes -1 for its default.
	}
	return w.PerTask.Expected * int64(len(table.Columns)) * column, int64(assumed.WriterHeapShare.Expected * float64(megabytes<<20))
}

func memoryKey(f *forecast, w sim.Write) *conf.Key {
	switch onTez := f.settings.Engine() == conf.Tez; {
	case onTez && f.settings.Int(conf.ContainerMemory) > 0:
		return conf.ContainerMemory
	case !onTez && w.InReducers:
		return conf.ReduceMemory
	}
	return conf.MapMemory
}

func checkWriterMemory(p *checkPass) {
	s, f := p.statement, p.forecast
	sortKey, _, _ := s.basis.server.SortKey()
	for i, write := range f.writes {
		if need, have := writerBytes(f, i, write); need > have {
			p.reportWrite(i, note{
				severity: report.Warning, cures: []*conf.Key{sortKey},
				message: sprintf("one task keeps %d %s files of %s open, whose buffers need about %s of the %s that it has for them",
					write.PerTask.Expected, s.Inserts[i].Table.Format, s.target(i), sizeText(need), sizeText(have)),
				remedy: p.orDistribute(i, "raise "+memoryKey(f, write).Name),
			})
		}
	}
}
