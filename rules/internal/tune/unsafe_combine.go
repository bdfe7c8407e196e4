package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var unsafeCombine = &Rule{
	Name:    "unsafe-combine",
	Summary: "find a table with header or footer lines that the settings in force misread",
	check:   checkCombining,
}

func checkCombining(p *checkPass) {
	s, f := p.statement, p.forecast
	key := formatKey(f.settings)
	if s.Job == nil || f.settings.Text(key) != conf.CombineInputFormat {
		return
	}
	seen := map[string]bool{}
	for _, stage := range s.Job.Plan.Stages { // The small side of a map join is in none, and is read whole.
		for _, scan := range stage.Scans {
			input := s.Job.Inputs[scan]
			if fault := misreading(p, input); fault != "" && !seen[input.Table.Name] {
				seen[input.Table.Name] = true
				p.report(note{
					severity: report.Warning, topic: input.Table.Name, message: fault,
					remedy: sprintf("set %s=%s in the script; hiveset does not, since that changes the rows", key.Name, conf.PlainInputFormat),
				})
			}
		}
	}
}

// misreading says what CombineHiveInputFormat does to a table's rows, as seen on Hive 2.3, 3.1 and 4.0.
func misreading(p *checkPass, input *hive.Input) string {
	table := input.Table
	header, footer := table.Storage.Skips(hive.HeaderLines), table.Storage.Skips(hive.FooterLines)
	switch {
	case p.statement.major >= 4 && (header || footer):
		return sprintf("Hive 4 reads the header and footer lines of %s as rows when it combines splits", table.Name)
	case footer && cutsAFile(p, input):
		return sprintf("a file of %s is cut into splits, so Hive drops rows in the place of its footer, and reads the footer as a row", table.Name)
	}
	return ""
}

func cutsAFile(p *checkPass, input *hive.Input) bool {
	f := p.forecast
	most := f.settings.BlockBytes(conf.LocalBlockSize)
	if hive.OnHDFS(input.Table.Location) {
		most = f.settings.BlockBytes(conf.BlockSize)
	}
	if size := sizeInForce(f.settings, conf.MaxSplit); size > 0 {
		// The two halves of a lone file of under twice the size stay in one split, and are read right.
		if files, _, _ := input.Totals(); files == 1 && size < most {
			size = 2*size - 1
		}
		most = min(most, size)
	}
	return slices.ContainsFunc(input.Directories, func(d hive.Directory) bool {
		return d.List == nil && d.Bytes > most*max(d.Files, 1) ||
			slices.ContainsFunc(d.List, func(f hive.File) bool { return f.Splittable() && f.Bytes() > most })
	})
}
