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

// density returns the bytes stored for each byte of the same rows as plain
// text. It depends on the data, so these are conventions with wide ranges.
func (e encoding) density() span {
	switch {
	case e.format == hive.ORC:
		return span{0.03, 0.35, 0.9}
	case e.format == hive.Parquet || e.format == hive.Iceberg:
		return span{0.05, 0.7, 1.3}
	case e.compressed:
		return span{0.08, 0.35, 0.7}
	case e.format == hive.Text:
		return exactly(1)
	}
	return span{0.5, 1, 2}
}

// becomes returns the bytes in another encoding for each byte in this one.
func (e encoding) becomes(other encoding) span {
	switch {
	case e == other && e.format == hive.Text && !e.compressed:
		return exactly(1)
	case e == other:
		// Small files spend much of their length on headers and dictionaries.
		return span{0.1, 1, 1.5}
	}
	from, to := e.density(), other.density()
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

// typicalRowBytes stands in where only the number of rows is known.
var typicalRowBytes = span{1, 100, 10_000}

// volume returns the bytes that the flows bring.
func (s *simulation) volume(flows []hive.Flow, to encoding) (bytes span) {
	for _, flow := range flows {
		bytes = bytes.plus(s.flowVolume(flow, to))
	}
	return bytes
}

func (s *simulation) flowVolume(flow hive.Flow, to encoding) span {
	capped := typicalRowBytes.scaled(float64(flow.MaxRows))
	if len(flow.Scans) == 0 {
		return capped
	}
	scan := flow.Scans[0]
	factor := exactly(flow.Rows * flow.Width)
	if flow.Shrinks {
		factor.low, factor.high = 0, flow.Width
	}
	if flow.Reshaped {
		// Columns differ in width: the few that are kept may hold all of a row's bytes, or none.
		factor.low, factor.high = factor.low/4, 1.5*max(flow.Width, 1)
	}
	if flow.Grows {
		factor.high *= 4
	}
	bytes := s.shape.scanBytes[scan].times(factor).times(encodingOf(s.job.Inputs[scan]).becomes(to))
	if flow.MaxRows > 0 {
		return bytes.atMost(capped)
	}
	return bytes
}
