package sim

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// encoding is how rows are stored.
type encoding struct {
	format     hive.Format
	compressed bool
}

// scratch is the encoding of shuffles and of the files between jobs.
var scratch = encoding{format: hive.Sequence}

// density returns the bytes stored for each byte of the same rows as plain text.
func (a *Assumptions) density(e encoding) span {
	switch {
	case e.format == hive.ORC:
		return a.ORCDensity.span()
	case e.format == hive.Parquet || e.format == hive.Iceberg:
		return a.ParquetDensity.span()
	case e.compressed:
		return a.CompressedDensity.span()
	case e.format == hive.Text:
		return exactly(1)
	}
	return a.OtherDensity.span()
}

// recoded returns the bytes written in one encoding for each byte read in another.
func (a *Assumptions) recoded(read, written encoding) span {
	switch {
	case read == written && read.format == hive.Text && !read.compressed:
		return exactly(1)
	case read == written:
		return a.SameEncoding.span()
	}
	from, to := a.density(read), a.density(written)
	return span{to.low / from.high, to.expected / from.expected, to.high / from.low}
}

func encodingOf(input *hive.Input) encoding {
	e := encoding{format: input.Table.Format}
	for _, directory := range input.Directories {
		if len(directory.List) > 0 {
			e.compressed = e.format == hive.Text && !directory.List[0].Splittable()
			break
		}
	}
	return e
}

func (s *simulation) encodingOfTarget(t *target) encoding {
	e := encoding{format: hive.Text}
	if t.Table != nil {
		e.format = t.Table.Format
	}
	e.compressed = !e.format.Columnar() && s.settings.Bool(conf.CompressOutput)
	return e
}

// volume returns the bytes that the flows bring.
func (s *simulation) volume(flows []hive.Flow, to encoding) (bytes span) {
	for _, flow := range flows {
		bytes = bytes.plus(s.flowVolume(flow, to))
	}
	return bytes
}

func (s *simulation) flowVolume(flow hive.Flow, to encoding) span {
	capped := s.assumed.RowBytes.span().scaled(float64(flow.MaxRows))
	if len(flow.Scans) == 0 {
		return capped
	}
	scan := flow.Scans[0]
	factor := exactly(flow.Rows * flow.Width)
	if flow.Shrinks {
		factor.low, factor.high = 0, flow.Width
	}
	if flow.Reshaped {
		factor.high = max(flow.Width, 1)
		factor = factor.times(s.assumed.KeptColumns.span())
		factor.expected = min(factor.expected, flow.Rows*max(flow.Width, 1))
	}
	if flow.Grows {
		factor = factor.times(s.assumed.JoinGrowth.span())
	}
	bytes := s.shape.scanBytes[scan].times(factor).times(s.assumed.recoded(encodingOf(s.job.Inputs[scan]), to))
	if flow.Summarized {
		bytes = bytes.atMost(s.summaryBytes())
	}
	if flow.MaxRows > 0 {
		return bytes.atMost(capped)
	}
	return bytes
}

// summaryBytes returns the size of the column statistics that the tasks so far gather for the targets.
func (s *simulation) summaryBytes() span {
	var tasks, columns span
	for _, stage := range s.stages {
		tasks = tasks.atLeast(stage.tasks)
	}
	for _, t := range s.shape.targets {
		if t.Table != nil {
			columns = columns.plus(t.partitions.scaled(float64(len(t.Table.Columns))))
		}
	}
	return tasks.times(columns.atLeast(exactly(1))).times(s.assumed.ColumnSummaryBytes.span())
}
