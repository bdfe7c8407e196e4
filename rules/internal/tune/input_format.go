package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var inputFormat = &Rule{
	Name:    "input-format",
	Summary: "let one task read many files, unless the table's format forbids it",
	set:     setInputFormat,
	check:   checkInputFormat,
}

func unfamiliar(input *hive.Input) bool {
	return input.Table.Format == hive.Unfamiliar ||
		slices.ContainsFunc(input.Partitions, func(p hive.Partition) bool { return p.Format == hive.Unfamiliar })
}

// hasSpecialFormat reports a format such as BucketizedHiveInputFormat or
// Hudi's, which someone chose for the rows that it gives.
func hasSpecialFormat(s *statement) bool {
	format := s.Untuned.Text(formatKey(s.Untuned))
	return format != conf.CombineInputFormat && format != conf.PlainInputFormat
}

func formatKey(settings conf.Values) *conf.Key {
	if settings.Engine() == conf.Tez {
		return conf.TezInputFormat
	}
	return conf.InputFormat
}

func setInputFormat(p *setPass) {
	if !p.search.predicts() {
		return
	}
	files := countText(p.search.lead().input.Files, "file")
	p.propose(conf.InputFormat, conf.CombineInputFormat, because("packs the %s into splits, instead of a mapper or more for each", files))
	if p.search.any(readsCompressedText) {
		p.propose(conf.SplittableInput, "true", because("Hive 1 otherwise combines no files once one of them is compressed text"))
	}
	p.propose(conf.TezInputFormat, conf.PlainInputFormat, because("Tez groups the %s itself, and only under this format", files))
}

func readsCompressedText(s *statement) bool {
	return slices.ContainsFunc(s.inputs(), func(input *hive.Input) bool { return s.summary(input).compressedText })
}

func checkInputFormat(p *checkPass) {
	s, f := p.statement, p.forecast
	key := formatKey(f.settings)
	if !s.readsUnfamiliar || f.settings.Text(key) != conf.CombineInputFormat {
		return
	}
	for input := range s.tableInputs {
		if unfamiliar(input) {
			p.report(note{
				severity: report.Warning, topic: input.Table.Name,
				message: sprintf("%s has a format that hiveset does not know (%s), and combining splits can change the rows read from such a table", input.Table.Name, input.Table.InputFormat),
				remedy:  sprintf("set %s to what the format's makers advise, usually %s", key.Name, conf.PlainInputFormat),
			})
		}
	}
}
