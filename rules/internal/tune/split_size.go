package tune

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var splitSize = &Rule{
	Name:    "split-size",
	Summary: "choose how much one mapper reads",
	set:     setSplitSize,
	check:   checkSplitSize,
	plain:   setPlainSplits,
}

func setSplitSize(p *setPass) {
	if !p.search.predicts() {
		return
	}
	for key, size := range map[*conf.Key]int64{
		conf.MaxSplit:     maxSplit(p.candidate, conf.MinSplitPerNode, conf.MinSplitPerRack),
		conf.GroupMaxSize: maxSplit(p.candidate, conf.GroupMinSize),
	} {
		p.propose(key, intText(size), func() string { return splitReason(p.candidate, size) })
	}
}

// maxSplit returns the maximum to set, which no pinned minimum may exceed.
func maxSplit(c *candidate, minimums ...*conf.Key) int64 {
	return slices.Max(append(c.search.pinnedSizes(minimums...), c.choice.splitBytes))
}

func splitReason(c *candidate, size int64) string {
	search, goals := c.search, c.search.basis.goals
	input, first := search.lead().input, search.first.splitBytes
	wanted := search.basis.wantedMappers(input.Bytes)
	classicMappers := cmp.Or(goals.TargetMappers, search.basis.defaultMappers())
	var why string
	switch {
	case size != c.choice.splitBytes:
		why = "no less than the minimum that is kept"
	case size > first:
		why = "larger splits mean fewer writers"
		if !search.try(search.first).score.troubled() {
			why = "fewer tasks cost less"
		}
	case size < first && len(fewerLookups(search.try(search.first))) > 0:
		why = "before Hive 4, a mapper's time grows with the square of its files"
	case size < first && search.try(search.first).score[tooManyFilesPerSplit] == 0:
		why = "smaller splits keep each output file near " + sizeText(goals.TargetFileBytes)
	case size == goals.MaxSplitBytes:
		why = "the largest split allowed"
	case size == goals.TargetFileBytes:
		why = "one target file's worth"
	case size < first || size == classicSplitOf(search) && size < input.Bytes/classicMappers:
		why = sprintf("at most %s files a split, of %s on average",
			humanize.Comma(goals.MaxFilesPerSplit), sizeText(input.Bytes/max(input.Files, 1)))
	default:
		why = "to reach " + countText(wanted, "mapper")
	}
	return sprintf("%s in %s gives %s; %s",
		sizeText(input.Bytes), countText(input.Files, "file"), countText(c.lead().outcome.Mappers.Expected, "mapper"), why)
}

func checkSplitSize(p *checkPass) {
	outcome := p.forecast.outcome
	if outcome == nil {
		return
	}
	cures := []*conf.Key{conf.MaxSplit, conf.GroupMaxSize}
	if most := outcome.MostFilesPerMapper; most > p.goals.MaxFilesPerSplit {
		p.report(note{
			severity: report.Warning, topic: "files", cures: cures,
			message: sprintf("one mapper opens %s, over the %s allowed", countText(most, "file"), humanize.Comma(p.goals.MaxFilesPerSplit)),
			remedy:  "let hiveset lower the split size, or compact the source (see `hiveset audit`)",
		})
	}
	if got := outcome.Mappers.Expected; got < p.goals.TargetMappers {
		p.report(note{
			severity: report.Info, topic: "mappers", cures: cures,
			message: sprintf("the job gets %s of the %s wanted", countText(got, "mapper"), humanize.Comma(p.goals.TargetMappers)),
			remedy:  "the split size is kept or refused, the files cannot be split further, or more writers would break a limit",
		})
	}
}

func setPlainSplits(p *plainPass) {
	goals, size := p.basis.goals, intText(p.splitBytes)
	spelt := func(key *conf.Key) string { return key.Spellings(goals.ModernKeys && !p.job.Hadoop1)[0] }
	if !p.job.Hadoop1 {
		p.set(jobInputFormat, combineTextInputFormat, "one mapper reads many files")
	}
	p.set(spelt(conf.MaxSplit), size, "a split closes on reaching "+sizeText(p.splitBytes))
	p.set(spelt(conf.MinSplitPerNode), size, "a node's leftover files go on to its rack")
	p.set(spelt(conf.MinSplitPerRack), size, "a rack's leftover files go on to the last splits")
	if p.job.Subdirectories && !p.job.Hadoop1 {
		p.set(spelt(conf.RecursiveInput), "true", "the input has subdirectories")
	}
	if got := p.splits.Tasks.Low; got < goals.TargetMappers {
		message := sprintf("only %s of the %s mappers wanted can be had: a compressed or empty file is never split",
			humanize.Comma(got), humanize.Comma(goals.TargetMappers))
		p.report(report.Warning, message, "use more files, or compress with bzip2")
	}
	if p.job.Hadoop1 {
		p.report(report.Info, "Hadoop 1 has no CombineTextInputFormat and does not descend into subdirectories",
			"name your own subclass of CombineFileInputFormat, which reads the same three sizes")
	}
}

// A job that runs without Hive names its input format under jobInputFormat.
const (
	jobInputFormat         = "mapreduce.job.inputformat.class"
	combineTextInputFormat = "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat"
)
