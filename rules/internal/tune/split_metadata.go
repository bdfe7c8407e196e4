package tune

import (
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var splitMetadata = &Rule{
	Name:    "split-metadata",
	Summary: "check that a MapReduce job's list of splits stays under the size that YARN takes",
	figure:  report.Mappers,
	check:   checkSplitMetadata,
}

// job.splitmetainfo has a header, and for each split a count of hosts, their names, an offset and a length.
// Each number takes from one byte to five, and a split on HDFS has up to three hosts.
const (
	metadataHeaderBytes             = 10
	leastSplitBytes, mostSplitBytes = 7, 11
	// hostsBytes is three names such as node12.example.com, each with its length.
	hostsBytes = 3 * 20
)

func checkSplitMetadata(p *checkPass) {
	s, f := p.statement, p.forecast
	limit := s.Resources.SplitMetadata
	if f.outcome == nil || limit.Value == 0 {
		return
	}
	var splits hive.Range
	for at, stage := range f.job.Plan.Stages {
		if stage.Shuffle == nil {
			splits = splits.Max(f.outcome.Loads[at].Tasks)
		}
	}
	each := hive.Range{Expected: leastSplitBytes, High: mostSplitBytes}
	if slices.ContainsFunc(s.inputs(), func(in *hive.Input) bool { return hive.OnHDFS(in.Table.Location) }) {
		each = each.Plus(hive.Range{Expected: hostsBytes / 3, High: hostsBytes})
	}
	bytes := hive.Range{Expected: metadataHeaderBytes + splits.Expected*each.Expected, High: metadataHeaderBytes + splits.Expected*each.High}
	if severity := p.ofTasks(p.breach(bytes, limit.Value, nil)); severity != report.None {
		p.report(note{
			severity: severity, cures: []*conf.Key{conf.InputFormat, conf.MaxSplit, conf.MinSplitPerNode},
			message: sprintf("the list of %s takes %s to %s bytes, against %s in %s; over that, the job fails as it starts",
				countText(splits.Expected, "split"), humanize.Comma(bytes.Expected), humanize.Comma(bytes.High), humanize.Comma(limit.Value), limit.Key),
			remedy: sprintf("make the splits larger, or set %s=-1", limit.Key),
		})
	}
}
